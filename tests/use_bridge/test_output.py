"""Reading USE's replies, on text in the shape that USE 7.5.0 prints."""

import pytest

from use_bridge import Category
from use_bridge.output import read_compilation

STATS = (
    "Model M (0 data types, 1 class, 0 associations, 2 invariants, 1 operation, "
    "1 pre-/postcondition, 0 state machines)\n"
)


def reply(*lines, stats=""):
    return "\n".join(["use> compiling specification...", *lines, "done\n"]) + stats


def test_accepted_file_counts_its_clauses():
    result = read_compilation(reply(stats=STATS))
    assert (result.error, result.clauses) == (None, 3)


@pytest.mark.parametrize(
    ("line", "category"),
    [
        ("/t/0.use:line 4:7 no viable alternative at input 'x'", Category.PARSING_ERROR),
        ("/t/0.use:4:7: Undefined operation `Integer.f()'.", Category.UNDEFINED_OPERATION),
        (r"C:\t\0.use:4:7: Class `A' has no operation `f'.", Category.UNDEFINED_OPERATION),
        (
            "0.use:4:7: Source of `select' expression must be a collection, found x",
            Category.INVALID_SOURCE,
        ),
        ("0.use:4:7: Expected result type `Real'.", Category.SIGNATURE_MISMATCH),
        ("0.use:4:7: Expected type name, found `X'.", Category.OTHER),
    ],
)
def test_first_error_gives_category_and_position(line, category):
    error = read_compilation(reply(line, "0.use:9:1: Undefined class `B'.")).error
    assert (error.category, error.line, error.column) == (category, 4, 7)
    assert ".use" not in error.message


def test_warnings_are_not_errors():
    result = read_compilation(
        reply(
            "WARNING: A restricted method has been called",
            "Warning: Expression `x' will always evaluate to true, ",
            "because the types are unrelated.",
            "You can change this check using a switch.",
            "0.use:4:7: Warning: use a dot.",
            "Ranges must be of type Integer.",
        )
    )
    assert (result.error.message, result.error.line) == ("Ranges must be of type Integer.", None)
    assert result.warnings == (
        "Expression `x' will always evaluate to true, because the types are unrelated.",
        "use a dot.",
    )


def test_quoted_success_line_is_not_success():
    assert read_compilation(reply("0.use:4:7: bad '", "done", STATS + "'.")).error is not None


def test_crash_names_the_exception():
    output = "\nINTERNAL ERROR: oh\nmore\nStack trace: java.lang.NullPointerException: x\n\tat y\n"
    error = read_compilation(output).error
    assert error.crash
    assert error.message == "USE crashed with java.lang.NullPointerException"
