"""The choices that lead to a given rule: what the decoder is taught, and how it scores another's rule."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from pathocl_emf.engines.offline.ranking import forms as f
from pathocl_emf.engines.offline.ranking.catalogue import label_of, parameter_label
from pathocl_emf.engines.offline.ranking.choices import Choice, Step
from pathocl_emf.engines.offline.ranking.forms import Form, Rule
from pathocl_emf.engines.offline.ranking.sameness import meaning_key
from pathocl_emf.engines.offline.ranking.targets import Offer
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.types import BOOLEAN, INTEGER

# The name of an offer, or the constant that it holds.
Wish: TypeAlias = str | Form


class Taken(NamedTuple):
    choice: Choice
    action: int


def derivation(start: Choice, rule: Rule, model: ClassModel) -> list[Taken] | None:
    """The way to a rule, or None if the choices do not lead to it."""
    for body in _wordings(rule.body):
        way, built = _followed(start, list(_Wishes(rule).all(body)), 0) or ([], None)
        meant = (rule, rule._replace(body=body))
        if isinstance(built, Rule) and meaning_key(built, model) in (meaning_key(r, model) for r in meant):
            return way
    return None


def labels_in(rule: Rule) -> set[str]:
    """The names of all offers that a rule needs, its entries' labels among them."""
    return {wish for wish in _Wishes(rule).all(rule.body) if isinstance(wish, str)}


def _followed(step: Step, wishes: Sequence[Wish], done: int) -> tuple[list[Taken], Step] | None:
    """A wish for something that was the only offer is passed over, since no choice is made there."""
    if not isinstance(step, Choice):
        return ([], step) if step is not None else None
    for place in range(done, min(done + 4, len(wishes))):
        for action, offer in step.offers.items():
            if _grants(offer, wishes[place]):
                rest = _followed(step.take(offer), wishes, place + 1)
                return rest and ([Taken(step, action), *rest[0]], rest[1])
    return None


def _grants(offer: Offer, wish: Wish) -> bool:
    return (
        offer.name == wish if isinstance(wish, str) else isinstance(offer.value, Form) and offer.value == wish
    )


def _wordings(body: Form) -> Iterator[Form]:
    """A form, and equal ones whose numbers may be those of the sentence."""
    yield body
    for change in (_off_by_one, _factor_moved, _as_change, _as_division):
        if (changed := f.rewritten(body, change)) != body:
            yield changed


def _off_by_one(form: Form) -> Form:
    if form.op not in f.ORDERINGS or form.args[1].op != "number" or form.args[0].type != INTEGER:
        return form
    op, step = {"<": ("<=", -1), "<=": ("<", 1), ">": (">=", 1), ">=": (">", -1)}[form.op]
    return Form(op, (form.args[0], f.number(form.args[1].value + step)))


def _factor_moved(form: Form) -> Form:
    if form.op not in f.COMPARISONS:
        return form
    left, right = form.args
    if left.op == "*" and left.args[1].op == "number" and left.args[1].value > 0:
        factor = 1 / left.args[1].value
        if right.op == "*" and right.args[1].op == "number":
            right, factor = right.args[0], factor * right.args[1].value
        return Form(form.op, (left.args[0], f.applied("*", right, f.number(factor))))
    return form


def _as_change(form: Form) -> Form:
    if form.op == "*" and form.args[1].op == "number":
        return form._replace(op="moreBy" if form.args[1].value > 1 else "lessBy")
    return form


def _as_division(form: Form) -> Form:
    if form.op == "*" and form.args[1].op == "number" and form.args[1].value:
        return form._replace(op="/", args=(form.args[0], f.number(1 / form.args[1].value)))
    return form


class _Wishes:
    def __init__(self, rule: Rule) -> None:
        self._rule = rule

    def all(self, body: Form) -> Iterator[Wish]:
        rule = self._rule
        yield from (label_of(rule.operation), rule.kind) if rule.operation else (rule.context,)
        yield from self._formula(body, ())

    def _formula(self, form: Form, bound: tuple[str, ...]) -> Iterator[Wish]:
        if form.op in ("and", "or"):
            groups = list(_groups(form))
            for place, group in enumerate(groups):
                if place < len(groups) - 1:
                    yield form.op
                yield from self._group(group, bound)
        elif form.op in ("implies", "xor", "iff"):
            yield form.op
            for argument in form.args:
                yield from self._formula(argument, bound)
        elif form.op == "not":
            yield from (*self._chain(form.args[0], bound), "not")
        else:
            yield from self._chain(form, bound)
            if form.op in ("member", "variable", "pre", "kind", "startsWith", "endsWith"):
                yield "holds"
            elif form.op == "unique" or (form.op in ("=", "<>") and form.args[1].op in f.CONSTANTS):
                yield "no more"

    def _group(self, tests: Sequence[Form], bound: tuple[str, ...]) -> Iterator[Wish]:
        if len(tests) == 1:
            yield from self._formula(tests[0], bound)
            return
        yield from self._chain(tests[0].args[0], bound)
        if tests[0].op == ">=":
            yield "between"
            for test in tests:
                yield from self._value(test.args[1], bound)
        else:
            for place, test in enumerate(tests):
                yield from ("also" if place else test.op, test.args[1])
            yield "no more"

    def _value(self, form: Form, bound: tuple[str, ...]) -> Iterator[Wish]:
        yield from (form,) if form.op in f.CONSTANTS else (*self._chain(form, bound), "end")

    def _chain(self, form: Form, bound: tuple[str, ...]) -> Iterator[Wish]:
        if form.op == "variable":
            yield self._variable(form.value, bound)
            return
        if form.op == "all" or not form.args:
            yield from (form.op, str(form.value))
            return
        source, *rest = form.args
        if form.op == "member" and source.op == "variable" and source.value in ("self", *bound):
            yield from (label_of(form.value), f"of {self._variable(source.value, bound)}")
        else:
            yield from self._chain(source, bound)
            yield label_of(form.value) if form.op == "member" else "previous" if form.op == "pre" else form.op
        if form.op in ("kind", "cast"):
            yield form.value
        inner = (*bound, *form.bound)
        for place, argument in enumerate(rest):
            if form.op == "unique" and place:
                yield "also"
            is_formula = form.bound and argument.type == BOOLEAN and form.op not in ("unique", "collect")
            yield from (self._formula if is_formula else self._value)(argument, inner)

    def _variable(self, name: str, bound: tuple[str, ...]) -> str:
        if name in bound:
            return ("innermost", "second", "third", "too deep")[min(bound[::-1].index(name), 3)]
        operation = self._rule.operation
        return name if name in ("self", "result") or not operation else parameter_label(operation, name)


def _groups(form: Form) -> Iterator[Sequence[Form]]:
    """The parts of a chain, with those together that are one step: a range, or a list of constants."""
    listing = "=" if form.op == "or" else "<>"

    def listed(test: Form) -> Form | None:
        return test.args[0] if test.op == listing and test.args[1].op in f.CONSTANTS else None

    for subject, run in groupby(form.args, listed):
        tests = list(run)
        while tests:
            ranged = form.op == "and" and [test.op for test in tests[:2]] == [">=", "<="]
            size = len(tests) if subject else 2 if ranged and tests[0].args[0] == tests[1].args[0] else 1
            yield tests[:size]
            del tests[:size]
