"""Judge constraints with one long-lived USE shell, each as if it were alone in its model."""

import contextlib
import re
import tempfile
import threading
import time
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from use_bridge.categories import Category
from use_bridge.errors import UseModelError
from use_bridge.installation import UseInstallation, find_use
from use_bridge.output import Compilation, Complaint, read_compilation
from use_bridge.process import Reply, UseProcess

# Files written ahead of USE, so that it never waits for us.
_FILES_AHEAD = 16
# A model of thousands of classes takes USE minutes; only a real hang should end the wait.
_MODEL_SECONDS = 900.0

_COMMENT = r"--[^\r\n]*+|//[^\r\n]*+|/\*.*?\*/"
# USE runs a file as shell commands unless it begins like a model.
_ANNOTATION = r'@\s*\w+\s*\((?:[^")]|"(?:[^"\\]|\\.)*+")*+\)'
_MODEL_START = re.compile(rf"(?>\s+|{_COMMENT}|{_ANNOTATION})*+(?=model\b|import\b)", re.DOTALL)
# Every declaration holds the keyword `end` or `enum`, and no constraint can.
_DECLARATION = re.compile(
    rf"{_COMMENT}|'(?:[^'\\]|\\.)*+'|\"(?:[^\"\\]|\\.)*+\"|(?<![\w$])(?P<word>end|enum)\b",
    re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class UseVerdict:
    """USE's answer for one candidate.

    `line` and `column` count from 1, in characters of the candidate, and are None where USE
    gives no position. `crash` marks a candidate on which USE crashed or hung.
    """

    valid: bool
    category: Category | None = None
    message: str | None = None
    line: int | None = None
    column: int | None = None
    warnings: tuple[str, ...] = ()
    crash: bool = False


@dataclass(frozen=True, slots=True)
class _Prefix:
    """A model that USE accepts, ready to have a candidate appended."""

    content: bytes
    lines: int
    clauses: int
    seconds: float


class UseShell:
    """A USE process that starts on first use, restarts after a crash and serves any model.

    Use it as a context manager: leaving the block ends the process and removes its files.

    Args:
        installation: the USE to run; by default the one that `find_use` finds.
        timeout: seconds that one candidate may take beyond the time of its model.
    """

    def __init__(self, installation: UseInstallation | None = None, timeout: float = 30.0) -> None:
        self._installation = installation or find_use()
        self._timeout = timeout
        self._lock = threading.Lock()
        self._running: tuple[UseProcess, Path] | None = None
        self._last_model: tuple[str, _Prefix] | None = None
        self._cleanup = contextlib.ExitStack()
        weakref.finalize(self, self._cleanup.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End the process and remove its temporary folder. A later call starts a new one."""
        self._running = None
        self._cleanup.close()

    def version(self) -> str:
        """Start USE if need be, and return its version, such as `7.5.0`."""
        with self._lock:
            return self._start()[0].version

    def check(self, model: str, candidates: Iterable[str]) -> list[UseVerdict]:
        """Judge each candidate (`context ... inv: ...`) alone against the `.use` text `model`.

        Raises:
            UseModelError: USE refuses the model itself, even when there is no candidate.
            UseUnavailableError: USE or Java is too old or does not start.
        """
        texts = list(candidates)
        with self._lock:
            prefix = self._prefix(model)
            timeout = self._timeout + 3 * prefix.seconds
            results: list[Compilation] = []
            while len(results) < len(texts):
                results += self._compile(prefix.content, texts[len(results) :], timeout)
        return [_verdict(*pair, prefix) for pair in zip(texts, results, strict=True)]

    def compile(self, model: str) -> UseVerdict:
        """Judge a whole `.use` text, with whatever constraints it has."""
        text = _without_leading_comments(model)
        with self._lock:
            (result,) = self._compile(_encode(text), [""], _MODEL_SECONDS)
        return _refusal(result, text, 0) or UseVerdict(True, warnings=result.warnings)

    def _prefix(self, model: str) -> _Prefix:
        """Compile the model alone, so that its errors are never blamed on a candidate."""
        if self._last_model is not None and self._last_model[0] == model:
            return self._last_model[1]
        text = _without_leading_comments(model) + "\nconstraints\n"
        content = _encode(text)
        self._start()
        started = time.monotonic()
        (result,) = self._compile(content, [""], _MODEL_SECONDS)
        if result.error is not None:
            raise UseModelError(result.error.message, *_locate(result.error, text, 0))
        prefix = _Prefix(content, text.count("\n"), result.clauses, time.monotonic() - started)
        self._last_model = (model, prefix)
        return prefix

    def _compile(self, prefix: bytes, texts: Sequence[str], timeout: float) -> list[Compilation]:
        """Compile one file for each text, up to and including the first that ends the shell."""
        process, folder = self._start()
        results: list[Compilation] = []
        sent = 0
        try:
            while len(results) < len(texts):
                while sent < min(len(texts), len(results) + _FILES_AHEAD):
                    name = f"{sent % _FILES_AHEAD}.use"
                    # Writing over the old file would make some file systems flush it to disk.
                    (folder / name).unlink(missing_ok=True)
                    (folder / name).write_bytes(prefix + _encode(texts[sent]) + b"\n")
                    process.open(name)
                    sent += 1
                reply = process.receive(timeout)
                results.append(_interpret(reply, timeout))
                if reply.outcome != "answered":
                    self.close()
                    break
        except BaseException:
            self.close()  # replies still under way would be taken for those of the next call
            raise
        return results

    def _start(self) -> tuple[UseProcess, Path]:
        if self._running is None:
            temporary = tempfile.TemporaryDirectory(prefix="use-", ignore_cleanup_errors=True)
            folder = Path(self._cleanup.enter_context(temporary))
            try:
                process = UseProcess(self._installation, folder)
            except BaseException:
                self.close()
                raise
            self._cleanup.callback(process.stop)
            self._running = (process, folder)
        return self._running


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _without_leading_comments(model: str) -> str:
    """Blank what precedes the first keyword: `open` does not know every comment and annotation."""
    text = model.removeprefix("\ufeff")
    start = _MODEL_START.match(text)
    if start is None:
        raise UseModelError("a .use file must begin with 'model NAME'", 1, 1)
    return re.sub(r"[^\n]", " ", start[0]) + text[start.end() :]


def _interpret(reply: Reply, timeout: float) -> Compilation:
    if reply.outcome == "hung":
        message = f"USE did not answer within {timeout:.0f} s"
        return Compilation(Complaint(message, Category.OTHER, crash=True))
    return read_compilation(reply.text)


def _refusal(result: Compilation, text: str, lines_before: int) -> UseVerdict | None:
    if (error := result.error) is None:
        return None
    line, column = _locate(error, text, lines_before)
    return UseVerdict(False, error.category, error.message, line, column, result.warnings, error.crash)


def _verdict(candidate: str, result: Compilation, prefix: _Prefix) -> UseVerdict:
    if refusal := _refusal(result, candidate, prefix.lines):
        return refusal
    # USE accepts both of these, but neither is a constraint on the given model.
    if any(token["word"] for token in _DECLARATION.finditer(candidate)):
        message = "a constraint must not declare classes, associations or enumerations"
        return UseVerdict(False, Category.PARSING_ERROR, message)
    if result.clauses <= prefix.clauses:
        message = "USE found no invariant, precondition or postcondition in this text"
        return UseVerdict(False, Category.OTHER, message)
    return UseVerdict(True, warnings=result.warnings)


def _locate(error: Complaint, text: str, lines_before: int) -> tuple[int | None, int | None]:
    """Turn USE's position in the file into a line and column of `text`, from 1."""
    if error.line is None or error.column is None or error.line <= lines_before:
        return None, None
    lines = text.split("\n")
    line = error.line - lines_before
    if line > len(lines):  # the end of the file, which is the end of the text
        lines = text.rstrip().split("\n")
        return len(lines), len(lines[-1]) + 1
    units = lines[line - 1].encode("utf-16-le", "replace")[: 2 * max(error.column, 0)]
    return line, len(units.decode("utf-16-le", "ignore")) + 1
