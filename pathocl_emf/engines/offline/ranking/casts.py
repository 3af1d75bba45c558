"""In the normal form, a cast of one value also says that the value is of that class.

So `a.oclIsKindOf(C) and a.oclAsType(C).p` is decoded with its path said once, and no cast is written without
the test that keeps it from failing.
"""

from __future__ import annotations

from collections.abc import Iterator

from pathocl_emf.engines.offline.ranking import forms as f
from pathocl_emf.engines.offline.ranking.forms import Form


def without_tests(form: Form) -> Form:
    """A conjunction without the tests of a class that a cast beside them implies."""
    if form.op != "and":
        return form
    implied = {test for part in form.args if part.op not in f.CONNECTIVES for test in _tests(part)}
    return f.joined("and", *(part for part in form.args if part not in implied))


def with_tests(form: Form, known: frozenset[Form] = frozenset()) -> Form:
    """A formula with a test before each cast, unless the formula round it has made that test."""
    if form.op in f.CONNECTIVES:
        parts = []
        for part in form.args:
            parts.append(tested := with_tests(part, known))
            if form.op in ("and", "implies", "or"):
                known = known.union(f.parts("and", f.negation(tested) if form.op == "or" else tested))
        return f.joined("and", *parts) if form.op == "and" else form._replace(args=tuple(parts))
    tests = [test for test in dict.fromkeys(_tests(form)) if test not in known]
    return f.joined("and", *tests, _within(form, known.union(tests)))


def _within(form: Form, known: frozenset[Form]) -> Form:
    if form.op in ("forAll", "exists", "select", "pairs"):
        return form._replace(args=(_within(form.args[0], known), with_tests(form.args[1], known)))
    return form._replace(args=tuple(_within(argument, known) for argument in form.args))


def _tests(form: Form) -> Iterator[Form]:
    """What the casts outside the bodies of iterators need, the innermost first."""
    for argument in form.args[:1] if form.bound else form.args:
        yield from _tests(argument)
    if form.op == "cast" and not form.many:
        yield Form("kind", form.args, form.value)
