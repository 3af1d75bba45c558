"""Read what USE's shell prints when it compiles a file."""

import re
from dataclasses import dataclass

from use_bridge.categories import Category

_ACCEPTED = re.compile(r"^done\nModel \S+ \((.*)\)\s*\Z", re.MULTILINE)
_CLAUSE_COUNT = re.compile(r"(\d+) (?:invariant|pre-/postcondition)")
_POSITION = re.compile(r".*?\.use:(?P<syntax>line )?(?P<line>-?\d+):(?P<column>-?\d+):? ")
_CRASH = re.compile(
    r'^(?:Stack trace: |Exception in thread "[^"]*" )([\w.$]+(?:Exception|Error))', re.MULTILINE
)
_TYPE_WARNING = re.compile(r"^Warning: (.*?)\n?^You can change this check[^\n]*\n", re.MULTILINE | re.DOTALL)
_WARNING = re.compile(r"Warning: |[^`']*?\.use: warning: ")
_CHATTER = re.compile(r"(?:use> )*(?:compiling specification\.\.\.|done|WARNING: .*|\s*)")

# The paper gives one message for each category; the rest of this mapping is ours.
_SEMANTIC_CATEGORIES = (
    (r"Undefined operation|Class `.*' has no operation", Category.UNDEFINED_OPERATION),
    (r"Source of `.*' expression must be a collection", Category.INVALID_SOURCE),
    (
        r"This signature of operation|Expected result type|In operation call"
        r"|Operation `.*' has no result type",
        Category.SIGNATURE_MISMATCH,
    ),
)


@dataclass(frozen=True, slots=True)
class Complaint:
    """One error, placed as USE does: lines from 1, columns from 0 in UTF-16 units."""

    message: str
    category: Category
    line: int | None = None
    column: int | None = None
    crash: bool = False


@dataclass(frozen=True, slots=True)
class Compilation:
    """The first error in a file, or the number of constraints that USE kept."""

    error: Complaint | None
    clauses: int = 0
    warnings: tuple[str, ...] = ()


def read_compilation(output: str) -> Compilation:
    """Interpret the shell's reply to `open FILE`, with stderr merged into stdout."""
    warnings = [" ".join(warning.split()) for warning in _TYPE_WARNING.findall(output)]
    errors: list[Complaint] = []
    for line in _TYPE_WARNING.sub("", output).split("\n"):
        if line.startswith(("INTERNAL ERROR", "Exception in thread")):
            break
        if _CHATTER.fullmatch(line):
            continue
        complaint = _complaint(line)
        if warning := _WARNING.match(complaint.message):
            warnings.append(complaint.message[warning.end() :])
        else:
            errors.append(complaint)
    if accepted := _ACCEPTED.search(output):
        clauses = sum(map(int, _CLAUSE_COUNT.findall(accepted[1])))
        return Compilation(None, clauses, tuple(warnings))
    return Compilation(errors[0] if errors else _crash(output), warnings=tuple(warnings))


def _complaint(line: str) -> Complaint:
    position = _POSITION.match(line)
    if position is None:
        return Complaint(line.strip(), _categorize(line))
    message = line[position.end() :].strip()
    category = Category.PARSING_ERROR if position["syntax"] else _categorize(message)
    return Complaint(message, category, int(position["line"]), int(position["column"]))


def _categorize(message: str) -> Category:
    for pattern, category in _SEMANTIC_CATEGORIES:
        if re.match(pattern, message):
            return category
    return Category.OTHER


def _crash(output: str) -> Complaint:
    exception = _CRASH.search(output)
    message = f"USE crashed with {exception[1]}" if exception else "USE stopped without a reason"
    return Complaint(message, Category.OTHER, crash=True)
