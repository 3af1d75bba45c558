"""A drawing as PlantUML or Mermaid text. Boxes get neutral ids, so a user's text is only ever a label."""

import re
from collections.abc import Callable

from pathocl_emf.reports.diagrams.drawing import Drawing, Edge, one_line

_HEADS = {"association": "", "aggregation": "o", "composition": "*", "generalization": "<|"}
_FILL = "#FFE9A3"
# Anything else may be markup, as may a doubled sign or one that starts a line.
_PLANTUML_SPECIAL = re.compile(
    r"[^\w .,:'()=*/+\[\]-]|([_.=*/\[\]-])(?=\1)(?<!\d\.)|^[^\w/]|/(?=')|(?<=')/|^_"
)
_MERMAID_SPECIAL = re.compile(r"[^\w .,:'()=/+\[\]-]|(?<![^\W_])_|_(?![^\W_])|^[+-]|:(?=:)")


def _line(edge: Edge, ids: dict[str, str], escaped: Callable[[str], str]) -> str:
    """An edge, which both notations write alike."""
    labels = [f"{escaped(end.role)} {end.multiplicity}".strip() for end in (edge.first, edge.second)]
    first, second = (f' "{label}"' if label else "" for label in labels)
    arrow = f"{_HEADS[edge.kind]}--{'>' * edge.one_way}"
    return f"{ids[edge.first.box]}{first} {arrow}{second} {ids[edge.second.box]}"


def _plantuml_text(text: str) -> str:
    def escape(found: re.Match[str]) -> str:
        # PlantUML fails on a character reference to either of these two.
        plain = {"\\": "\\\\", "$": "$"}.get(found[0])
        return plain or (f"&#{ord(found[0])};" if found[0].isascii() else found[0])

    return _PLANTUML_SPECIAL.sub(escape, one_line(text))


def plantuml(drawing: Drawing) -> str:
    ids = {box.key: f"n{number}" for number, box in enumerate(drawing.boxes, 1)}
    lines = [
        "@startuml",
        "hide empty members",
        "hide circle",
        "skinparam classAttributeIconSize 0",
        f"skinparam {drawing.kind}BackgroundColor White",
    ]
    for box in drawing.boxes:
        keyword = {"abstract": "abstract class", "enumeration": "enum"}.get(box.stereotype, drawing.kind)
        stereotype = f" <<{box.stereotype}>>" if box.stereotype else ""
        fill = f" {_FILL}" * box.highlighted
        lines.append(f'{keyword} "{_plantuml_text(box.title)}" as {ids[box.key]}{stereotype}{fill} {{')
        lines += [*(f"  {_plantuml_text(line)}" for line in box.lines), "}"]
    lines += [_line(edge, ids, _plantuml_text) for edge in drawing.edges]
    return "\n".join([*lines, *[f"caption {drawing.note}"] * bool(drawing.note), "@enduml", ""])


def _mermaid_text(text: str) -> str:
    return _MERMAID_SPECIAL.sub(
        lambda found: f"#{ord(found[0])};" if found[0].isascii() else found[0], one_line(text)
    )


def mermaid(drawing: Drawing) -> str:
    """Mermaid has no object diagram, so objects are drawn as classes."""
    ids = {box.key: f"n{number}" for number, box in enumerate(drawing.boxes, 1)}
    lines = []
    for box in drawing.boxes:
        # Mermaid itself puts the colon before an operation's result.
        members = [
            _mermaid_text(line.replace(") : ", ") ") if drawing.kind == "class" else line)
            for line in box.lines
        ]
        body = [f"<<{box.stereotype}>>"] * bool(box.stereotype) + members
        lines.append(f'class {ids[box.key]}["{_mermaid_text(box.title)}"]{" {" * bool(body)}')
        lines += [*(f"  {line}" for line in body), "}"] if body else []
    lines += [_line(edge, ids, _mermaid_text) for edge in drawing.edges]
    lines += [f"style {ids[box.key]} fill:{_FILL},stroke:#B7791F" for box in drawing.boxes if box.highlighted]
    lines += [f'note "{drawing.note}"'] * bool(drawing.note)
    return "".join(["classDiagram\n", *(f"  {line}\n" for line in lines)])
