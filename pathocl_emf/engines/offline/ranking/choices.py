"""The choices that build a well-typed rule from left to right.

A `Choice` offers keywords and targets, and gives the next choice for each. Choices never change, so the
hypotheses of a beam share their past. Each function takes `then`, which says what follows its own part.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from pathocl_emf.engines.offline.ranking import forms as f
from pathocl_emf.engines.offline.ranking.catalogue import NUMERIC
from pathocl_emf.engines.offline.ranking.forms import Form, Rule
from pathocl_emf.engines.offline.ranking.targets import KEYWORDS, Offer, Targets, Wanted
from pathocl_emf.model.elements import ClauseKind, Operation
from pathocl_emf.model.types import BOOLEAN, DATE, INTEGER, REAL, STRING, ClassType, CollectionType

# What is being chosen, and for what.
SITES = """
    context clause formula value variable class more
    boolean number string enumeration object booleans numbers strings enumerations objects
""".split()
ROLES = """
    rule and and2 or or2 implies implies2 xor xor2 iff iff2 forAll exists select pairs unique collect closure
    = <> < <= > >= low high + - * / mod includes includesAll union affix argument
""".split()
_MOST_VARIABLES = 4
_VARIABLES = ("innermost", "second", "third")

# The end of a list has its own name, so that a derivation cannot take the end of a value for it.
_MORE = {KEYWORDS["also"]: Offer("also"), KEYWORDS["end"]: Offer("no more")}


class Choice(NamedTuple):
    site: str
    role: str
    offers: dict[int, Offer]
    take: Callable[[Offer], Step]


# None is a dead end, and "decline" says that the model cannot express the sentence.
Step: TypeAlias = Choice | Rule | str | None
Then: TypeAlias = Callable[[Form], Step]


class Place(NamedTuple):
    """Where in a rule a part stands."""

    kind: ClauseKind
    operation: Operation | None
    # `self`, and then the variables of the iterators around it.
    variables: tuple[Form, ...]
    role: str = "rule"

    def at(self, role: str, *declared: Form) -> Place:
        return Place(self.kind, self.operation, (*self.variables, *declared), role)

    def fresh(self, source: Form, offset: int = 0) -> Form:
        return f.variable(f"#{len(self.variables) + offset}", source.base)


def choose(site: str, role: str, offers: dict[int, Offer], take: Callable[[Offer], Step]) -> Step:
    """A choice, unless there is nothing to choose."""
    if len(offers) > 1:
        return Choice(site, role, offers, take)
    return take(next(iter(offers.values()))) if offers else None


def keywords(names: Iterable[str]) -> dict[int, Offer]:
    return {KEYWORDS[name]: Offer(name) for name in names}


class Builder:
    """The choices for one sentence."""

    def __init__(self, targets: Targets) -> None:
        self._targets = targets
        self._model = targets.model

    def start(self, context: str | None = None, operation: Operation | None = None) -> Choice:
        offers = self._targets.contexts(context, operation) | keywords(["decline"])

        def take(offer: Offer) -> Step:
            if offer.name == "decline":
                return "decline"
            called = offer.value if isinstance(offer.value, Operation) else None
            name = context or (called.owner if called else offer.name)
            if called is None:
                return self._rule("inv", name, None)
            return choose(
                "clause", "rule", keywords(["pre", "post"]), lambda o: self._rule(o.name, name, called)
            )

        return Choice("context", "rule", offers, take)

    def _rule(self, kind: str, context: str, operation: Operation | None) -> Step:
        clause: ClauseKind = "inv" if operation is None else "pre" if kind == "pre" else "post"
        place = Place(clause, operation, (f.variable("self", ClassType(context)),))
        return self._formula(place, lambda body: Rule(clause, context, operation, body))

    def _formula(self, place: Place, then: Then) -> Step:
        # A chain of one connective leans to the right.
        connectives = [
            op for op in f.CONNECTIVES if op != place.role and (op, place.role) != ("implies", "implies2")
        ]

        def take(offer: Offer) -> Step:
            if (op := offer.name) not in f.CONNECTIVES or offer.value is not None:
                return self._begun(offer, place, None, then)

            def join(first: Form, second: Form) -> Step:
                if first == second:
                    return None
                return then(f.joined(op, first, second) if op in ("and", "or") else Form(op, (first, second)))

            return self._formula(
                place.at(op), lambda a: self._formula(place.at(f"{op}2"), lambda b: join(a, b))
            )

        return choose("formula", place.role, self._beginnings(place, None) | keywords(connectives), take)

    def _value(self, place: Place, wanted: Wanted, then: Then) -> Step:
        offers = self._beginnings(place, wanted) | self._targets.constants(wanted)
        return choose("value", place.role, offers, lambda offer: self._begun(offer, place, wanted, then))

    def _beginnings(self, place: Place, wanted: Wanted | None) -> dict[int, Offer]:
        offers = keywords(["self", *_VARIABLES[: len(place.variables) - 1], "all"])
        for variable in place.variables:
            offers |= self._targets.members(variable, wanted, nearest=variable is place.variables[-1])
        if place.operation is not None:
            offers |= self._targets.parameters(place.operation)
            if place.kind == "post" and place.operation.result is not None:
                offers[KEYWORDS["result"]] = Offer("result", f.variable("result", place.operation.result))
        return offers

    def _begun(self, offer: Offer, place: Place, wanted: Wanted | None, then: Then) -> Step:
        def go_on(form: Form) -> Step:
            return self._steps(form, place, wanted, then)

        if isinstance(offer.value, Form):
            return then(offer.value) if offer.value.op in f.CONSTANTS else go_on(offer.value)
        if offer.name == "all" and offer.value is None:
            return choose("class", place.role, self._targets.classes(), lambda o: go_on(f.instances(o.name)))
        variables = dict(zip(_VARIABLES, place.variables[:0:-1], strict=False)) | {"self": place.variables[0]}
        if offer.value is None:
            return self._steps(variables[offer.name], place, wanted, then, bare=True)
        owners = {
            KEYWORDS[name]: Offer(f"of {name}", variable)
            for name, variable in variables.items()
            if isinstance(variable.type, ClassType)
            and self._model.is_subclass(variable.type.name, offer.value.owner)
        }
        return choose(
            "variable", place.role, owners, lambda owner: self._member(owner.value, offer, place, go_on)
        )

    def _member(
        self, source: Form, offer: Offer, place: Place, then: Then, given: Sequence[Form] = ()
    ) -> Step:
        parameters = offer.value.parameters if isinstance(offer.value, Operation) else ()
        if len(given) == len(parameters):
            return then(f.member(source, offer.value, *given))
        wanted = Wanted(parameters[len(given)].type)
        return self._value(
            place.at("argument"),
            wanted,
            lambda value: self._member(source, offer, place, then, (*given, value)),
        )

    def _steps(
        self, form: Form, place: Place, wanted: Wanted | None, then: Then, *, bare: bool = False
    ) -> Step:
        """What follows a value. Without `wanted` the part must end as a formula.

        A `bare` variable has no member after it, as that is chosen in one go with the variable.
        """
        names = self._value_steps(form, place, wanted)
        if wanted is None:
            names += self._tests(form, place)
        elif self._targets.fits(form.type, wanted) and form != wanted.beside:
            names.append("end")
        offers = keywords(names)
        if not bare:
            offers |= self._targets.members(form, wanted)

        def take(offer: Offer) -> Step:
            def go_on(longer: Form) -> Step:
                return self._steps(longer, place, wanted, then)

            if offer.value is not None:
                return self._member(form, offer, place, go_on)
            if offer.name in ("end", "holds"):
                return then(form)
            return self._tested(offer.name, form, place, then, go_on)

        return choose(_site(form), place.role, offers, take)

    def _value_steps(self, form: Form, place: Place, wanted: Wanted | None) -> list[str]:
        base, names = form.base, []
        numeric = wanted is None or wanted.type is None or wanted.type in NUMERIC
        if form.op == "member" and place.kind == "post" and len(form.args) == 1:
            names.append("previous")
        if isinstance(base, ClassType) and form.op != "cast" and self._targets.subclasses(base.name):
            names.append("cast")
        if isinstance(form.type, CollectionType):
            names += ["size"] * numeric + ["sum", "max", "min"] * (base in NUMERIC)
            names += ["first", "last"] + ["asSet"] * (not form.type.kind.unique)
            names += ["union", "including", "excluding"]
            if len(place.variables) < _MOST_VARIABLES:
                names += ["select"] * (form.op != "select") + ["collect"] * numeric
        elif base in NUMERIC:
            names += ["+", "-", "*", "/", "mod", "moreBy", "lessBy"] + ["abs"] * (form.op == "-")
        elif base == STRING:
            names += ["size"] * numeric + ["toUpperCase", "toLowerCase"] * (form.op == "member")
        if isinstance(base, ClassType) and form.op == "member" and len(place.variables) < _MOST_VARIABLES:
            names.append("closure")
        return names

    def _tests(self, form: Form, place: Place) -> list[str]:
        base = form.base
        names = ["empty", "present"] if self._targets.may_be_missing(form) else []
        if form.many:
            names += ["includes", "excludes", "includesAll", "excludesAll", "="]
            if len(place.variables) < _MOST_VARIABLES:
                names += ["forAll", "exists", "unique"] + ["pairs"] * (
                    len(place.variables) < _MOST_VARIABLES - 1
                )
            return names
        if base == BOOLEAN:
            return [*names, "holds", "not", *["=", "<>"] * (form.op in ("member", "variable", "pre"))]
        names += ["=", "<>"]
        if base in (*NUMERIC, DATE):
            names += [*f.ORDERINGS, "between"]
        elif base == STRING:
            names += ["startsWith", "endsWith"]
        elif isinstance(base, ClassType) and self._targets.subclasses(base.name):
            names.append("kind")
        return names

    def _tested(self, op: str, form: Form, place: Place, then: Then, go_on: Then) -> Step:
        """`then` takes a finished formula, and `go_on` a value that more steps follow."""
        if op in f.BINDERS:
            return self._iterated(op, form, place, then, go_on)
        if op in ("=", "<>"):
            return self._equal(op, form, place, then, ())
        beside = Wanted(form.type, form)
        match op:
            case "not":
                return then(f.negation(form))
            case "empty" | "present":
                return then(Form(op, (form,)))
            case "previous":
                return go_on(f.applied("pre", form))
            case "kind" | "cast":
                offers = self._targets.subclasses(str(form.base))
                make = f.cast if op == "cast" else lambda source, name: Form("kind", (source,), name)
                return choose("class", place.role, offers, lambda offer: go_on(make(form, offer.name)))
            case "between":

                def upper(low: Form) -> Step:
                    bound = Form(">=", (form, low))
                    return self._value(
                        place.at("high"),
                        beside,
                        lambda high: then(Form("and", (bound, Form("<=", (form, high))))),
                    )

                return self._value(place.at("low"), beside, upper)
            case "<" | "<=" | ">" | ">=":
                return self._value(place.at(op), beside, lambda other: then(Form(op, (form, other))))
            case "+" | "-":
                return self._value(place.at(op), beside, lambda other: go_on(f.applied(op, form, other)))
            case "*" | "/" | "mod" | "moreBy" | "lessBy":
                factor = Wanted(INTEGER if op == "mod" else REAL, factor=op)
                role: str = op if op in ROLES else "*"
                return self._value(place.at(role), factor, lambda other: go_on(_scaled(op, form, other)))
            case "includes" | "excludes" | "including" | "excluding":
                after = then if op.endswith("s") else go_on
                return self._value(
                    place.at("includes"), Wanted(form.base), lambda other: after(f.applied(op, form, other))
                )
            case "includesAll" | "excludesAll" | "union":
                after, role = (go_on, op) if op == "union" else (then, "includesAll")
                return self._value(place.at(role), beside, lambda other: after(f.applied(op, form, other)))
            case "startsWith" | "endsWith":
                return self._value(place.at("affix"), beside, lambda other: go_on(f.applied(op, form, other)))
        return go_on(f.applied(op, form))

    def _equal(self, op: str, form: Form, place: Place, then: Then, earlier: tuple[Form, ...]) -> Step:
        """One of some constants, or none of them, is a single step."""

        def after(other: Form) -> Step:
            if (test := Form(op, (form, other))) in earlier:
                return None
            tests = (*earlier, test)
            if other.op not in f.CONSTANTS:
                return None if earlier else then(test)
            return choose(
                "more",
                op,
                _MORE,
                lambda offer: (
                    self._equal(op, form, place, then, tests)
                    if offer.name == "also"
                    else then(f.joined("or" if op == "=" else "and", *tests))
                ),
            )

        return self._value(place.at(op), Wanted(form.type, form), after)

    def _iterated(self, op: str, source: Form, place: Place, then: Then, go_on: Then) -> Step:
        each = place.fresh(source)
        inner = place.at(op, each)

        def finish(*bodies: Form) -> Step:
            if not all(f.mentions(body, each.value) for body in bodies):
                return None
            made = f.iteration(op, source, each.value, *bodies)
            return then(made) if made.type == BOOLEAN else go_on(made)

        def keys(earlier: tuple[Form, ...]) -> Step:
            def after(key: Form) -> Step:
                found = (*earlier, key)
                return choose(
                    "more",
                    op,
                    _MORE if key not in earlier else {},
                    lambda offer: keys(found) if offer.name == "also" else finish(*found),
                )

            return self._value(inner, Wanted(None), after)

        match op:
            case "pairs":
                other = place.fresh(source, 1)
                names = (each.value, other.value)

                def pair(body: Form) -> Step:
                    both = all(f.mentions(body, name) for name in names)
                    return then(Form(op, (source, body), names)) if both else None

                return self._formula(place.at(op, each, other), pair)
            case "unique":
                return keys(())
            case "collect":
                return self._value(inner, Wanted(REAL), finish)
            case "closure":
                return self._value(inner, Wanted(source.base, one_or_many=True), finish)
        return self._formula(inner, finish)


def _scaled(op: str, form: Form, other: Form) -> Form:
    if other.op == "number" and op == "/" and other.value:
        return f.applied("*", form, f.number(Fraction(1) / other.value))
    return f.applied(op if op in ROLES else "*", form, other)


def _site(form: Form) -> str:
    base = form.base
    if base in (*NUMERIC, DATE):
        name = "number"
    elif isinstance(base, ClassType):
        name = "object"
    else:
        name = "boolean" if base == BOOLEAN else "string" if base == STRING else "enumeration"
    return f"{name}s" if form.many else name
