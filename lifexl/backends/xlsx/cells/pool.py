"""The distinct cells of a sheet, without their addresses.

`<c r="B2" s="1"><v>0</v></c>` is the address B2 followed by the *body* ` s="1"><v>0</v></c>`. A board of a million
cells has only a handful of bodies. So each body is parsed once and numbered, and a cell is stored as the number of
its body. Number 0 stands for a cell that is not in the file.
"""

import datetime as dt
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifexl.backends.xlsx.markup import Node, escape, escape_text, parse, tag_end, unescape_text, with_attributes
from lifexl.backends.xlsx.package import Damaged
from lifexl.sheet.area import Area
from lifexl.sheet.values import CellError, Codes, Constant, Formula, Value, constant, formula_or_boolean, is_same

_BATCH = 20_000
_MANY = 100  # From this many new bodies at once, a regular expression is quicker than the parser.
# Matches a body with a value and perhaps a style, a type and a formula, none of which needs unescaping.
_SIMPLE = rb'(?: s="(\d{1,9})")?(?: t="(\w+)")?>(?:<f>([ -%\'-;=?-~]+)</f>)?<v>([ -%\'-;=?-~]*)</v></c>'


class FormulaTag(NamedTuple):
    """A cell's `f` element: `kind` is normal, shared, array or dataTable."""

    kind: str
    group: str | None
    ref: Area | None


_NORMAL = FormulaTag("normal", None, None)


def rich_text(node: Node) -> str:
    """Return the text of a shared or inline string, without its phonetic hints."""
    return unescape_text("".join(run.text for run in node.all("t") + node.all("r", "t")))


class _Batch(NamedTuple):
    """Bodies that were added together, from number `first` on. An array takes less time and memory than a list."""

    first: int
    bodies: NDArray[np.bytes_]


class CellXmlPool:
    """`values`, `styles` and `formulas` say what each body holds, by its number."""

    def __init__(self, prefix: str, shared_string: Callable[[int], str]) -> None:
        self.prefix = prefix
        self.shared_string = shared_string
        self._numbers: dict[bytes, int] = {}
        self._xml: list[bytes | _Batch] = [b""]
        self.values: list[Value] = [None]
        self.styles: list[int] = [0]
        self.formulas: dict[int, FormulaTag] = {}

    def __len__(self) -> int:
        return len(self._xml)

    def xml(self, number: int) -> bytes:
        """Return the body that has this number."""
        entry = self._xml[number]
        return bytes(entry.bodies[number - entry.first]) if isinstance(entry, _Batch) else entry

    def numbers(self, texts: Sequence[bytes]) -> list[int]:
        """Return the number of each body, and add those that are new. Raise Damaged if one is not a whole cell's."""
        new = [text for text in dict.fromkeys(texts) if text not in self._numbers]
        if len(new) > _MANY and not self.prefix:
            new = self._add_simple(new)
        opening = f'<{self.prefix}c r=""'.encode()
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            xml = b"<row>%b%b</row>" % (opening, opening.join(batch))
            cells = parse(xml).children
            at = len(b"<row>")
            if len(cells) != len(batch):
                raise Damaged("a cell is not well formed")
            for text, cell in zip(batch, cells, strict=True):
                following = at + len(opening) + len(text)
                if cell.start != at or xml[cell.end : following].strip():
                    raise Damaged("a cell is not well formed")
                self._add_parsed(text, cell)
                at = following
        return [self._numbers[text] for text in texts]

    def extend(self, bodies: NDArray[np.bytes_], values: Sequence[Value], style: int) -> Codes:
        """Add bodies that the caller has parsed, and return their numbers. A body may so get a second number."""
        first = len(self)
        self._xml += [_Batch(first, bodies)] * len(bodies)
        self.values += values
        self.styles += [style] * len(bodies)
        return np.arange(first, len(self))

    def _add_simple(self, texts: list[bytes]) -> list[bytes]:
        """Add the bodies that need no parser, and return the others."""
        rest = []
        for text, simple in zip(texts, map(re.compile(_SIMPLE).fullmatch, texts), strict=True):
            if simple is None:
                rest.append(text)
                continue
            style, kind, formula, stored = simple.groups(b"")
            value = self._constant(kind.decode() or "n", stored.decode())
            if formula:
                self._add(text, int(style or 0), formula_or_boolean(formula.decode(), value), _NORMAL)
            else:
                self._add(text, int(style or 0), value)
        return rest

    def _add_parsed(self, text: bytes, cell: Node) -> None:
        children = {child.tag: child for child in cell.children}
        stored: Constant = None
        if "is" in children:
            stored = rich_text(children["is"])
        elif "v" in children:
            stored = self._constant(cell.attrs.get("t", "n"), children["v"].text)
        if "f" not in children:
            self._add(text, cell.number("s"), stored)
            return
        attrs = children["f"].attrs
        tag = FormulaTag(attrs.get("t", "normal"), attrs.get("si"), Area.parse(attrs.get("ref", "")))
        make = formula_or_boolean if tag.kind == "normal" else Formula
        self._add(text, cell.number("s"), make(children["f"].text, stored), tag)

    def _add(self, text: bytes, style: int, value: Value, formula: FormulaTag | None = None) -> None:
        if formula:
            self.formulas[len(self)] = formula
        self._numbers[text] = len(self)
        self._xml.append(text)
        self.values.append(value)
        self.styles.append(style)

    def _constant(self, kind: str, text: str) -> Constant:
        if kind in ("str", "inlineStr"):
            return unescape_text(text)
        text = text.strip()
        if not text:
            return None
        with suppress(ValueError, KeyError):
            if kind == "n":
                return int(text) if text.removeprefix("-").isdigit() else float(text)
            if kind == "s":
                return self.shared_string(int(text))
            if kind == "b":
                return {"1": True, "true": True, "0": False, "false": False}[text.lower()]
            if kind == "d":
                return constant((dt.datetime if "-" in text else dt.time).fromisoformat(text))
        return CellError(text)

    def blank(self, style: int) -> bytes:
        """Return the body of an empty cell in this style."""
        return b' s="%d"/>' % style if style else b"/>"

    def restyled(self, number: int, style: int) -> bytes:
        """Return body `number` in another style."""
        cell = b"<c" + self.xml(number)
        end = tag_end(cell, 0)
        return (b' s="%d"' % style if style else b"") + with_attributes(cell[:end], {"s": None})[2:] + cell[end:]

    def holds(self, number: int, value: Value) -> bool:
        """Return whether body `number` already has `value` in it, however its XML spells that."""
        held = self.values[number]
        if isinstance(held, Formula) and isinstance(value, Formula):
            tag = FormulaTag("array", None, value.fills) if value.fills else _NORMAL
            return (held.text, self.formulas[number]) == (value.text, tag) and is_same(held.result, value.result)
        if isinstance(value, str) and value != value.strip():
            return False  # Excel drops spaces at the ends unless the XML says to keep them, so they are written afresh.
        return not isinstance(held, Formula) and not isinstance(value, Formula) and is_same(held, value)

    def holding(self, number: int, value: Value) -> bytes:
        """Return body `number` with `value` in it. Its style and any extensions stay."""
        name = f"{self.prefix}c".encode()
        xml = b"<%b%b" % (name, self.xml(number))
        cell = parse(xml)
        kind, content = self._content(value)
        content += b"".join(xml[child.start : child.end] for child in cell.all("extLst"))
        tag = with_attributes(xml[: cell.inner], {"t": kind, "cm": None, "vm": None})
        attributes = tag[len(name) + 1 :].rstrip(b"/> \t\r\n")
        return b"%b>%b</%b>" % (attributes, content, name) if content else attributes + b"/>"

    def _content(self, value: Value) -> tuple[str | None, bytes]:
        """Return the `t` attribute and the inner XML of a cell that holds `value`."""
        p = self.prefix
        if isinstance(value, str):
            text = f'<{p}t xml:space="preserve">{escape_text(value)}</{p}t>'
            return "inlineStr", f"<{p}is>{text}</{p}is>".encode()
        formula = ""
        if isinstance(value, Formula):
            array = f' t="array" ref="{value.fills}"' if value.fills else ""
            formula, value = f"<{p}f{array}>{escape(value.text)}</{p}f>", value.result
        if value is None:
            return None, formula.encode()
        if isinstance(value, bool):
            kind, text = "b", str(int(value))
        elif isinstance(value, CellError):
            kind, text = "e", escape(value.text)
        else:
            kind, text = ("str", escape_text(value)) if isinstance(value, str) else ("", repr(value))
        return kind or None, f"{formula}<{p}v>{text}</{p}v>".encode()
