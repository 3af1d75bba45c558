"""Noun phrases for expressions: a term for a value, a group for a collection."""

from dataclasses import replace
from decimal import Decimal

from pathocl_emf.model import types
from pathocl_emf.model.types import ClassType, CollectionType, EnumType, Type, element_type
from pathocl_emf.ocl import tree
from pathocl_emf.ocl.reading.grammar import Group, Term, quoted, relative_clause, soft, spaced
from pathocl_emf.ocl.reading.scope import Scope
from pathocl_emf.ocl.reading.wording import ARITHMETIC, VALUES
from pathocl_emf.ocl.reading.words import class_noun, listed, property_noun, singular, words
from pathocl_emf.ocl.tree import Call, Expression, Iteration, Navigation, OperationCall, Variable

_TYPE_NOUNS: dict[Type, str] = {
    types.INTEGER: "integer",
    types.REAL: "number",
    types.STRING: "text",
    types.DATE: "date",
}
# These change a collection's kind, which matters to a reader only where it drops repeats.
_CONVERSIONS = ("asSet", "asOrderedSet", "asBag", "asSequence", "flatten")


def type_noun(type_: Type) -> str:
    if isinstance(type_, ClassType | EnumType | types.DataType):
        return class_noun(type_.name)
    return "collection" if isinstance(type_, CollectionType) else _TYPE_NOUNS.get(type_, "value")


def single(node: Expression) -> Expression | None:
    """The single value that `->` treats as a set."""
    wraps = (
        isinstance(node, Call)
        and node.name == "oclAsSet"
        and not isinstance(node.source.type, CollectionType)
    )
    return node.source if wraps and isinstance(node, Call) else None


def text(node: Expression, scope: Scope) -> str:
    return term(node, scope).bracketed


def term(node: Expression, scope: Scope) -> Term:
    if isinstance(node.type, CollectionType):
        return group(node, scope).term
    return _value(node, scope)


def _value(node: Expression, scope: Scope) -> Term:
    match node:
        case tree.Literal():
            return Term(_literal(node))
        case tree.EnumLiteral():
            return Term(quoted(node.literal))
        case tree.TypeLiteral():
            return Term(str(getattr(node.type, "referred", node.type)))
        case Variable():
            meaning = scope.names.get(node.name) or Term(quoted(node.name), short=True)
            return meaning.term if isinstance(meaning, Group) else meaning
        case Navigation() | OperationCall():
            noun, suffix = _member(node, scope)
            found = _owner(node.source, scope).possessing(noun)
            return Term(f"{found.text} {suffix}") if suffix else found
        case tree.TuplePart():
            return term(node.source, scope).possessing(words(node.name))
        case tree.Range():
            return Term(
                f"the integers from {text(node.first, scope)} to {text(node.last, scope)}", plural=True
            )
        case tree.TupleLiteral():
            parts = [f"{words(name)} {text(part, scope)}" for name, part in node.parts]
            return Term(soft(f"the combination of {listed(parts, 'and')}"))
        case tree.MapLiteral():
            entries = [f"{text(at, scope)} to {text(value, scope)}" for at, value in node.entries]
            return Term(soft(f"the map of {listed(entries, 'and')}") if entries else "the empty map")
        case tree.TypeOperation() if node.name == "oclAsType":
            return Term(f"{text(node.source, scope)} (as {type_noun(node.referred)})")
        case tree.Let():
            inner, gloss = let_scope(node, scope)
            body = term(node.body, inner)
            return Term(f"({body.text}, {gloss})") if gloss else body
        case tree.If():
            condition = scope.statement(node.condition).plain
            return Term(f"({text(node.then, scope)} if {condition}, otherwise {text(node.otherwise, scope)})")
        case tree.Iterate():
            return _iterate(node, scope)
        case Iteration() if node.name == "any":
            return Term(soft(f"any one {filtered(node, scope).described(many=False)}"))
        case Call() if node.type != types.BOOLEAN or (node.family, node.name) in VALUES:
            return _call(node, scope)
        case Iteration() if node.type != types.BOOLEAN:
            return _iteration(node, scope).term
    return Term(f"(whether {scope.statement(node).plain})")


def _literal(node: tree.Literal) -> str:
    match node.value:
        case None:
            if node.type == types.UNLIMITED_NATURAL:
                return "unlimited"
            return "invalid" if node.type == types.INVALID else "undefined"
        case bool():
            return str(node.value).lower()
        case str() if node.type == types.ERROR:
            return f"the OCL expression {quoted(node.value)}"
        case str():
            return quoted(node.value) if node.value else "the empty text"
    return str(Decimal(node.value)) if isinstance(node.value, int) else repr(node.value).removesuffix(".0")


def _owner(node: Expression, scope: Scope) -> Term:
    """The term for an object whose member is named next, which makes a cast plain enough."""
    while isinstance(node, tree.TypeOperation) and node.name == "oclAsType":
        node = node.source
    return term(node, scope)


def _member(node: Navigation | OperationCall, scope: Scope) -> tuple[str, str]:
    """The noun for a property or an operation, and the words for its qualifiers or arguments."""
    if isinstance(node, Navigation):
        noun, given = property_noun(node.property), node.qualifiers
    else:
        noun, given = words(node.operation.name).removeprefix("get ").removeprefix("all "), node.arguments
        noun = singular(noun) if isinstance(node.type, CollectionType) else noun
        noun = f"“{noun}” result" if given else noun
    suffix = f"for {listed([text(value, scope) for value in given], 'and')}" if given else ""
    return spaced("previous" * node.at_pre, noun), soft(suffix) if len(given) > 1 else suffix


def let_scope(node: tree.Let, scope: Scope) -> tuple[Scope, str]:
    """The scope of a `let`'s body, and a gloss for its variable unless its value is said in its place."""
    name = node.variable.name
    meaning = (
        group(node.value, scope) if isinstance(node.value.type, CollectionType) else term(node.value, scope)
    )
    said = meaning.term.text if isinstance(meaning, Group) else meaning.text
    uses = sum(isinstance(part, Variable) and part.name == name for part in tree.walk(node.body))
    if uses <= 1 or len(said) <= 32:
        return scope.naming(name, meaning), ""
    label = quoted(words(name))
    named = (
        Group(meaning.noun, origin=f"in {label}", whole=label) if isinstance(meaning, Group) else Term(label)
    )
    return scope.naming(name, named), f"where {label} stands for {said}"


def _iterate(node: tree.Iterate, scope: Scope) -> Term:
    source, inner, labels = group(node.source, scope), scope, []
    for variable in node.variables:
        inner, _, label = inner.introduce(variable, source.noun, labelled=True)
        labels.append(label)
    total = quoted(words(node.accumulator.name))
    inner = inner.naming(node.accumulator.name, Term(total))
    start, step = text(node.initial, scope), term(node.body, inner).text
    each = f"for each {listed(labels, 'and')} among {source.term.text} in turn"
    return Term(f"the final value of {total} (which starts as {start} and, {each}, becomes {step})")


def _call(node: Call, scope: Scope) -> Term:
    if node.family == "Number" and node.name in ARITHMETIC and node.arguments:
        left, right = term(node.source, scope), term(node.arguments[0], scope)
        chained = left.operator == node.name or {left.operator, node.name} == {"+", "-"}
        # In "the sum of the prices times 2", what is doubled would be unclear.
        runs_on = isinstance(node.source, Call) and node.source.name in (
            "sum",
            "max",
            "min",
            "abs",
            "mod",
            "div",
            "sqrt",
        )
        first = left.text if chained else f"({left.text})" if runs_on else left.bracketed
        return Term(
            f"{first} {ARITHMETIC[node.name]} {right.bracketed}",
            operator=node.name,
        )
    if node.family == "Number" and node.name in ("+", "-"):
        source = text(node.source, scope)
        negative = f"-{source}" if isinstance(node.source, tree.Literal) else f"the negative of {source}"
        return Term(negative if node.name == "-" else source)
    if node.family == "Collection" and node.name == "size":
        counted = group(node.source, scope)
        return Term(f"the number of {counted.described(many=True)}{' (counting repeats)' * counted.repeats}")
    if node.family == "String" and node.name == "size":
        return (
            term(node.source, scope).possessing("length")
            if isinstance(node.source, Variable)
            else Term(f"the length of {text(node.source, scope)}")
        )
    if (
        node.family == "Collection"
        and node.name in ("first", "last")
        and not (found := group(node.source, scope)).whole
    ):
        return Term(f"the {node.name} {found.described(many=False)}")
    if node.name == "oclContainer":
        return term(node.source, scope).possessing("container")
    operands = [text(operand, scope) for operand in (node.source, *node.arguments)]
    template = VALUES.get((node.family, node.name))
    if template is None or template.count("{") != len(operands):
        return Term(f"the result of “{words(node.name)}” on {soft(listed(operands, 'with'))}")
    # A phrase that does not start with its own article would blend into what precedes it.
    return Term(template.format(*operands), operator="" if template.startswith("the ") else node.name)


def group(node: Expression, scope: Scope) -> Group:
    noun = type_noun(node.type.element) if isinstance(node.type, CollectionType) else "element"
    match node:
        case Variable() if isinstance(meaning := scope.names.get(node.name), Group):
            return meaning
        case Navigation() | OperationCall() if isinstance(node.type, CollectionType):
            noun, suffix = _member(node, scope)
            return Group(noun, _owner(node.source, scope), which=(suffix, suffix))
        case tree.AllInstances():
            return Group(noun, adjective="previously existing" * node.at_pre)
        case tree.CollectionLiteral():
            items = [text(item, scope) for item in node.items]
            said = listed(items, "and")
            whole = (
                f"the {words(str(getattr(node.type, 'kind', '')))} {{{', '.join(items)}}}"
                if items
                else "the empty collection"
            )
            return Group(noun, origin=f"among {soft(said)}" if len(items) > 1 else f"in {whole}", whole=whole)
        case tree.TypeOperation() if node.name != "oclAsType":
            exact = " and of no subclass" * (node.name == "selectByType")
            return Group(noun, origin=f"among {group(node.source, scope).term.text}{exact}")
        case Iteration() if node.name != "any":
            return _iteration(node, scope)
        case Call() if (alone := single(node)) is not None:
            found = term(alone, scope)
            return (
                Group(found.noun, found.owner, whole=found.text)
                if found.owner
                else Group(noun, origin=f"in {found.bracketed} alone", whole=found.bracketed)
            )
        case Call(name="excluding", source=tree.AllInstances(), arguments=(Variable(name="self"),)):
            return Group(noun, adjective="other")
        case Call() if node.name in (*_CONVERSIONS, "oclAsSet") or node.implicit:
            found_group = group(node.source, scope)
            if node.name in ("asSet", "asOrderedSet") and found_group.repeats:
                return replace(
                    found_group, adjective=spaced("distinct", found_group.adjective), repeats=False, whole=""
                )
            return replace(found_group, noun=noun) if found_group.noun == "collection" else found_group
    value = _value(node, scope)
    return Group(noun, origin=f"in {value.bracketed}", whole=value.bracketed)


def filtered(node: Iteration, scope: Scope, *, negated: bool = False) -> Group:
    """The elements of an iterator's source for which its body is true, or false if `negated`."""
    source = group(node.source, scope)
    if isinstance(node.body, tree.Literal) and node.body.value is (not negated):
        return source
    if source.label:
        source = Group(source.noun, origin=f"among {source.term.text}")
    inner, element, label = scope.introduce(node.variables[0], source.noun)
    body = Call(types.BOOLEAN, "Boolean", "not", node.body) if negated else node.body
    statement = inner.statement(body)
    one, many = (relative_clause(statement, element.text, many=flag) for flag in (False, True))
    if source.which[0]:
        one, many = soft(f"{source.which[0]} and {one}"), soft(f"{source.which[1]} and {many}")
    return replace(source, which=(one, many), label=label * (element.text in one), whole="")


def element_path(node: Iteration, scope: Scope, source: Group) -> tuple[str | None, str]:
    """The noun for an iterator's body if it is a property of the element, and else the body in full."""
    inner, element, label = scope.introduce(node.variables[0], source.noun)
    body = term(node.body, inner)
    path = body.path_from(element.text)
    if path is not None:
        return " ".join(path), ""
    return None, f"({body.text}) for each {spaced(source.noun, label)}"


def _iteration(node: Iteration, scope: Scope) -> Group:
    if node.name in ("select", "reject"):
        return filtered(node, scope, negated=node.name == "reject")
    source = group(node.source, scope)
    path, body = element_path(node, scope, source)
    noun = type_noun(element_type(node.type))
    if node.name == "sortedBy":
        order = f"in ascending order of {body or path}" if body or path else "in ascending order"
        return Group(
            source.noun, origin=f"among {source.term.text}, {order},", whole=f"{source.term.text} ({order})"
        )
    if node.name == "closure":
        step = f"“{path}”" if path else body or "itself"
        start, times = source.term, "zero"
        if (source.owner and not source.which[0] and path == source.term.noun) or (
            source.owner and source.whole and path == source.noun
        ):
            start, times = source.owner, "one"
        return Group(noun, origin=f"reached from {start.bracketed} by following {step} {times} or more times")
    if path == "":
        return source
    if path is None or node.name == "collectNested":
        values = f"{body} among {source.term.text}" if body else f"the {path} of each of {source.term.text}"
        return Group("value", origin=f"of {soft(values)}", repeats=True)
    return _collected(node, scope, source)


def _collected(node: Iteration, scope: Scope, source: Group) -> Group:
    """A property of each element: "the beds of the ward's rooms"."""
    steps = []
    step = node.body
    while isinstance(step, Navigation | OperationCall | tree.TypeOperation | tree.TuplePart | Call):
        steps.append(step)
        step = step.source
    for step in reversed(steps):
        if isinstance(step, tree.TypeOperation):
            continue
        noun = _member(step, scope)[0] if isinstance(step, Navigation | OperationCall) else words(step.name)
        back = scope.model.opposite(step.property) if isinstance(step, Navigation) else None
        repeats = source.repeats or back is None or back.many
        holders = source.term if isinstance(step.type, CollectionType) else None
        source = Group(noun, origin=f"of {source.term.text}", holders=holders, repeats=repeats)
    return source
