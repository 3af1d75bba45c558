"""Statements without a connective or a quantifier of their own: comparisons, counts and tests."""

from dataclasses import replace

from pathocl_emf.english import with_article
from pathocl_emf.model import types
from pathocl_emf.model.types import ClassType, CollectionType
from pathocl_emf.ocl import stdlib, tree
from pathocl_emf.ocl.reading.grammar import Clause, Group, Statement, Term, soft, spaced
from pathocl_emf.ocl.reading.naming import Naming
from pathocl_emf.ocl.reading.noun_phrases import group, owner_of, single, term, text
from pathocl_emf.ocl.reading.operators import MIRRORED, OPPOSITE, QUANTITIES, SAMENESS
from pathocl_emf.ocl.reading.words import is_moment, listed, plural, singular, words
from pathocl_emf.ocl.tree import Call, Expression, Literal, Navigation, OperationCall


def fact(node: Expression, naming: Naming, negated: bool) -> Statement:
    match node:
        case Literal() if isinstance(node.value, bool):
            said = f"this {'always' if node.value != negated else 'never'} holds"
            return Statement(said, said)
        case Navigation() | OperationCall():
            return _flag(node, naming, negated)
        case tree.TypeOperation() if node.name != "oclAsType":
            return _kind(node, naming, negated)
        case Call() if node.name in MIRRORED:
            return _comparison(node, naming, negated)
        case Call() if node.type == types.BOOLEAN and not stdlib.find(node.family, node.name).reads:
            return _call(node, naming, negated)
    return Statement.of(term(node, naming), "be", "false" if negated else "true")


def _flag(node: Navigation | OperationCall, naming: Naming, negated: bool) -> Statement:
    member, given = (
        (node.property, node.qualifiers) if isinstance(node, Navigation) else (node.operation, node.arguments)
    )
    verb, rest = naming.nouns.predicate(member)
    if given:
        arguments = listed([text(value, naming) for value in given], "and")
        rest = spaced(rest, soft(arguments) if len(given) > 1 else arguments)
    return Statement.of(owner_of(node, naming), verb, spaced(rest, "before the call" * node.at_pre), negated)


def _kind(node: tree.TypeOperation, naming: Naming, negated: bool) -> Statement:
    noun = naming.nouns.of_type(node.referred)
    one, many = with_article(noun), plural(noun)
    if node.name == "oclIsTypeOf" and naming.has_subclasses(node.referred):
        one, many = f"a direct instance of {noun}", f"direct instances of {noun}"
    return Statement.saying(Clause(term(node.source, naming), "be", one, negated, rest_of_many=many))


def _call(node: Call, naming: Naming, negated: bool) -> Statement:
    if node.name in ("oclIsUndefined", "isDefined"):
        present = (node.name == "isDefined") != negated
        # After `->` the test is of a set around the value, which is defined even if it is empty.
        if isinstance(alone := single(node.source), Navigation) and _is_surely_there(alone.source):
            return fact(Literal(types.BOOLEAN, present), naming, False)
        # "Has no phone" fails where there is nobody to have one, and "is undefined" holds.
        if isinstance(node.source, Navigation) and not _is_surely_there(node.source.source):
            return Statement.of(term(node.source, naming), "be", "defined" if present else "undefined")
        return _presence(node.source, naming, present)
    if node.family == "Collection" and node.name in ("isEmpty", "notEmpty"):
        return _size(node.source, naming, "=" if (node.name == "isEmpty") != negated else ">", 0)
    if node.family == "Collection" and node.name in ("includes", "excludes"):
        return _membership(node, naming, (node.name == "excludes") != negated)
    operands = [text(operand, naming) for operand in (node.source, *node.arguments)]
    template = stdlib.find(node.family, node.name).says
    if template is None or template.count("{") != len(node.arguments):
        verb, rest = (
            "pass",
            spaced(f"the test “{words(node.name)}”", *(f"for {value}" for value in operands[1:])),
        )
    else:
        verb, _, rest = template.format(*operands).partition(" ")
    return Statement.of(term(node.source, naming), verb, rest, negated)


def _membership(node: Call, naming: Naming, negated: bool) -> Statement:
    source, element = node.source, term(node.arguments[0], naming)
    if isinstance(source, tree.CollectionLiteral) and source.items:
        choices = [("one of " * isinstance(item, tree.Range)) + text(item, naming) for item in source.items]
        return Statement.of(element, "be", listed(choices, "or"), negated)
    if isinstance(node.arguments[0], Literal | tree.EnumLiteral):
        return Statement.of(term(source, naming), "include", element.text, negated)
    among = "" if single(source) is not None else "among "
    whole = term(source, naming)
    converse = Clause(whole, "include" if among else "be", element.text, negated)
    return Statement.of(element, "be", among + whole.bracketed, negated, converse)


def _is_surely_there(node: Expression) -> bool:
    while isinstance(node, Navigation) and node.property.multiplicity.lower:
        node = node.source
    return isinstance(node, tree.Variable)


def _presence(node: Expression, naming: Naming, present: bool) -> Statement:
    found = term(node, naming)
    if found.owner is None or isinstance(node.type, CollectionType):
        return Statement.of(found, "be", "defined" if present else "undefined")
    noun = (
        found.noun
        if singular(found.noun) == found.noun and node.type != types.BOOLEAN
        else f"value for {found.noun}"
    )
    return Statement.of(found.owner, "have", with_article(noun) if present else f"no {noun}")


def _size(node: Expression, naming: Naming, operator: str, bound: int) -> Statement:
    some = (operator, bound) in ((">", 0), (">=", 1), ("<>", 0))
    none = (operator, bound) in (("=", 0), ("<", 1), ("<=", 0))
    if (alone := single(node)) is not None and (some or none or (operator, bound) == ("=", 1)):
        return _presence(alone, naming, not none)
    if isinstance(node, Call) and node.name == "intersection" and (some or none):
        common = f"{'something' if some else 'nothing'} in common with {text(node.arguments[0], naming)}"
        return Statement.of(term(node.source, naming), "have", common)
    found = group(node, naming)
    if some or none:
        return counted(replace(found, repeats=False), "at least one" if some else "no", many=none)
    quantity = f"{QUANTITIES.get(operator, 'exactly')} {'one' if bound == 1 else bound}"
    return counted(found, quantity, many=bound != 1, negated=operator == "<>")


def counted(found: Group, quantity: str, *, many: bool, negated: bool = False) -> Statement:
    """ "The flight has at most 10 passengers", or "there are at most 10 flights"."""
    repeats = " (counting repeats)" * found.repeats
    if found.owner is not None:
        return Statement.of(
            found.owner, "have", f"{quantity} {found.described(many=many, placed=False)}{repeats}", negated
        )
    if found.holders is not None:
        total = " in total" * (quantity != "no")
        said = f"{quantity} {found.described(many=many, placed=False)}"
        return Statement.of(
            found.holders,
            "have",
            f"{total.strip()} {said}{repeats}".strip() if found.which[0] else said + total + repeats,
            negated,
        )
    return Statement.of(
        Term("there", many), "be", f"{quantity} {found.described(many=many)}{repeats}", negated
    )


def _size_source(node: Expression) -> Expression | None:
    return (
        node.source if isinstance(node, Call) and (node.family, node.name) == ("Collection", "size") else None
    )


def _comparison(node: Call, naming: Naming, negated: bool) -> Statement:
    left, right, operator = node.source, node.arguments[0], node.name
    if isinstance(left, Literal | tree.EnumLiteral) and not isinstance(right, Literal | tree.EnumLiteral):
        return _comparison(
            replace(node, name=MIRRORED[operator], source=right, arguments=(left,)), naming, negated
        )
    if isinstance(right, Literal) and type(right.value) is int and (source := _size_source(left)) is not None:
        return _size(source, naming, OPPOSITE[operator] if negated else operator, right.value)
    if operator not in ("=", "<>"):
        return _ordering(node, naming, negated)
    differs = (operator == "<>") != negated
    if (
        isinstance(right, Literal)
        and right.value is None
        and right.type not in (types.INVALID, types.UNLIMITED_NATURAL)
    ):
        return _presence(left, naming, differs)
    if isinstance(right, Literal) and isinstance(right.value, bool) and left.type == types.BOOLEAN:
        if isinstance(left, Navigation) and naming.model.can_be_null(left.property):
            return _known(left, naming, right.value, differs)
        return naming.statement(
            left if right.value != differs else Call(types.BOOLEAN, "Boolean", "not", left)
        )
    if left.type == right.type == types.BOOLEAN:
        first, second = (
            naming.statement(left),
            naming.statement(Call(types.BOOLEAN, "Boolean", "not", right) if differs else right),
        )
        plain, must = (
            f"{first.bracketed(must)} if, and only if, {second.enclosed()}" for must in (False, True)
        )
        return Statement(plain, must, "open")
    if isinstance(right, Literal | tree.EnumLiteral):
        return Statement.of(
            term(left, naming),
            "be",
            "empty" if getattr(right, "value", None) == "" else text(right, naming),
            differs,
        )
    converted = _unconverted(left) is not left or _unconverted(right) is not right
    if converted and isinstance(left.type, CollectionType) and left.type.kind in SAMENESS:
        same = f"{SAMENESS[left.type.kind]} {text(_unconverted(right), naming)}"
        return Statement.of(term(_unconverted(left), naming), "have", same, differs)
    kinds = {side.type.kind for side in (left, right) if isinstance(side.type, CollectionType)}
    if len(kinds) > 1:
        same = f"the same kind of collection, with the same elements, as {text(right, naming)}"
        return Statement.of(term(left, naming), "be", same, differs)
    if isinstance(left.type, ClassType | CollectionType):
        verb, link = "be", "different from" if differs else "the same as"
    else:
        verb, link = ("differ", "from") if differs else ("equal", "")
    one, other = term(left, naming), term(right, naming)
    return Statement.of(
        one, verb, spaced(link, other.text), converse=Clause(other, verb, spaced(link, one.text))
    )


def _known(flag: Navigation, naming: Naming, value: bool, denied: bool) -> Statement:
    """`flag = true`, which is false where the flag has no value, while the flag alone is undefined there."""
    (plain,) = _flag(flag, naming, not value).clauses
    rest = spaced("known", "not" * plain.negated, "to", plain.verb, plain.rest)
    return Statement.saying(Clause(plain.subject, "be", rest, denied, demanded=None if denied else plain))


def _unconverted(node: Expression) -> Expression:
    converts = isinstance(node, Call) and node.name in ("asSet", "asBag", "asSequence", "asOrderedSet")
    return node.source if converts and isinstance(node, Call) else node


def _ordering(node: Call, naming: Naming, negated: bool) -> Statement:
    operator, sides = node.name, (node.source, node.arguments[0])
    if negated and operator in ("<=", ">="):
        operator, negated = OPPOSITE[operator], False
    moments = all(isinstance(side, Navigation) and is_moment(side.property.name) for side in sides)
    left, right = (term(side, naming) for side in sides)

    def worded(name: str, other: Term) -> list[str]:
        template = stdlib.find("Date" if moments else node.family, name).says or ""
        return template.format("", other.text).split(" ", 1)

    verb, rest = worded(MIRRORED[operator], left)
    converse = Clause(right, verb, rest, negated)
    verb, rest = worded(operator, right)
    return Statement.of(left, verb, rest, negated, converse)


def between(low: Expression, high: Expression, naming: Naming) -> Statement | None:
    """`x >= a and x <= b` as one statement."""
    if not (isinstance(low, Call) and isinstance(high, Call) and low.family == high.family == "Number"):
        return None
    if low.name == "<=" and isinstance(low.source, Literal):
        low = replace(low, name=">=", source=low.arguments[0], arguments=(low.source,))
    if (low.name, high.name) != (">=", "<=") or term(low.source, naming) != term(high.source, naming):
        return None
    span = f"between {text(low.arguments[0], naming)} and {text(high.arguments[0], naming)}"
    if len(span) > 70:
        return None
    literal = isinstance(low.arguments[0], Literal) and isinstance(high.arguments[0], Literal)
    if literal and (source := _size_source(low.source)) is not None:
        return counted(group(source, naming), span, many=True)
    return Statement.of(term(low.source, naming), "be", f"{span} inclusive")
