"""Reads EMF's `.xmi` instances, with the files beside them that they refer to."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast
from urllib.parse import unquote

from pathocl_emf.errors import InputError
from pathocl_emf.formats.instances.faults import Fault
from pathocl_emf.formats.instances.xmi_resource import NIL, Decoded, Mirror, Resource
from pathocl_emf.formats.instances.xmi_values import default_of, parser, text_of
from pathocl_emf.formats.xml_document import XmlDocument, local_name, read_xml
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Property
from pathocl_emf.model.state import Object, State, Stored, is_plain
from pathocl_emf.model.types import CollectionType

_STEP = re.compile(r"/(?:@([^/.\[]+)(?:\.(\d{1,9})|\[(.*?)\])?|([^/@][^/]*))(?=/|$)")
_KEY = re.compile(r"(\w+)='([^']*)'")
_ROOT = re.compile(r"/(\d{0,9})(?=/|$)")
# In `ecore:EClass other.ecore#//A`, the first word only announces the type of what the second names.
_ANNOUNCED_TYPE = re.compile(r"[\w.-]+:[\w.-]+")


@dataclass(eq=False)
class _File:
    path: Path
    document: XmlDocument
    roots: list[Object] = field(default_factory=list)
    by_id: dict[str, Object] = field(default_factory=dict)


def read_xmi(model: ClassModel, path: Path, data: bytes) -> State:
    reader = _Reader(model)
    reader.open(path, data)
    reader.link()
    return reader.state


class _Reader:
    def __init__(self, model: ClassModel) -> None:
        self.state = State(model)
        self._model = model
        self._mirror = Mirror(model)
        self._files: dict[Path, _File] = {}
        self._parsers: dict[int, Callable[[str], Stored]] = {}
        self._defaults: dict[str, dict[str, Stored]] = {}
        self._parts: dict[tuple[Object, str], list[Object]] = {}
        self._keyed: dict[tuple[object, ...], dict[tuple[str, ...], Object]] = {}
        self._pending: list[tuple[_File, Decoded, Object, Property, list[Object | str]]] = []

    def open(self, path: Path, data: bytes | None = None) -> _File:
        if (known := self._files.get(path.resolve())) is not None:
            return known
        document = read_xml(path, data)
        if local_name(document.root) == "EPackage" and "EPackage" not in self._model.classes:
            raise InputError(path, "is a class model, not an instance of one", 1)
        file = self._files[path.resolve()] = _File(path, document)
        resource = Resource(self._mirror, document)
        resource.decode()
        # Stated ids are taken first, so that no invented name can be one of them.
        objects = {d.handle: self._create(file, d) for d in resource.objects if d.xmi_id is not None}
        objects |= {d.handle: self._create(file, d) for d in resource.objects if d.xmi_id is None}
        file.roots = [objects[handle] for handle in resource.roots]
        for decoded in resource.objects:
            try:
                self._fill(file, decoded, objects)
            except Fault as fault:
                raise document.error(decoded.element, str(fault)) from None
        return file

    def _create(self, file: _File, decoded: Decoded) -> Object:
        name, key = decoded.xmi_id, decoded.class_name
        if name in file.by_id:
            raise file.document.error(decoded.element, f"the xmi:id '{name}' is used twice")
        created = self.state.create(key, name if name and name not in self.state.objects else None)
        if name is not None:
            file.by_id[name] = created
        if key not in self._defaults:
            defaults = {name: default_of(self._model, m) for name, m in self._model.properties(key).items()}
            self._defaults[key] = {name: value for name, value in defaults.items() if value is not None}
        created.values.update(self._defaults[key])
        self.state.origins[created] = file.document.source.path, cast("int", decoded.element.sourceline)
        return created

    def _fill(self, file: _File, decoded: Decoded, objects: dict[Any, Object]) -> None:
        owner = objects[decoded.handle]
        for member, nested, given in self._mirror.settings(decoded.handle):
            if nested:
                parts = self._parts[owner, member.name] = [objects[handle] for handle in given]
                self._pending.append((file, decoded, owner, member, list(parts)))
            elif member.target is not None:
                self._pending.append((file, decoded, owner, member, [text for text in given if text != NIL]))
            else:
                if (parse := self._parsers.get(id(member))) is None:
                    parse = self._parsers[id(member)] = parser(self._model, member)
                if member.many:
                    owner.values[member.name] = [None if text == NIL else parse(text) for text in given]
                else:
                    owner.values[member.name] = None if given == NIL else parse(given)
                    if member.identifier:
                        file.by_id.setdefault(given, owner)

    def link(self) -> None:
        """Make every link. Each end keeps the order that the file gives it; an end left out is filled in."""
        stated: dict[tuple[Object, str], tuple[Property, list[Object]]] = {}
        # Following a reference can open another file, which makes this list longer.
        for file, decoded, owner, member, given in self._pending:
            try:
                targets = [self._target(file, member, each) for each in given if not _announces(each, given)]
            except Fault as fault:
                raise file.document.error(decoded.element, str(fault)) from None
            stated.setdefault((owner, member.name), (member, []))[1].extend(targets)
        ends = {place: list(targets) for place, (_, targets) in stated.items()}
        known = {(owner, name, target) for (owner, name), targets in ends.items() for target in targets}
        for (owner, _), (member, targets) in stated.items():
            association = self._model.associations.get(member.association or "")
            for target in targets if member.opposite else ():
                if (target, member.opposite, owner) not in known:
                    ends.setdefault((target, member.opposite or ""), []).append(owner)
            if association is not None and not is_plain(association):
                raise InputError(
                    self.state.origins[owner][0],
                    f"XMI cannot describe the links of {association.name}, which are not mere pairs;"
                    " give the instance as .soil",
                    self.state.origins[owner][1],
                )
        for (owner, name), targets in ends.items():
            member = self._model.properties(owner.class_name, hidden=True)[name]
            held: list[Stored] = list(targets if _repeats(member) else dict.fromkeys(targets))
            if held:
                owner.values[name] = held if member.many or len(held) > 1 else held[0]

    def _target(self, file: _File, member: Property, given: Object | str) -> Object:
        found = given if isinstance(given, Object) else self._resolve(file, member, given)
        wanted = self._model.classes[member.target or ""]
        if not (wanted.stub or self._model.is_subclass(found.class_name, wanted.name)):
            raise Fault(
                f"'{member.name}' holds objects of {wanted.name}, but is given one of {found.class_name}"
            )
        return found

    def _resolve(self, file: _File, member: Property, link: str) -> Object:
        address, _, fragment = link.rpartition("#")
        if address:
            path = file.path.parent / unquote(address).removeprefix("file:")
            local = (
                not re.match(r"(?!file:)\w\w+:|//", address) and path.suffix != ".ecore" and _is_file(path)
            )
            if not local:
                return self._outsider(member, link)
            file = self.open(path)
        found = file.by_id.get(fragment) or file.by_id.get(unquote(fragment)) or self._follow(file, fragment)
        if found is None:
            raise Fault(f"'{member.name}' refers to '{link}', but there is no such object")
        return found

    def _outsider(self, member: Property, link: str) -> Object:
        """An object without values, for an element of another model such as one of Ecore's own types."""
        target = self._model.classes[member.target or ""]
        if not (
            target.stub or (target.linked and target.simple_name.startswith("E") and "ecore" in link.lower())
        ):
            raise Fault(f"'{member.name}' refers to '{link}', which is not in a file on this machine")
        return self.state.objects.get(link) or self.state.create(target.name, link)

    def _follow(self, file: _File, fragment: str) -> Object | None:
        """The object at a path such as `//@books.2` or `/1/@books[isbn='1']`."""
        root = _ROOT.match(fragment)
        if root is None or int(root[1] or 0) >= len(file.roots):
            return None
        found: Object | None = file.roots[int(root[1] or 0)]
        position = root.end()
        while found is not None and position < len(fragment):
            if (step := _STEP.match(fragment, position)) is None:
                return None
            found, position = self._step(found, *step.groups()), step.end()
        return found

    def _step(
        self, whole: Object, role: str | None, index: str | None, keys: str | None, name: str | None
    ) -> Object | None:
        if role is not None and keys is None:
            parts = self._parts.get((whole, role), [])
            return parts[int(index or 0)] if int(index or 0) < len(parts) else None
        wanted = dict(_KEY.findall(keys)) if keys is not None else {"name": name or ""}
        if (index_of := self._keyed.get((whole, role, *wanted))) is None:
            index_of = self._keyed[whole, role, *wanted] = {}
            for each in [role] if role else self._model.properties(whole.class_name):
                for part in self._parts.get((whole, each), ()):
                    members = self._model.properties(part.class_name)
                    held = (
                        text_of(self._model, members[key], part.values.get(key))
                        for key in wanted
                        if key in members
                    )
                    index_of.setdefault(tuple(held), part)
        return index_of.get(tuple(map(unquote, wanted.values())))


def _announces(word: Object | str, words: list[Object | str]) -> bool:
    return (
        isinstance(word, str)
        and word is not words[-1]
        and bool(_ANNOUNCED_TYPE.fullmatch(word))
        and "#" in str(words[-1])
    )


def _repeats(member: Property) -> bool:
    return isinstance(member.type, CollectionType) and not member.type.kind.unique


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):
        return False
