"""The parts of a package as XML, with their relationships and content types."""

import posixpath
from itertools import count
from typing import NamedTuple

from lifexl.backends.xlsx.markup import Markup, escape, from_utf8, to_utf8
from lifexl.backends.xlsx.package import Package

CONTENT_TYPES = "[Content_Types].xml"
_RELATIONSHIPS_TYPE = "application/vnd.openxmlformats-package.relationships+xml"
_NO_RELATIONSHIPS = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'


class Relationship(NamedTuple):
    id: str
    type: str
    target: str

    @property
    def kind(self) -> str:
        """Return the last word of the type, which is the same in Strict and Transitional files."""
        return self.type.rpartition("/")[2]


def _rels_name(source: str) -> str:
    folder, name = posixpath.split(source)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _resolved(source: str, target: str) -> str:
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(source), target)).lstrip("/")


class Parts:
    def __init__(self, package: Package) -> None:
        self.package = package
        self._open: dict[str, Markup] = {}

    def xml(self, name: str) -> Markup:
        if name not in self._open:
            self._open[name] = Markup(*to_utf8(self.package.read(name)))
        return self._open[name]

    def relationships(self, source: str, kind: str | None = None) -> list[Relationship]:
        """Those of the part `source`, or of the package itself if that is empty."""
        if _rels_name(source) not in self.package:
            return []
        found = []
        for node in self.xml(_rels_name(source)).root.all("Relationship"):
            target = _resolved(source, node.attrs.get("Target", "").replace("\\", "/"))
            found.append(Relationship(node.attrs.get("Id", ""), node.attrs.get("Type", ""), target))
        return [link for link in found if kind in (None, link.kind)]

    def related(self, source: str, kind: str) -> list[str]:
        return [link.target for link in self.relationships(source, kind) if link.target in self.package]

    def add(self, source: str, name_pattern: str, data: bytes, link_type: str, content_type: str) -> Relationship:
        """Add a part beside `source`. A number takes the place of `{}` in its name, if one is needed."""
        names = (name_pattern.format(n or "") for n in count())
        target = next(name for name in names if _resolved(source, name) not in self.package)
        name = _resolved(source, target)
        if _rels_name(source) not in self.package:
            self.package.write(_rels_name(source), [_NO_RELATIONSHIPS])
            if self.content_type(_rels_name(source)) != _RELATIONSHIPS_TYPE:
                self.set_content_type(_rels_name(source), _RELATIONSHIPS_TYPE)
        taken = {link.id for link in self.relationships(source)}
        link_id = next(f"rId{n}" for n in count(1) if f"rId{n}" not in taken)
        self.package.write(name, [data])
        links = self.xml(_rels_name(source))
        links.add(links.root, f'<Relationship Id="{link_id}" Type="{escape(link_type)}" Target="{target}"/>')
        self.set_content_type(name, content_type)
        return Relationship(link_id, link_type, name)

    def remove(self, source: str, link: Relationship) -> None:
        self.package.remove(link.target)
        links = self.xml(_rels_name(source))
        links.remove(node for node in links.root.children if node.attrs.get("Id") == link.id)
        self.set_content_type(link.target, None)

    def content_type(self, name: str) -> str | None:
        for node in self.xml(CONTENT_TYPES).root.all("Override"):
            if node.attrs.get("PartName", "").lower() == f"/{name}".lower():
                return node.attrs.get("ContentType")
        for node in self.xml(CONTENT_TYPES).root.all("Default"):
            if name.lower().endswith(f".{node.attrs.get('Extension', '').lower()}"):
                return node.attrs.get("ContentType")
        return None

    def set_content_type(self, name: str, content_type: str | None) -> None:
        types = self.xml(CONTENT_TYPES)
        overrides = types.root.all("Override")
        types.remove(node for node in overrides if node.attrs.get("PartName", "").lower() == f"/{name}".lower())
        if content_type:
            types.add(types.root, f'<Override PartName="/{escape(name)}" ContentType="{content_type}"/>')

    def flush(self) -> None:
        for name, markup in self._open.items():
            if markup.changed:
                self.package.write(name, [from_utf8(markup.data, markup.encoding)])
