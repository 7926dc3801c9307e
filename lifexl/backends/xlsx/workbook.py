"""A Book over the bytes of an .xlsx, .xlsm, .xltx or .xltm file."""

from collections.abc import Iterator

from lifexl.backends.xlsx.markup import Node, escape, escape_text, local, unescape_text
from lifexl.backends.xlsx.package import Package
from lifexl.backends.xlsx.sheet_part import SheetPart
from lifexl.backends.xlsx.workbook_part import SPREADSHEET, WorkbookPart
from lifexl.backends.xlsx.worksheet import FileSheet
from lifexl.errors import FileError, UsageError
from lifexl.messages import Command, Remedy
from lifexl.sheet.area import Area, split_reference
from lifexl.sheet.protocol import Name, Sheet, Table

# Excel refuses a file whose ending does not match its content type.
WORKBOOK_TYPES = {
    ".xlsx": f"{SPREADSHEET}.sheet.main+xml",
    ".xltx": f"{SPREADSHEET}.template.main+xml",
    ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.main+xml",
    ".xltm": "application/vnd.ms-excel.template.macroEnabled.main+xml",
}

WORKBOOK_ORDER = (
    "fileVersion fileSharing workbookPr workbookProtection bookViews sheets functionGroups "
    "externalReferences definedNames calcPr oleSize customWorkbookViews pivotCaches smartTagPr "
    "smartTagTypes webPublishing fileRecoveryPr webPublishObjects extLst"
).split()


class FileBook(WorkbookPart):
    def __init__(self, package: Package) -> None:
        super().__init__(package)
        links_by_id = {link.id: link for link in self.parts.relationships(self.part)}
        self._tabs: list[FileSheet | None] = []  # None for a chart sheet
        for node in self.xml.root.all("sheets", "sheet"):
            link = links_by_id.get(next((v for k, v in node.attrs.items() if local(k) == "id"), ""))
            name = unescape_text(node.attrs.get("name", ""))
            hidden = node.attrs.get("state", "visible") != "visible"
            is_worksheet = link is not None and link.kind == "worksheet"
            self._tabs.append(FileSheet(self, name, link.target, hidden) if link and is_worksheet else None)
        self._by_name = {sheet.name.casefold(): sheet for sheet in reversed(self.worksheets())}
        self._names: tuple[Node, list[Name]] | None = None  # the parsed XML, and the names read from it
        self._changed_names: set[str] = set()
        if not self.sheets():
            raise FileError(
                "has no worksheet.", "Add one in Excel", Remedy("start with: ", Command("new")), subject=self.title
            )

    def worksheets(self) -> list[FileSheet]:
        return [tab for tab in self._tabs if tab]

    def sheets(self) -> list[Sheet]:
        return list(self.worksheets())

    def sheet(self, name: str) -> Sheet | None:
        return self._by_name.get(name.casefold())

    def active(self) -> Sheet:
        view = self.xml.root.first("bookViews", "workbookView")
        tab = self._tab(view.number("activeTab") if view else 0)
        return tab or min(self.sheets(), key=lambda sheet: sheet.is_hidden())

    def has_tab(self, name: str) -> bool:
        tabs = self.xml.root.all("sheets", "sheet")
        return any(node.attrs.get("name", "").casefold() == name.casefold() for node in tabs)

    def _tab(self, index: int) -> FileSheet | None:
        return self._tabs[index] if 0 <= index < len(self._tabs) else None

    def _name_nodes(self) -> list[tuple[Name, Node]]:
        found = []
        for node in self.xml.root.all("definedNames", "definedName"):
            tab = self._tab(node.number("localSheetId", -1))
            if tab or "localSheetId" not in node.attrs:
                found.append((Name(node.attrs.get("name", ""), tab.name if tab else None, node.text), node))
        return found

    def names(self, prefix: str = "") -> list[Name]:
        if not self._names or self._names[0] is not self.xml.root:
            self._names = self.xml.root, [name for name, _ in self._name_nodes()]
        return self._names[1]

    def define(self, name: str, scope: str | None, text: str | None) -> None:
        old = [(n, node) for n, node in self._name_nodes() if (n.name.lower(), n.scope) == (name.lower(), scope)]
        if [split_reference(n.text) for n, _ in old] == ([] if text is None else [split_reference(text)]):
            return
        self._changed_names.add(name)
        self.xml.remove(node for _, node in old)
        if text is not None:
            tabs = [tab.name if tab else None for tab in self._tabs]
            where = "" if scope is None else f' localSheetId="{tabs.index(scope)}"'
            new = f'<definedName name="{escape(name)}"{where}>{escape(text)}</definedName>'
            self.xml.add(self.xml.ensure("definedNames", WORKBOOK_ORDER), new)

    def add_hidden_sheet(self, name: str) -> Sheet:
        return self.add_sheet(name, is_hidden=True)

    def add_sheet(self, name: str, is_hidden: bool = False) -> FileSheet:
        link = self.add_part("worksheets/lifexl{}.xml", "worksheet", "worksheet", "<sheetData/>")
        sheets = self.xml.root.all("sheets")[0]
        number = max(node.number("sheetId") for node in sheets.children) + 1
        self.xml.add(
            sheets,
            f'<sheet xmlns:r="{escape(self.link_base)}" name="{escape_text(name)}" sheetId="{number}" '
            f'state="{"hidden" if is_hidden else "visible"}" r:id="{link.id}"/>',
        )
        sheet = FileSheet(self, name, link.target, is_hidden)
        self._tabs.append(sheet)
        self._by_name.setdefault(name.casefold(), sheet)
        return sheet

    def open_on(self, sheet: FileSheet) -> None:
        """Make `sheet` the one that the workbook opens on.

        No other may stay selected, because Excel would group the two, and whatever was typed would go into both.
        """
        for other in (other for other in self.worksheets() if not other.is_hidden()):
            frame, is_selected = other.store.frame, other is sheet
            views = [
                view for view in frame.root.all("sheetViews", "sheetView") if view.flag("tabSelected") != is_selected
            ]
            frame.apply(frame.setting(view, {"tabSelected": int(is_selected)}) for view in views)
        if self.xml.root.first("bookViews", "workbookView") is None:
            self.xml.add(self.xml.ensure("bookViews", WORKBOOK_ORDER), "<workbookView/>")
        self.xml.set(self.xml.root.all("bookViews", "workbookView")[0], activeTab=self._tabs.index(sheet))

    def is_signed(self) -> bool:
        return any(name.startswith("_xmlsignatures/") for name in self.parts.package.names())

    def tables(self) -> list[Table]:
        parts = self.parts
        roots = [(tab, parts.xml(part).root) for tab in self.worksheets() for part in parts.related(tab.part, "table")]
        return [
            Table(root.attrs.get("displayName", ""), tab.name, area, _column_names(root))
            for tab, root in roots
            for area in Area.parse_all(root.attrs.get("ref", ""))
        ]

    def may_have_macros(self) -> bool:
        return bool(self.parts.related(self.part, "vbaProject"))

    def convert(self, suffix: str) -> None:
        """Make this the kind of workbook that a name ending in `suffix` promises."""
        if suffix in (".xlsx", ".xltx") and self.may_have_macros():
            raise UsageError(f"{self.title} has macros, which a {suffix} file cannot hold. End the new name in .xlsm.")
        if self.parts.content_type(self.part) != WORKBOOK_TYPES[suffix]:
            self.parts.set_content_type(self.part, WORKBOOK_TYPES[suffix])

    def finish(self) -> list[bytes]:
        """Return the file's bytes with all changes made, in chunks."""
        sheets = self.worksheets()
        if any(sheet.replaced_formulas for sheet in sheets):
            for link in self.parts.relationships(self.part, "calcChain"):
                self.parts.remove(self.part, link)
        new_xml: dict[SheetPart, Iterator[bytes]] = {
            sheet: sheet.store.chunks() for sheet in sheets if sheet.is_changed
        }
        is_changed = self._changed_names or any(sheet.has_changed_cells for sheet in sheets)
        parts: dict[SheetPart, bytes] = {it: it.xml() for it in sheets if is_changed and it.has_old_results()}
        if parts:
            from lifexl.backends.xlsx.formulas.stale import in_chunks, without_stale_results

            new_xml |= {sheet: in_chunks(xml) for sheet, xml in parts.items() if sheet.is_changed}
            if stale := without_stale_results(self, sheets, parts, self._changed_names):
                new_xml |= stale
                calculation = self.xml.ensure("calcPr", WORKBOOK_ORDER)
                if not calculation.flag("fullCalcOnLoad"):
                    self.xml.set(calculation, fullCalcOnLoad=1)
        for sheet, chunks in new_xml.items():
            self.parts.package.write(sheet.part, chunks)
        self.parts.flush()
        return self.parts.package.chunks()


def _column_names(table: Node) -> list[str]:
    return [unescape_text(node.attrs.get("name", "")) for node in table.all("tableColumns", "tableColumn")]
