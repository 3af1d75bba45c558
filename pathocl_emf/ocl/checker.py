"""Check OCL text against a class model. Bad OCL yields diagnostics, never an exception."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from dataclasses import replace as changed
from typing import NamedTuple

from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import ClauseKind, EmbeddedOcl, Operation, Property
from pathocl_emf.model.types import ERROR, Type
from pathocl_emf.ocl import syntax
from pathocl_emf.ocl.codes import Abandon, error
from pathocl_emf.ocl.diagnostics import Diagnostic
from pathocl_emf.ocl.documents import parse_document, parse_expression
from pathocl_emf.ocl.lexer import tokenize
from pathocl_emf.ocl.limits import MAX_CANDIDATE_CHARACTERS
from pathocl_emf.ocl.names import Names
from pathocl_emf.ocl.tree import Constraint, Dialect, Expression, Literal, Variable
from pathocl_emf.ocl.typer import clauses
from pathocl_emf.ocl.typer.expressions import RULES
from pathocl_emf.ocl.typer.state import Rules, Typer
from pathocl_emf.source import NO_SPAN, Source, Span
from use_bridge.categories import Category


@dataclass(frozen=True, slots=True)
class Checked:
    """The verdict on a candidate, or on one clause of a suite. Spans are offsets in `source`.

    `constraints` holds the clauses that are valid. The first error of `diagnostics` is the one USE would report.
    """

    source: Source
    span: Span
    constraints: tuple[Constraint, ...]
    diagnostics: tuple[Diagnostic, ...]
    kind: ClauseKind | None = None
    context: str | None = None
    name: str | None = None
    # A suite's clause is apart from its `context ...`, which it may share with others.
    header: Span | None = None
    # The model's own expression that was checked; `source` holds nothing but that expression.
    embedded: EmbeddedOcl | None = None

    @property
    def text(self) -> str:
        """The OCL that was checked, with its context unless it is embedded in the model."""
        text, header = self.source.text, self.header
        if header is None:
            return text[self.span.start : self.span.end]
        gap = text[header.end : min(self.span.start, header.end + 80)]
        gap = gap if gap.isspace() else "\n"
        return text[header.start : header.end] + gap + text[self.span.start : self.span.end]

    @property
    def error(self) -> Diagnostic | None:
        return next((d for d in self.diagnostics if d.severity == "error"), None)

    @property
    def valid(self) -> bool:
        return self.error is None

    @property
    def category(self) -> Category | None:
        first = self.error
        return first.category if first else None


class CheckedExpression(NamedTuple):
    """`expression` can be evaluated only if `valid`."""

    expression: Expression
    diagnostics: tuple[Diagnostic, ...]

    @property
    def valid(self) -> bool:
        return not _has_error(self.diagnostics)


def check_candidate(
    model: ClassModel, text: str | Source, dialect: Dialect, *, definitions: Sequence[Constraint] = ()
) -> Checked:
    """One verdict on a text, whatever it holds. `definitions` are `def` clauses that it may use."""
    source = Source(text) if isinstance(text, str) else text
    span = Span(0, len(source.text))
    if span.end > MAX_CANDIDATE_CHARACTERS:
        message = f"a candidate may have at most {MAX_CANDIDATE_CHARACTERS:,} characters"
        return Checked(source, span, (), (error("limit", message, NO_SPAN),))
    rows = DocumentChecker(_names(model, dialect, definitions), source).check(suite=False)
    if not rows:
        message = "there is no constraint here; write 'context Class inv: ...'"
        return Checked(source, span, (), (error("no-constraint", message, NO_SPAN),))
    first = rows[0]
    constraints, diagnostics = first.constraints, first.diagnostics
    if len(rows) > 1:
        # USE reports syntax first, then invariants, then conditions.
        ordered = sorted(
            rows, key=lambda row: (row.category is not Category.PARSING_ERROR, row.kind != "inv")
        )
        if ordered[0].category is Category.PARSING_ERROR:
            ordered = sorted(rows, key=lambda row: row.category is not Category.PARSING_ERROR)
        diagnostics = tuple(dict.fromkeys(d for row in ordered for d in row.diagnostics))
        constraints = tuple(constraint for row in rows for constraint in row.constraints)
    return Checked(source, span, constraints, diagnostics, first.kind, first.context, first.name)


def check_document(
    model: ClassModel, source: Source, dialect: Dialect, *, definitions: Sequence[Constraint] = ()
) -> list[Checked]:
    """A verdict on each clause of a suite. Every clause sees all of the suite's `def` clauses."""
    return DocumentChecker(_names(model, dialect, definitions), source).check(suite=True)


def check_embedded(model: ClassModel, dialect: Dialect, *, linked: bool = False) -> list[Checked]:
    """A verdict on each of the model's own constraints and definitions; with `linked`, of its linked models too."""
    names = Names.of(model, Dialect(dialect))
    rows = [_check_embedded(names, found) for found in model.constraints if linked or not found.linked]
    return rows + [row for source in model.documents for row in check_document(model, source, dialect)]


def check_expression(
    model: ClassModel,
    text: str,
    dialect: Dialect,
    *,
    variables: Mapping[str, Type] | None = None,
    definitions: Sequence[Constraint] = (),
) -> CheckedExpression:
    """Check an expression that has no context. Bare property names belong to `self`, if it is among `variables`."""
    t = Typer(_names(model, dialect, definitions), text, RULES)
    t.variables = dict(variables or {})
    t.sources = [Variable(t.variables["self"], "self")] if "self" in t.variables else []
    node, t.diagnostics = parse_expression(tokenize(text, t.names.vocabulary))
    checked: Expression = Literal(ERROR, None, Span(0, len(text)))
    try:
        checked = t.check(node) if node else checked
    except Abandon as stop:
        t.diagnostics.append(stop.diagnostic)
    return CheckedExpression(checked, tuple(t.diagnostics))


def _names(model: ClassModel, dialect: Dialect, definitions: Sequence[Constraint]) -> Names:
    members = [found.member for found in definitions if found.kind == "def" and found.member]
    return Names.of(model, Dialect(dialect)).including(members)


def _has_error(diagnostics: Sequence[Diagnostic]) -> bool:
    return any(diagnostic.severity == "error" for diagnostic in diagnostics)


def _check_embedded(names: Names, found: EmbeddedOcl) -> Checked:
    source = found.expression
    span = Span(0, len(source.text))
    body, diagnostics = _embedded_part(names, found, source, message=False)
    constraints: tuple[Constraint, ...] = ()
    message = None
    if found.message is not None:
        message, problems = _embedded_part(names, found, found.message, message=True)
        if first := next((d for d in problems if d.severity == "error"), None):
            place = found.message.locate(first.span.start)
            text = f"in the message of this constraint, at line {place.line}: {first.message}"
            diagnostics.append(changed(first, message=text, span=span, fixes=()))
    if body is not None and not _has_error(diagnostics):
        constraints = (
            Constraint(
                found.kind,
                found.context,
                body,
                names.dialect,
                found.name,
                found.member,
                message=message,
                span=span,
            ),
        )
    name = found.name or (found.member.name if found.member else None)
    return Checked(
        source, span, constraints, tuple(diagnostics), found.kind, found.context, name, embedded=found
    )


def _embedded_part(
    names: Names, found: EmbeddedOcl, source: Source, *, message: bool
) -> tuple[Expression | None, list[Diagnostic]]:
    t = Typer(names, source.text, RULES)
    node, t.diagnostics = parse_expression(tokenize(source.text, names.vocabulary))
    if node is None:
        return None, t.diagnostics
    about = clauses.Subject(found.context, found.member)
    clauses.enter(t, found.kind, about)
    try:
        return t.check(node) if message else clauses.body(t, found.kind, about, node), t.diagnostics
    except Abandon as stop:
        return None, [*t.diagnostics, stop.diagnostic]


class DocumentChecker:
    """Checks the clauses of one text. `rules` can be replaced to watch the checking, as an editor does."""

    def __init__(self, names: Names, source: Source, rules: Rules = RULES) -> None:
        self.names = names
        self.source = source
        self.rules = rules
        self._taken: set[tuple[str, str | None, str]] = set()
        self._unnamed = {"inv": 0, "pre": 0, "post": 0}

    def check(self, *, suite: bool) -> list[Checked]:
        parsed = parse_document(tokenize(self.source.text, self.names.vocabulary, suite=suite))
        definitions = [clause for clause in parsed if clause.defined]
        if definitions:
            self._define(definitions)
        return [self._clause(clause) for clause in parsed]

    def _typer(self, clause: syntax.Clause) -> Typer:
        return Typer(
            self.names, self.source.text, self.rules, clause.context.package if clause.context else ()
        )

    def _define(self, definitions: list[syntax.Clause]) -> None:
        """Add what the `def` clauses define. Those without a written type get their body's, in order."""
        known = self.names
        members = dict(self._declared(definitions))
        self.names = known.including(list(members.values()))
        for clause, member in members.items():
            if clause.defined and clause.defined.result is None:
                for constraint in self._clause(clause).constraints:
                    members[clause] = constraint.member or member
                self.names = known.including(list(members.values()))
        self._taken.clear()

    def _declared(
        self, definitions: list[syntax.Clause]
    ) -> Iterator[tuple[syntax.Clause, Operation | Property]]:
        for clause in definitions:
            t = self._typer(clause)
            try:
                if clause.context and clause.context.type and (about := clauses.subject(t, clause.context)):
                    yield clause, clauses.defined(t, about.owner, clause)
            except Abandon:
                continue

    def _clause(self, clause: syntax.Clause) -> Checked:
        context, t = clause.context, self._typer(clause)
        stray = clause.kind is None and bool(clause.diagnostics)
        t.diagnostics = [*(context.diagnostics if context and not stray else ()), *clause.diagnostics]
        about = constraint = None
        try:
            if context and context.type and not stray:
                about = clauses.subject(t, context)
            if clause.kind is None and not t.diagnostics:
                self._no_clause(t, clause)
            elif about and clause.kind and clause.body:
                constraint = self._constraint(t, clause, clause.kind, about, clause.body)
        except Abandon as stop:
            t.diagnostics.append(stop.diagnostic)
        valid = constraint is not None and not _has_error(t.diagnostics)
        named = clause.name or (clause.defined.name if clause.defined else None)
        return Checked(
            self.source,
            clause.span,
            (constraint,) if constraint and valid else (),
            tuple(t.diagnostics),
            clause.kind,
            about.owner if about else context.type.path[-1].text if context and context.type else None,
            named.text if named else None,
            context.span if context and context.start != clause.start and not stray else None,
        )

    def _no_clause(self, t: Typer, clause: syntax.Clause) -> None:
        if clause.context and clause.context.member:
            t.fail("syntax", "expected 'pre' or 'post' after this context", clause.span)
        else:
            t.fail("no-constraint", "this context has no constraint; add 'inv: ...'", clause.span)

    def _constraint(
        self, t: Typer, clause: syntax.Clause, kind: ClauseKind, about: clauses.Subject, node: syntax.Node
    ) -> Constraint | None:
        if t.use and clause.diagnostics and kind not in self._unnamed:
            return None
        if not clauses.is_in_place(t, kind, about, (clause.keyword or clause).span):
            return None
        if clause.defined:
            about = about._replace(member=clauses.defined(t, about.owner, clause))
        clauses.enter(t, kind, about)
        body, member = clauses.body(t, kind, about, node), about.member
        if clause.defined and clause.defined.result is None and member:
            member = (
                changed(member, type=body.type)
                if isinstance(member, Property)
                else changed(member, result=body.type)
            )
        message = t.check(clause.message) if clause.message else None
        if not _has_error(t.diagnostics):
            self._claim_name(t, clause, kind, about)
        name = clause.name.text if clause.name else None
        return Constraint(
            kind,
            about.owner,
            body,
            self.names.dialect,
            name,
            member,
            about.variables,
            clause.existential,
            message,
            clause.span,
        )

    def _claim_name(self, t: Typer, clause: syntax.Clause, kind: str, about: clauses.Subject) -> None:
        """USE refuses a name that is taken, and numbers unnamed clauses. Eclipse only warns."""
        if kind not in self._unnamed or not (clause.name or t.use):
            return
        self._unnamed[kind] += clause.name is None
        name = clause.name.text if clause.name else f"{kind}{self._unnamed[kind]}"
        key = about.owner, about.member.name if about.member else None, name
        if key in self._taken:
            report = t.fail if t.use else t.warn
            report(
                "duplicate-name",
                f"{about.owner} already has a constraint called '{name}'",
                (clause.name or clause).span,
            )
        self._taken.add(key)
