"""The main part of a workbook file, and the parts that all its sheets share: strings, styles and charts."""

import re
from functools import cached_property

from lifexl.backends.xlsx.markup import escape, to_utf8, unescape
from lifexl.backends.xlsx.package import Package
from lifexl.backends.xlsx.parts import Parts, Relationship
from lifexl.backends.xlsx.shared_strings import SharedStrings
from lifexl.backends.xlsx.styles.reading import StylesPart
from lifexl.errors import FileError
from lifexl.sheet.area import Area, references
from lifexl.sheet.protocol import Book

SPREADSHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml"


class WorkbookPart(Book):
    def __init__(self, package: Package) -> None:
        self.title = package.title
        self.parts = Parts(package)
        links = self.parts.relationships("", "officeDocument")
        if not links:
            raise FileError(f"{self.title} is a zip file, but no workbook. Give an .xlsx or .xlsm file.")
        self.part = links[0].target
        self.link_base = links[0].type.rpartition("/")[0]  # Strict files have a different one.
        self.xml = self.parts.xml(self.part)
        if self.xml.root.tag != "workbook":
            raise FileError(f"{self.title} is an Office file, but no workbook. Give an .xlsx or .xlsm file.")

    @cached_property
    def _strings(self) -> SharedStrings:
        found = self.parts.related(self.part, "sharedStrings")
        return SharedStrings(self.parts.package.read(found[0]) if found else b"")

    def shared_string(self, index: int) -> str:
        return self._strings.text(index)

    @cached_property
    def styles(self) -> StylesPart:
        return StylesPart(self.parts, self.part, lambda: self.add_part("styles{}.xml", "styles", "styleSheet", ""))

    @cached_property
    def chart_sources(self) -> list[tuple[str, Area]]:
        """Return the sheets and cells that the workbook's charts plot."""
        charts = [name for name in self.parts.package.names() if re.search(r"/charts/chart[^/]*\.xml$", name)]
        texts = (to_utf8(self.parts.package.read(name))[0].decode(errors="replace") for name in charts)
        formulas = (formula for text in texts for formula in re.findall(r"<(?:\w+:)?f(?: [^>]*)?>([^<]+)<", text))
        return [source for formula in formulas for source in references(unescape(formula))]

    def add_part(self, name_pattern: str, kind: str, root: str, content: str) -> Relationship:
        """Add a part of spreadsheet XML to the workbook."""
        namespace = self.xml.root.attrs.get(f"xmlns:{self.xml.prefix}".rstrip(":"), "")
        xml = f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="{escape(namespace)}">{content}</{root}>'
        link_type, content_type = f"{self.link_base}/{kind}", f"{SPREADSHEET}.{kind}+xml"
        return self.parts.add(self.part, name_pattern, xml.encode(), link_type, content_type)
