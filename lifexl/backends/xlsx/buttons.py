"""Buttons in a worksheet's drawing. Each is a shape that runs a macro.

Form controls would look more like buttons, but LibreOffice loses them altogether when it saves a workbook.
"""

from collections.abc import Sequence
from itertools import count

from lifexl.backends.xlsx.markup import SHEET_ORDER, Markup, Node, escape, with_attributes
from lifexl.backends.xlsx.sheet_part import SheetPart
from lifexl.sheet.appearance import BUTTON_GAP, Button, is_button_name

_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.drawing+xml"
_TRANSITIONAL, _STRICT = "http://schemas.openxmlformats.org/drawingml/2006", "http://purl.oclc.org/ooxml/drawingml"
_EMU_PER_PIXEL = 9525


def button_name(anchor: Node) -> str | None:
    """Return the name of the shape at this anchor, if it is one of lifexl's buttons."""
    names = (node.attrs.get("name", "") for node in anchor.all("sp", "nvSpPr", "cNvPr"))
    return next(filter(is_button_name, names), None)


def set_buttons(sheet: SheetPart, buttons: Sequence[Button]) -> None:
    """Put these buttons on the sheet, and remove lifexl's others.

    A button that is there already is only moved, so it keeps any words and colours that the user gave it.
    """
    parts = sheet.book.parts
    base = _STRICT if "purl.oclc.org" in sheet.book.link_base else _TRANSITIONAL
    namespaces = f'xmlns:xdr="{base}/spreadsheetDrawing" xmlns:a="{base}/main"'
    if buttons and not parts.related(sheet.part, "drawing"):
        _add_drawing(sheet, namespaces)
    for drawing in map(parts.xml, parts.related(sheet.part, "drawing")[:1]):
        old = {name: anchor for anchor in reversed(drawing.root.children) if (name := button_name(anchor))}
        taken = {node.attrs.get("id") for node in drawing.root.descendants() if node.tag == "cNvPr"}
        free_ids = (number for number in count(2) if str(number) not in taken)
        anchors = []
        for button in buttons:
            anchor = old.get(button.name)
            shape = _kept_shape(drawing, anchor, button) if anchor else _shape(button, next(free_ids))
            anchors.append(_anchored(button, shape, namespaces))
        drawing.remove(old.values())
        if anchors:
            drawing.add(drawing.root, b"".join(anchors))


def _add_drawing(sheet: SheetPart, namespaces: str) -> None:
    book, frame = sheet.book, sheet.store.frame
    xml = f'<?xml version="1.0" encoding="UTF-8"?>\n<xdr:wsDr {namespaces}/>'.encode()
    link = book.parts.add(sheet.part, "../drawings/drawing{}.xml", xml, f"{book.link_base}/drawing", _CONTENT_TYPE)
    frame.remove(frame.root.all("drawing"))  # Any that is left points at a missing part.
    frame.add(frame.root, f'<drawing xmlns:r="{escape(book.link_base)}" r:id="{link.id}"/>', SHEET_ORDER)


def _anchored(button: Button, shape: bytes, namespaces: str) -> bytes:
    """Tie a shape to its cells at both corners, so that it moves and stretches with them."""

    def corner(tag: str, row: int, column: int, pixels: int) -> str:
        offset = pixels * _EMU_PER_PIXEL
        return (
            f"<xdr:{tag}><xdr:col>{column}</xdr:col><xdr:colOff>{offset}</xdr:colOff>"
            f"<xdr:row>{row}</xdr:row><xdr:rowOff>{offset}</xdr:rowOff></xdr:{tag}>"
        )

    area = button.area
    corners = corner("from", area.top - 1, area.left - 1, BUTTON_GAP) + corner("to", area.bottom, area.right, 0)
    opening = f"<xdr:twoCellAnchor {namespaces}>{corners}".encode()
    return opening + shape + b'<xdr:clientData fPrintsWithSheet="0"/></xdr:twoCellAnchor>'


def _kept_shape(drawing: Markup, anchor: Node, button: Button) -> bytes:
    """Return an existing button's shape, with its macro restored if a save by LibreOffice has dropped it."""
    shape = anchor.all("sp")[0]
    opening = with_attributes(
        drawing.data[shape.start : shape.inner], {"macro": shape.attrs.get("macro") or _macro(button)}
    )
    return opening + drawing.data[shape.inner : shape.end]


def _macro(button: Button) -> str:
    return f"[0]!{button.macro}"  # [0] is this workbook, whatever it is called


def _shape(button: Button, number: int) -> bytes:
    def paragraph(text: str, points: int, is_bold: bool) -> str:
        return (
            f'<a:p><a:pPr algn="ctr"/><a:r><a:rPr lang="en-GB" sz="{points * 100}" b="{int(is_bold)}">'
            '<a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill><a:latin typeface="Calibri"/></a:rPr>'
            f"<a:t>{escape(text)}</a:t></a:r></a:p>"
        )

    words = paragraph(button.caption, 11, True) + (paragraph(button.hint, 8, False) if button.hint else "")
    return (
        f'<xdr:sp macro="{_macro(button)}" textlink=""><xdr:nvSpPr>'
        f'<xdr:cNvPr id="{number}" name="{button.name}" descr="{escape(button.caption)}"/><xdr:cNvSpPr/></xdr:nvSpPr>'
        '<xdr:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></a:xfrm>'
        '<a:prstGeom prst="roundRect"><a:avLst/></a:prstGeom>'
        f'<a:solidFill><a:srgbClr val="{button.fill}"/></a:solidFill><a:ln><a:noFill/></a:ln></xdr:spPr>'
        '<xdr:txBody><a:bodyPr lIns="0" tIns="0" rIns="0" bIns="0" anchor="ctr"/><a:lstStyle/>'
        f"{words}</xdr:txBody></xdr:sp>"
    ).encode()
