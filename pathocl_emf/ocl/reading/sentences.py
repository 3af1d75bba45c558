"""Whole sentences for constraints."""

import re

from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Operation, Property
from pathocl_emf.model.types import BOOLEAN, ClassType, CollectionType
from pathocl_emf.ocl.limits import make_room
from pathocl_emf.ocl.reading.grammar import Group, Statement, Term, finished, joined, mark
from pathocl_emf.ocl.reading.scope import Scope
from pathocl_emf.ocl.reading.statements import conjuncts, statement
from pathocl_emf.ocl.reading.terms import term, type_noun
from pathocl_emf.ocl.reading.words import (
    class_noun,
    is_person,
    listed,
    plural,
    property_noun,
    with_article,
    words,
)
from pathocl_emf.ocl.tree import (
    AllInstances,
    Constraint,
    Expression,
    If,
    Literal,
    Variable,
    walk,
)

# After one of these, "a flight" would mean some flight rather than any.
_NOT_GENERIC = re.compile(
    r"\b(must|may|is|are|has|have|does|do|equals?|whose|that|which|either|there|it)\b|\("
)


def read_back(constraint: Constraint, model: ClassModel) -> str:
    """What a constraint says, in plain English."""
    noun = class_noun(constraint.context)
    scope = Scope(model, statement)
    make_room()
    if len(constraint.variables) > 1:
        return _about_several(constraint, scope, noun)
    scope, subject, _ = scope.introduce(
        Variable(ClassType(constraint.context), constraint.variables[0]), noun
    )
    if any(
        isinstance(n, AllInstances) and class_noun(str(n.referred)) == noun for n in walk(constraint.body)
    ):
        subject = Term(subject.text.replace("the ", "this ", 1), short=True)
        scope = scope.naming(constraint.variables[0], subject)
    if isinstance(constraint.member, Operation):
        return _about_operation(constraint, constraint.member, scope, noun)
    if isinstance(constraint.member, Property):
        return _about_property(constraint, constraint.member, scope, subject, noun)
    if constraint.existential:
        return finished(f"for at least one {noun}, {statement(constraint.body, scope).must}")
    return " ".join(_rule(part.must, subject, noun) for part in _sentences(constraint.body, scope))


def _sentences(body: Expression, scope: Scope) -> list[Statement]:
    """One statement, or one for each conjunct where together they would be hard to follow."""
    parts = conjuncts(body, scope)
    whole = joined(parts, "and")
    return [whole] if whole.shape == "simple" or (whole.clauses and len(parts) == 2) else parts


def _rule(text: str, subject: Term, noun: str) -> str:
    """A demand on every object: "a flight" at its first mention, where that has the general sense."""
    before, mention, after = text.partition(subject.text)
    if not mention:
        return finished(text)
    # "Its" is clear only while the sentence speaks of one object.
    alone = (
        mark(1) not in text
        and not re.search(r"\b(of|whose|that|which|each) ", text)
        and f"{noun}'s" not in text.replace(subject.text, "")
    )
    if (
        alone
        and not is_person(noun)
        and not re.search(rf"{re.escape(subject.text)} (has|must have) an? ", text)
    ):
        after = after.replace(f"{subject.text}'s", "its")
    if _NOT_GENERIC.search(before) or mention[1:].startswith("this "):
        return finished(f"for each {noun}, {before}{mention}{after}")
    return finished(before + with_article(noun) + after)


def _about_several(constraint: Constraint, scope: Scope, noun: str) -> str:
    labels = []
    for name in constraint.variables:
        scope, _, label = scope.introduce(Variable(ClassType(constraint.context), name), noun, labelled=True)
        labels.append(label)
    some = f"{'some' if constraint.existential else 'any'} {plural(noun)} {listed(labels, 'and')}"
    return finished(f"for {some} (not necessarily different), {statement(constraint.body, scope).must}")


def _about_property(constraint: Constraint, member: Property, scope: Scope, subject: Term, noun: str) -> str:
    name = plural(property_noun(member)) if member.many else property_noun(member)
    verb = ("are" if member.many else "is") + " initially" * (constraint.kind == "init")
    return finished(f"{with_article(noun)}'s {name} {verb} {_defined(constraint.body, scope)}")


def _defined(body: Expression, scope: Scope) -> str:
    if body.type == BOOLEAN and not isinstance(body, Literal):
        return f"true exactly when {statement(body, scope).plain}"
    said = term(body, scope).text
    return said[1:-1] if isinstance(body, If) and not isinstance(body.type, CollectionType) else said


def _about_operation(constraint: Constraint, operation: Operation, scope: Scope, noun: str) -> str:
    kinds = [type_noun(parameter.type) for parameter in operation.parameters]
    scope = scope.naming("result", Term("the result", short=True))
    for parameter, kind in zip(operation.parameters, kinds, strict=True):
        name = words(parameter.name).removeprefix("a ").removeprefix("an ").removeprefix("the ")
        if len(name) <= 2:
            name = kind if kinds.count(kind) == 1 else f"{kind} {parameter.name}"
        meaning: Term | Group = Term(f"the given {name}", short=True)
        if isinstance(parameter.type, CollectionType):
            element = type_noun(parameter.type.element)
            meaning = Group(element, origin=f"in the given {name}", whole=f"the given {name}")
        scope = scope.naming(parameter.name, meaning)
    names = ", ".join(parameter.name for parameter in operation.parameters)
    call = f"{operation.name}({names}) is called on {with_article(noun)}"
    if constraint.kind not in ("pre", "post"):
        return finished(f"when {call}, the result is {_defined(constraint.body, scope)}")
    demands = [part.must for part in _sentences(constraint.body, scope)]
    return finished(f"{'before' if constraint.kind == 'pre' else 'after'} {call}, {'; and '.join(demands)}")
