"""A class model as PathOCL has read it, for `inspect`."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Class, Property
from pathocl_emf.ocl.documents import parse_document
from pathocl_emf.ocl.lexer import Vocabulary, tokenize
from pathocl_emf.ocl.tree import Dialect

# Numbers of classes: around the chosen ones, and on a page with none chosen.
_READABLE = 25
_DRAWN_ON_A_PAGE = 60


def constraint_count(model: ClassModel) -> int:
    """How many OCL clauses the file itself has."""
    vocabulary = Vocabulary(Dialect.USE if model.format == "use" else Dialect.ECLIPSE)
    clauses = (
        c for text in model.documents for c in parse_document(tokenize(text.text, vocabulary, suite=True))
    )
    return sum(not each.linked for each in model.constraints) + sum(bool(clause.kind) for clause in clauses)


def model_row(model: ClassModel) -> dict[str, object]:
    """The fields of `--format jsonl`."""
    return {
        "path": model.path,
        "classes": model.class_count,
        "constraints": constraint_count(model),
        "warnings": list(model.warnings),
        "name": model.name,
        "format": model.format,
        "enums": sum(not enum.linked for enum in model.enums.values()),
        "associations": _association_count(model),
        "stubs": [each.name for each in model.classes.values() if each.stub],
        "linked_files": list(model.files[1:]),
    }


def summary(model: ClassModel) -> str:
    counts = [
        (model.class_count, "class", "classes"),
        (sum(not enum.linked for enum in model.enums.values()), "enumeration", "enumerations"),
        (_association_count(model), "association", "associations"),
        (constraint_count(model), "constraint", "constraints"),
    ]
    rare = [
        (len(model.declared_classes) - model.class_count, "other classifier", "other classifiers"),
        (len(model.files[1:]), "linked file", "linked files"),
        (sum(each.stub for each in model.classes.values()), "stub", "stubs"),
    ]
    shown = counts + [each for each in rare if each[0]]
    return ", ".join(f"{number:,} {one if number == 1 else many}" for number, one, many in shown)


def outline(model: ClassModel, chosen: Sequence[str] = ()) -> Iterator[str]:
    """The lines that list the chosen classes, or all that the file declares, with their members."""
    for each in [model.classes[name] for name in chosen] or model.declared_classes:
        yield ""
        yield heading(each)
        yield from (f"  {line}" for line in members(model, each))
    for enum in () if chosen else model.enums.values():
        if not enum.linked:
            yield ""
            yield f"enum {enum.name} {{{', '.join(enum.literals)}}}"


def heading(owner: Class) -> str:
    word = "stub" if owner.stub else owner.keyword or ("abstract class" if owner.abstract else "class")
    return f"{word} {owner.name}" + (f" < {', '.join(owner.supertypes)}" if owner.supertypes else "")


def members(model: ClassModel, owner: Class) -> Iterator[str]:
    yield from (_property(model, member) for member in owner.properties if not member.hidden)
    yield from (operation.signature for operation in owner.operations)
    for each in model.constraints:
        if each.context == owner.name:
            label = " ".join(filter(None, (each.kind, each.member.name if each.member else None, each.name)))
            yield f"{label}: {each.expression.text.strip()}".replace("\n", "\n      ")


def _property(model: ClassModel, member: Property) -> str:
    keys = ", ".join(f"{key.name} : {key.type}" for key in member.qualifiers)
    back = model.opposite(member)
    notes = [
        "contains" if member.containment else "",
        f"opposite {back.name}" if back and not back.hidden else "",
        "derived" if member.derived else "",
    ]
    text = f"{member.name}{f'[{keys}]' if keys else ''} : {member.type} [{member.multiplicity}]"
    return f"{text}  {', '.join(filter(None, notes))}".rstrip()


def _association_count(model: ClassModel) -> int:
    properties = (
        member for each in model.declared_classes for member in each.properties if not member.hidden
    )
    return len({member.association for member in properties} - {None})


def classes_to_draw(model: ClassModel, chosen: Sequence[str], limit: int | None = None) -> list[str] | None:
    """None for all. A large model gives the chosen classes and their neighbours, or its best connected."""
    if len(model.declared_classes) <= (_READABLE if chosen else limit or len(model.classes)):
        return None
    neighbours = {
        name: [*each.supertypes, *(p.target for p in each.properties if p.target and not p.hidden)]
        for name, each in model.classes.items()
    }
    if chosen:
        outgoing = (other for name in chosen for other in neighbours[name])
        incoming = (name for name, others in neighbours.items() if set(others) & set(chosen))
        return list(dict.fromkeys((*chosen, *outgoing, *incoming)))[: max(_READABLE, len(chosen))]
    degrees = Counter(end for name, others in neighbours.items() for o in set(others) for end in (name, o))
    return sorted((each.name for each in model.declared_classes), key=lambda name: -degrees[name])[:limit]


def model_page(models: Sequence[tuple[ClassModel, Sequence[str]]]) -> str:
    """An HTML page with each model's diagram and classes. The classes paired with a model are highlighted."""
    from pathocl_emf.reports.diagrams import class_diagram
    from pathocl_emf.reports.page import render_page

    sections = []
    for model, chosen in models:
        drawn = classes_to_draw(model, chosen, _DRAWN_ON_A_PAGE)
        sections.append(
            {
                "model": model,
                "summary": summary(model),
                "diagram": class_diagram(model, drawn, chosen),
                "drawn": drawn,
                "chosen": chosen,
                "classes": [
                    (each, heading(each), list(members(model, each))) for each in model.declared_classes
                ],
            }
        )
    title = f"Class model {models[0][0].name}" if len(models) == 1 else "Class models"
    return render_page(title, "outline.html", sections=sections)
