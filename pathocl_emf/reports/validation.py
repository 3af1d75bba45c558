"""The outcome of validating an instance, as text, as JSON and as a page."""

from collections.abc import Iterator
from textwrap import fill, indent

from pathocl_emf.analysis.validation.invariants import TRACED, Finding, Result, Validation
from pathocl_emf.model.state import Object, State
from pathocl_emf.ocl.reading import read_back

_PAGE_VIOLATORS = 200
_PAGE_DIAGRAMS = 20


def _label(result: Result) -> str:
    context = result.constraint.context if result.constraint else result.clause and result.clause.context
    return f"{context}::{result.name}" if context else result.name


def _place(state: State, found: Object) -> str | None:
    return "{}:{}".format(*state.origins[found]) if found in state.origins else None


def _identified(state: State, found: Object) -> str:
    """An object with what helps to find it: its name or identifier in the model's terms, and its line."""
    keys = [m.name for m in state.model.properties(found.class_name).values() if m.identifier]
    known = next(
        (value for key in ("name", *keys, "title", "id") if isinstance(value := found.values.get(key), str)),
        "",
    )
    known = f" {known[:60]!r}" if known and known != found.name else ""
    return f"{found.name} : {found.class_name}{known}" + (
        f" ({place})" if (place := _place(state, found)) else ""
    )


def _status(result: Result) -> str:
    return "error" if result.holds is None else "ok" if result.holds else "FAILED"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def summary(validation: Validation) -> str:
    invariants = [result.holds for result in validation.results if result.kind == "invariant"]
    breaches = sum(len(result.findings) for result in validation.results if result.kind == "structure")
    parts = [
        f"{invariants.count(True)} of {_count(len(invariants), 'invariant')} satisfied"
        if invariants
        else "no invariants"
    ]
    parts += [f"{invariants.count(None)} could not be evaluated"] if None in invariants else []
    parts.append(
        f"{_count(breaches, 'violation')} of multiplicities or containment"
        if breaches
        else "multiplicities hold"
    )
    return f"{_count(len(validation.state.objects), 'object')}: {'; '.join(parts)}."


def _remark(finding: Finding) -> str:
    """The message, and the invariant's value if that is not simply false."""
    undefined = f"the result is {finding.value}" * (finding.value != "false")
    return "; ".join(part for part in (finding.message, undefined) if part)


def validation_text(validation: Validation) -> Iterator[str]:
    for result in validation.results:
        count = f" ({_count(len(result.findings), 'object')})" if result.findings else ""
        yield f"{_status(result):<7}{_label(result)}{count}"
        if result.error:
            yield indent(result.error, " " * 7)
        elif result.constraint and not result.holds:
            yield indent(fill(read_back(result.constraint, validation.state.model), 100), " " * 7)
        for finding in result.findings:
            remark = _remark(finding)
            yield f"       - {_identified(validation.state, finding.subject)}{': ' * bool(remark)}{remark}"
            for line in finding.trace:
                yield f"           {'  ' * line.depth}{line.expression}  is  {line.value}"
    yield summary(validation)


def validation_rows(validation: Validation) -> Iterator[dict[str, object]]:
    for result in validation.results:
        row: dict[str, object] = {
            "name": result.name,
            "holds": result.holds,
            "violators": [finding.subject.name for finding in result.findings],
            "kind": result.kind,
            "context": result.constraint.context
            if result.constraint
            else result.clause and result.clause.context,
            "details": [
                {
                    "object": finding.subject.name,
                    "location": _place(validation.state, finding.subject),
                    "value": finding.value,
                    "message": finding.message,
                    "trace": [line._asdict() for line in finding.trace],
                }
                for finding in result.findings
            ],
        }
        yield row | {"error": result.error} if result.error else row


def validation_page(validation: Validation, instance: str) -> str:
    from pathocl_emf.reports.diagrams import object_diagram
    from pathocl_emf.reports.page import render_page

    state = validation.state
    failed = [result for result in validation.results if not result.holds]
    sections = [
        {
            "label": _label(result),
            "result": result,
            "reading": read_back(result.constraint, state.model) if result.constraint else None,
            "findings": [
                (_identified(state, f.subject), _remark(f), f.trace)
                for f in result.findings[:_PAGE_VIOLATORS]
            ],
            "diagram": object_diagram(state, [f.subject for f in result.findings[:TRACED]], near=True)
            if result.findings and number < _PAGE_DIAGRAMS
            else None,
        }
        for number, result in enumerate(failed)
    ]
    return render_page(
        f"Validation of {instance}",
        "validation.html",
        summary=summary(validation),
        passed=validation.passed,
        warnings=validation.warnings,
        overview=[(_label(result), result) for result in validation.results],
        sections=sections,
        diagram=None if failed else object_diagram(state),
    )
