"""Completion, hover and go to definition."""

import re
from collections.abc import Mapping
from pathlib import Path

from lsprotocol import types
from pygls.uris import from_fs_path

from pathocl_emf.errors import InputError
from pathocl_emf.lsp.analysis import Analysis, Cursor
from pathocl_emf.lsp.problems import as_stored
from pathocl_emf.lsp.text import Text
from pathocl_emf.model.elements import Class, Enumeration, Operation, Property
from pathocl_emf.ocl import scope, tree
from pathocl_emf.ocl.checker import Checked
from pathocl_emf.ocl.reading import read_back
from pathocl_emf.source import read_source

_KINDS = {
    "variable": types.CompletionItemKind.Variable,
    "property": types.CompletionItemKind.Property,
    "operation": types.CompletionItemKind.Method,
    "iterator": types.CompletionItemKind.Function,
    "class": types.CompletionItemKind.Class,
    "enum": types.CompletionItemKind.Enum,
    "literal": types.CompletionItemKind.EnumMember,
    "type": types.CompletionItemKind.Struct,
    "keyword": types.CompletionItemKind.Keyword,
}


def complete(analysis: Analysis, position: types.Position) -> list[types.CompletionItem]:
    if not (analysis.model and (cursor := analysis.cursor(position))):
        return []
    source, offset, embedded = cursor
    found = scope.completions(analysis.model, source.text, offset, analysis.dialect, embedded=embedded)
    return [
        types.CompletionItem(
            label=completion.label,
            kind=_KINDS[completion.kind],
            detail=completion.detail or None,
            documentation=completion.documentation or None,
            sort_text=f"{rank:05}",
            insert_text=as_stored(analysis, source, completion.label) if "'" in completion.label else None,
        )
        for rank, completion in enumerate(found)
    ]


def hover(analysis: Analysis, position: types.Position) -> types.Hover | None:
    """The type of what is at `position`, and its whole constraint in English."""
    if not (analysis.model and (cursor := analysis.cursor(position))):
        return None
    parts = []
    if meaning := _meaning(analysis, cursor):
        parts.append(f"```ocl\n{_signature(meaning, cursor)}\n```")
        if meaning.declaration and meaning.declaration.documentation:
            parts.append(_plain(meaning.declaration.documentation))
    if row := _row_at(analysis, cursor):
        parts += [_plain(read_back(constraint, analysis.model)) for constraint in row.constraints]
    if not parts:
        return None
    span = analysis.text.range(cursor.source, meaning.span) if meaning else None
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(parts)), span)


def define(
    analysis: Analysis, position: types.Position, open_texts: Mapping[Path, Text]
) -> types.Location | None:
    cursor = analysis.cursor(position)
    meaning = cursor and _meaning(analysis, cursor)
    if not (meaning and meaning.declaration and meaning.declaration.location):
        return None
    file, line, column = meaning.declaration.location
    path = Path(file).resolve()
    try:
        text = open_texts.get(path) or Text(path, read_source(path).text, analysis.text.encoding)
    except InputError:
        return None
    place = text.position(line, column)
    return types.Location(from_fs_path(str(path)) or path.as_uri(), types.Range(place, place))


def _meaning(analysis: Analysis, cursor: Cursor) -> scope.Meaning | None:
    assert analysis.model is not None
    return scope.meaning(
        analysis.model, cursor.source.text, cursor.offset, analysis.dialect, embedded=cursor.embedded
    )


def _row_at(analysis: Analysis, cursor: Cursor) -> Checked | None:
    rows = (row for row in analysis.rows if row.source.anchors == cursor.source.anchors)
    return next((row for row in rows if row.span.start <= cursor.offset <= row.span.end), None)


def _signature(meaning: scope.Meaning, cursor: Cursor) -> str:
    match meaning.declaration:
        case Property() as found:
            whole = "" if meaning.type == found.type else f"\n-- here: {meaning.type}"
            return f"{found.owner}::{found.name} : {found.type} [{found.multiplicity}]{whole}"
        case Operation() as found:
            return f"{found.owner}::{found.signature}"
        case Class() as found:
            return f"class {found.name}" + (f" < {', '.join(found.supertypes)}" if found.supertypes else "")
        case Enumeration() as found:
            return f"enum {found.name} {{ {', '.join(found.literals)} }}"
    written = cursor.source.text[meaning.span.start : meaning.span.end]
    named = isinstance(meaning.expression, tree.Variable) or written.isidentifier()
    return f"{written} : {meaning.type}" if named else str(meaning.type)


def _plain(text: str) -> str:
    """Users' text with nothing that Markdown would act on."""
    return re.sub(r"[\\`*_\[\]<>#|&]", r"\\\g<0>", text)
