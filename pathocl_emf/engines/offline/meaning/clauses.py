"""Whole clauses: a subject with its predicate, existence, and conditions."""

from __future__ import annotations

from dataclasses import replace

from pathocl_emf.engines.offline.english import syntax as s
from pathocl_emf.engines.offline.meaning import terms as t
from pathocl_emf.engines.offline.meaning.qualities import presence
from pathocl_emf.engines.offline.meaning.quantifiers import distributed, gathered, quantified
from pathocl_emf.engines.offline.meaning.scope import Binder, Referent, Scope, Terms, asserts, holds, refer
from pathocl_emf.model.types import BOOLEAN
from pathocl_emf.ocl.tree import AllInstances, Call, Expression, Iteration, Variable


def _core(predicate: s.Predicate) -> s.Predicate:
    """A predicate without the negations and conjunctions around it."""
    if isinstance(predicate, s.Not | s.Only):
        return _core(predicate.predicate)
    return _core(predicate.left) if isinstance(predicate, s.Junction) else predicate


def _unsummed(predicate: s.Predicate) -> s.Predicate:
    if isinstance(predicate, s.Not | s.Only):
        return replace(predicate, predicate=_unsummed(predicate.predicate))
    if isinstance(predicate, s.Junction):
        return replace(predicate, left=_unsummed(predicate.left), right=_unsummed(predicate.right))
    return replace(predicate, summed=False) if isinstance(predicate, s.Compare) else predicate


@asserts.register
def _statement(statement: s.Statement, scope: Scope) -> Terms:
    subject, predicate = statement.subject, statement.predicate
    core = _core(predicate)
    scope = scope._replace(in_subject=True)
    if isinstance(core, s.Compare) and core.summed:
        yield from _summed(subject, core, _unsummed(predicate), scope)
    elif isinstance(subject, s.Aggregate) and subject.function == "key":
        if isinstance(subject.operand, s.Coordination) and core == predicate:
            yield from _said(replace(subject.operand, connective="or"), predicate, scope)
    elif isinstance(subject, s.Aggregate) and subject.function in ("max", "min") and _is_equation(predicate):
        # "The maximum age is 70" sets a limit; it does not say that somebody is 70.
        limit = (
            predicate.complement if isinstance(predicate, s.Is) else getattr(predicate, "standard", subject)
        )
        yield from _said(
            subject.operand, s.Compare("<=" if subject.function == "max" else ">=", limit), scope
        )
    elif isinstance(subject, s.Coordination) and len(subject.parts) == 2 and _is_reciprocal(core):
        yield from _reciprocal(subject, predicate, scope)
    else:
        yield from _said(subject, predicate, scope)


def _is_equation(predicate: s.Predicate) -> bool:
    return isinstance(predicate, s.Is) and isinstance(predicate.complement, s.Number)


def _is_reciprocal(predicate: s.Predicate) -> bool:
    match predicate:
        case s.State(word="unique" | "same" | "overlapping", within=None):
            return True
        case s.Relate(object=s.Noun(determiner="same" | "different")):
            return True
        case s.Is(complement=s.Noun(determiner="same" | "different")):
            return True
        case s.Compare(standard=s.Pronoun(word="each other")) | s.Relate(object=s.Pronoun(word="each other")):
            return True
    return False


def _reciprocal(pair: s.Coordination, predicate: s.Predicate, scope: Scope) -> Terms:
    """ "A and B must differ", "A and B belong to the same team"."""
    core = _core(predicate)
    if isinstance(core, s.Is) and isinstance(core.complement, s.Noun):
        state: s.Predicate = s.State("same" if core.complement.determiner == "same" else "unique")
        predicate = s.Not(state) if isinstance(predicate, s.Not) else state
    for first, between in refer(pair.parts[0], scope):
        for second, named in refer(pair.parts[1], between._replace(subject=first.term)):
            if first.term != second.term:
                inside = named._replace(subject=first.term, partner=second.term, in_subject=False)
                for formula, after in holds(predicate, first.term, inside):
                    yield from quantified(first.binders + second.binders, formula, after.back_in(scope))
    if core == s.State("unique"):
        for paid in scope.pay(0.3):
            yield from _said(pair, predicate, paid)


def _summed(subject: s.Phrase, comparison: s.Compare, predicate: s.Predicate, scope: Scope) -> Terms:
    if comparison.dimension is not None and isinstance(subject, s.Noun):
        # "The parcels weigh at most 20 kg together" is about the sum of their weights.
        subject = s.Noun(comparison.dimension, "the", owner=subject)
    yield from _said(s.Aggregate("sum", subject), predicate, scope)


def _said(subject: s.Phrase, predicate: s.Predicate, scope: Scope) -> Terms:
    if isinstance(subject, s.Coordination) and subject.connective == "or" and isinstance(predicate, s.Not):
        subject = replace(subject, connective="and")
    return distributed(subject, scope, lambda part, at: _said_of_one(part, predicate, at))


def _said_of_one(subject: s.Phrase, predicate: s.Predicate, scope: Scope) -> Terms:
    core = _core(predicate)
    for referent, named in refer(subject, scope):
        if (group := gathered(referent)) is not None:
            yield from _said_of_group(group, predicate, named.back_in(scope))
            if isinstance(core, s.State) and core.word in ("empty", "filled") and t.class_of(referent.term):
                continue
        quantifiers = {binder.quantifier for binder in referent.binders}
        inside = named._replace(
            subject=referent.term,
            in_subject=False,
            positive=scope.positive and quantifiers <= {"all"},
            denied=scope.denied != ("no" in quantifiers),
        )
        for formula, after in holds(predicate, referent.term, inside):
            binders = referent.binders
            # "At most five belong to one owner" does not count them regardless of their owner.
            if formula == t.TRUE and isinstance(core, s.Relate) and _counts_all(referent):
                continue
            if isinstance(core, s.State) and core.word in ("unique", "cyclic", "acyclic", "reflexive"):
                binders = _without_last_guard(referent, core)
            yield from quantified(binders, formula, after.back_in(scope)._replace(subject=referent.term))


def _counts_all(referent: Referent) -> bool:
    return any(b.quantifier == "count" and isinstance(b.domain, AllInstances) for b in referent.binders)


def _without_last_guard(referent: Referent, state: s.State) -> tuple[Binder, ...]:
    if not referent.binders:
        return ()
    *outer, last = referent.binders
    return tuple(outer) if state.word != "unique" else (*outer, last._replace(given=t.TRUE))


def _said_of_group(group: Referent, predicate: s.Predicate, scope: Scope) -> Terms:
    """What is said of a collection as a whole: that it is empty, gains a member, or is the result."""
    negated = isinstance(predicate, s.Not)
    core = predicate.predicate if isinstance(predicate, s.Not) else predicate
    for formula, after in _of_collection(group, core, scope):
        yield from quantified(group.binders, t.negation(formula) if negated else formula, after)


def _of_collection(group: Referent, predicate: s.Predicate, scope: Scope) -> Terms:
    members = group.term
    match predicate:
        case s.State(word="empty" | "filled") if t.class_of(members):
            yield t.undefined(members) if predicate.word == "empty" else t.defined(members), scope
        case s.State(word="unchanged") if scope.operation:
            yield t.compare("=", members, t.previous(members)), scope._replace(outcome=True)
        case s.Change(amount=amount) if amount is not None and scope.operation:
            for member, after in refer(amount, scope._replace(outcome=True)):
                kinds = t.class_of(member.term), t.class_of(members)
                if kinds[0] and kinds[1] and scope.atlas.related(kinds[0], kinds[1]):
                    inside = t.contains(members, member.term)
                    yield from quantified(
                        member.binders, inside if predicate.operator == "+" else t.negation(inside), after
                    )
        case s.Is(complement=phrase) | s.Compare(operator="=", standard=phrase) if isinstance(
            members, Variable
        ):
            for referent, after in refer(phrase, scope):
                other = gathered(referent)
                if other and t.element_of(other.term, "").type == t.element_of(members, "").type:
                    same = t.compare(
                        "=", members, t.as_set(other.term) if t.as_set(members) is members else other.term
                    )
                    yield from quantified(other.binders, same, after)


@asserts.register
def _existence(clause: s.Existence, scope: Scope) -> Terms:
    inside = scope._replace(in_subject=False, positive=scope.positive != clause.denied, denied=clause.denied)
    for formula, after in distributed(clause.subject, inside, _exists):
        yield t.negation(formula) if clause.denied else formula, after.back_in(scope)


def _exists(phrase: s.Phrase, scope: Scope) -> Terms:
    if not isinstance(phrase, s.Noun):
        return
    for referent, after in refer(phrase, scope):
        if not referent.binders:
            continue
        *outer, last = referent.binders
        if (
            last.variable is None
            and referent.term == scope.this
            and not (scope.denied or last.quantifier == "no")
        ):
            continue
        if last.variable is None and last.restriction == t.TRUE and referent.term != scope.this:
            last = last._replace(restriction=presence(referent.term, scope))
        last = last._replace(quantifier="some") if last.quantifier == "all" else last
        yield from quantified((*outer, last), t.TRUE, after)


@asserts.register
def _connected(clause: s.Connected, scope: Scope) -> Terms:
    connective = clause.connective
    if connective == "causes":
        connective, scope = "implies", scope._replace(outcome=True)
    supposed = scope._replace(positive=False)
    for first, between in asserts(clause.first, supposed if connective in ("implies", "iff") else scope):
        carried = between.back_in(supposed if connective in ("if", "unless", "iff") else scope)
        for second, after in asserts(clause.second, carried._replace(subject=between.subject)):
            vacuous = t.TRUE in (first, second) and not after.called
            if first != second and not vacuous and first.type == BOOLEAN:
                yield _joined(connective, first, second), after.back_in(scope)


def _joined(connective: str, first: Expression, second: Expression) -> Expression:
    """A condition that comes second may speak of what the first clause ranges over, so it moves inside."""
    if connective == "if" and first == Variable(BOOLEAN, "result"):
        # It defines the query.
        return t.compare("=", first, second)
    if connective in ("if", "unless", "and"):
        loose = t.free_variables(second)
        if (
            isinstance(first, Iteration)
            and first.name == "forAll"
            and loose & {v.name for v in first.variables}
        ):
            return t.for_all(first.source, first.variables, _joined(connective, first.body, second))
        if isinstance(first, Call) and first.name == "implies" and (connective != "and" or len(loose) > 1):
            return t.implication(first.source, _joined(connective, first.arguments[0], second))
    return t.connect(connective, first, second)


@asserts.register
def _otherwise(clause: s.Otherwise, scope: Scope) -> Terms:
    for condition, supposed in asserts(clause.condition, scope._replace(positive=False)):
        for then, between in asserts(clause.then, supposed.back_in(scope)):
            for otherwise, after in asserts(clause.otherwise, between.back_in(scope)):
                both = t.implication(condition, then), t.implication(t.negation(condition), otherwise)
                yield t.conjunction(*both), after


@asserts.register
def _denial(clause: s.Denial, scope: Scope) -> Terms:
    for formula, after in asserts(clause.clause, scope._replace(positive=not scope.positive)):
        yield t.negation(formula), after.back_in(scope)


@asserts.register
def _topic(clause: s.Topic, scope: Scope) -> Terms:
    for referent, named in refer(clause.topic, scope._replace(in_subject=True)):
        if t.class_of(referent.term) is None:
            continue
        variable = t.root(referent.term)
        for formula, after in asserts(clause.clause, named._replace(subject=referent.term)):
            if variable is not None and variable.name in t.free_variables(formula):
                yield from quantified(referent.binders, formula, after.back_in(scope))
