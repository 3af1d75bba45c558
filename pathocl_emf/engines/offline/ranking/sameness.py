"""A key that rules share if they plainly mean the same, with no solver: order, contraposition, context."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pathocl_emf.engines.offline.ranking import forms as f
from pathocl_emf.engines.offline.ranking.forms import Form, Rule
from pathocl_emf.engines.offline.ranking.normalising import tidied
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Property
from pathocl_emf.model.types import BOOLEAN, INTEGER

_COMMUTATIVE = frozenset({"=", "<>", "+", "*", "iff", "xor", "excludesAll", "union"})


def meaning_key(rule: Rule, model: ClassModel) -> str:
    """Rules with one key differ at most in what they make of missing values."""
    body = f.rewritten(tidied(rule.body), lambda part: _membership(part, model))
    if rule.operation is not None:
        return f"{rule.context}::{rule.operation.name} {rule.kind} {_key(body, {})}"
    keys = {_lowered(rule.context, clause, model) for clause in _clauses(body)}
    return " & ".join(sorted(keys))


def is_idle(rule: Rule) -> bool:
    """Whether a part of it repeats or contradicts the part beside it, which nobody means."""
    return any(map(_repeats, f.walk(rule.body)))


def _repeats(form: Form) -> bool:
    if form.op in (*f.COMPARISONS, "includesAll", "excludesAll", "union"):
        return len(set(map(_core, form.args))) == 1
    if form.op == "member":
        return form.args[0] in form.args[1:]
    if form.op == "unique" and len(form.args) == 2:
        # The way back leads all parts to the same whole.
        there, key = form.args[0].value, form.args[1]
        goes_back = isinstance(there, Property) and getattr(key.value, "name", "") == there.opposite
        return goes_back and not key.many and not form.args[0].args[0].many
    if form.op in ("includes", "excludes"):
        return form.args[1].op in ("first", "last") and form.args[1].args[0] == form.args[0]
    if form.op not in ("and", "or", "implies"):
        return False
    parts = form.args if form.op == "and" else f.alternatives(form)
    # A conjunction among alternatives counts by its parts, unless it is one of several cases.
    if sum(part.op == "and" for part in parts) == 1:
        parts = tuple(inner for part in parts for inner in f.parts("and", part))
    return len({frozenset({_key(part, {}), _key(f.negation(part), {})}) for part in parts}) < len(parts)


def _core(value: Form) -> Form:
    """A value without a cast, or a number that is added or multiplied."""
    is_scaled = value.op in ("+", "-", "*") and value.args[1].op == "number"
    return value.args[0] if is_scaled or value.op in ("cast", "asSet") else value


def _membership(form: Form, model: ClassModel) -> Form:
    """That two objects are linked is said from one end of the association, whichever the rule takes."""
    if form.op == "includesAll":
        each = f.variable("#included", form.args[1].base)
        linked = _membership(Form("includes", (form.args[0], each)), model)
        return f.iteration("forAll", form.args[1], each.value, linked)
    if form.op not in ("includes", "excludes") or not isinstance(form.args[0].value, Property):
        return form
    (whole, part), reference = form.args, form.args[0].value
    back = model.opposite(reference)
    if back is None or whole.args[0].many:
        return form
    turned = (f.member(part, back), whole.args[0])
    if not back.many:
        return Form("=" if form.op == "includes" else "<>", turned)
    return Form(form.op, turned) if back.name < reference.name else form


def _clauses(form: Form) -> list[tuple[Form, ...]]:
    """Lists of alternatives that must all hold."""
    if form.op == "and":
        return [clause for part in form.args for clause in _clauses(part)]
    options = f.alternatives(form)
    split = [option for option in options if option.op == "and"]
    if len(split) != 1:
        return [options]
    rest = tuple(option for option in options if option.op != "and")
    return [(*rest, *clause) for clause in _clauses(split[0])]


def _lowered(context: str, options: tuple[Form, ...], model: ClassModel) -> str:
    """What a whole says of all its parts, each part says of itself and its whole."""
    for option in options:
        if option.op not in ("forAll", "empty") or (way := _way_down(option.args[0], model)) is None:
            continue
        this, whole = way
        rest = [f.substituted(other, {"self": whole}) for other in options if other is not option]
        if option.op == "forAll":
            rest.append(f.substituted(option.args[1], {"self": whole, option.value: this}))
        if rest:
            clauses = _clauses(f.joined("or", *rest))
            return " & ".join(sorted({_lowered(str(this.type), clause, model) for clause in clauses}))
    about_self = any(f.mentions(option, "self") for option in options)
    return f"{context if about_self else ''}: {_key(f.joined('or', *options), {})}"


def _way_down(path: Form, model: ClassModel) -> tuple[Form, Form] | None:
    """For a path from `self` to many parts: a part as the new `self`, and the way from it to the old one."""
    if not path.many:
        return None
    this = whole = f.variable("self", path.base)
    while path.op == "member" and isinstance(path.value, Property):
        back = model.opposite(path.value)
        if back is None or back.many:
            return None
        whole, path = f.member(whole, back), path.args[0]
    return (this, whole) if path.value == "self" else None


def _key(form: Form, names: Mapping[str, str]) -> str:
    op, args = form.op, form.args
    if op == "variable":
        return names.get(form.value, str(form.value))
    if op in ("implies", "or"):
        options = f.alternatives(form)
        return _listed("or", {_key(o, names) for o in options if not _guards_kind(o, options)})
    if op == "and":
        return _listed("and", {_key(part, names) for part in args})
    if op == "xor" and args[1].op != "and":
        return _key(Form("iff", (args[0], f.negation(args[1]))), names)
    if op in ("<", ">") and args[1].op == "number" and args[0].type == args[1].type == INTEGER:
        bound = f.number(args[1].value + (1 if op == ">" else -1))
        return _key(Form(f"{op}=", (args[0], bound)), names)
    if op in (">", ">="):
        return _key(Form(f.MIRRORED[op], args[::-1]), names)
    if op in ("=", "<>") and args[0].type == args[1].type == BOOLEAN:
        return _key(Form("iff" if op == "=" else "xor", args), names)
    inner = {**names, **{name: f"v{len(names) + place}" for place, name in enumerate(form.bound)}}
    keys = [_key(argument, inner if place else names) for place, argument in enumerate(args)]
    if op in _COMMUTATIVE:
        keys.sort()
    elif op == "unique":
        keys[1:] = sorted(keys[1:])
    label = form.value.name if op == "member" else "" if form.bound or form.value is None else form.value
    return f"{op} {label}({','.join(keys)})"


def _guards_kind(test: Form, options: Sequence[Form]) -> bool:
    """Whether a test only says that a value is missing, beside a test of that value's class."""
    kinds = (option.args[0] if option.op == "not" else option for option in options)
    return test.op == "empty" and any(kind.op == "kind" and kind.args == test.args for kind in kinds)


def _listed(op: str, keys: set[str]) -> str:
    return f"{op}({','.join(sorted(keys))})" if len(keys) > 1 else next(iter(keys))
