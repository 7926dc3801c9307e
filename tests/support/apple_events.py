"""A stand-in for appscript, through which xlwings' own Mac engine drives excel_model.py. It counts each event.

This is our reading of Excel's dictionary, and no more. It has the faults that are reported of Excel for Mac:
a reference is only a name, and the value of a range that holds an error comes back short.
"""

import atexit
import importlib
import sys
from types import SimpleNamespace
from unittest import mock

import xlwings
from pyopenvba.exceptions import VBARuntimeError

from lifexl.backends.live import native
from tests.support.excel_model import Excel, to_python, to_vba

_PID = 4242
# Where the dictionary's word is not VBA's without its underscores.
_MEMBERS = {"named_items": "Names", "references": "RefersTo", "interior_object": "Interior", "font_object": "Font"}
_COLLECTIONS = {"workbook": "Workbooks", "worksheet": "Worksheets", "list_object": "ListObjects"}


class CommandError(Exception):
    pass


class Keywords:
    def __getattr__(self, name):
        setattr(self, name, type("Keyword", (), {"AS_name": name})())
        return getattr(self, name)


k = Keywords()


class Reference:
    """A path to an object. Nothing is sent until a command is called on it."""

    def __init__(self, mac, path=()):
        self._mac, self._path = mac, path

    def __getattr__(self, name):
        return Reference(self._mac, (*self._path, name))

    def __getitem__(self, key):
        return Reference(self._mac, (*self._path, [key]))

    def __call__(self, *arguments, timeout=None, **named):
        *path, command = self._path
        self._mac.events.append(f"{command} {'.'.join(map(str, path))}")
        try:
            return getattr(self._mac, f"on_{command}")(path, *arguments, **named)
        except VBARuntimeError as error:
            raise CommandError(error.description) from None


class MacExcel(Excel):
    """`crashes` lists the ranges with an error whose value was asked for. `programs` lists who else was addressed."""

    is_busy = False

    def __init__(self):
        super().__init__()
        self.events, self.crashes, self.programs = [], [], []

    def _find(self, path):
        thing = self.application
        for index, step in enumerate(path):
            if isinstance(step, list):
                thing = thing.vba_get("Range" if path[index - 1] == "cells" else "Item", [to_vba(step[0])])
            elif step != "cells":
                thing = thing.vba_get(_MEMBERS.get(step, step.replace("_", "")))
        return thing

    def on_get(self, path):
        *owner, name = path
        if name == "named_items":
            return list(self._find(path).vba_iterate()) or k.missing_value
        if owner[-1:] in (["named_items"], ["worksheets"]):
            return [item.vba_get(name) for item in self._find(owner).vba_iterate()] or k.missing_value
        if name in ("value", "string_value", "formula"):
            return self._cells(self._find(owner), name)
        if name == "format_condition_type":
            return k.cell_value if self._find([*owner, "Type"]) == 1 else k.expression
        value = to_python(self._find(path))
        if name == "visible":
            return k.sheet_visible if value else k.sheet_hidden
        return k.missing_value if value is None else value

    def _cells(self, cells, name):
        data = to_python(cells.vba_get("Formula" if name == "formula" else "Value2"))
        rows = [["" if item is None else item for item in row] for row in (data if type(data) is tuple else [[data]])]
        if name == "string_value":
            rows = [[native.error_text(item) or str(item) for item in row] for row in rows]
        elif any(native.error_text(item) for row in rows for item in row):
            self.crashes.append(cells.vba_get("Address"))
            return [[item for item in row if not native.error_text(item)] for row in rows]
        return rows[0][0] if type(data) is not tuple else rows[0] if len(rows) == 1 else rows

    def on_set(self, path, value):
        self._find(path[:-1]).vba_set(path[-1].replace("_", ""), to_vba(value))

    def on_exists(self, path):
        try:
            return bool(self._find(path))
        except VBARuntimeError:
            return False

    def on_count(self, path, each):
        collection = _COLLECTIONS.get(each.AS_name, f"{each.AS_name}s")
        return int(self._find([*path, collection]).vba_get("Count"))

    def on_properties(self, path):
        return {k.references: self._find([*path, "references"])}

    def on_get_address(self, path):
        return self._find(path).vba_get("Address")

    def on_open_workbook(self, path, workbook_file_name, **options):
        self.open_book(workbook_file_name)

    def on_make(self, path, new, at=None, with_properties=None):
        if new is k.named_item:
            return self._find([*path, "Names"]).vba_get("Add", [with_properties[k.name], with_properties[k.references]])
        assert new is k.workbook
        return Reference(self, ("workbooks", [self.add_workbook().name]))

    def on_run_VB_macro(self, path, name, arg1):
        return self.run_macro(name, arg1)

    # As in spreadsheets.py.

    def open(self, path):
        return xlwings.apps.active.books[self.open_book(path)].sheets[0]

    def enter(self, address, text):
        self.do(f'Range("{address}").Formula = "{text}"')

    def close_book(self):
        self.do("ActiveWorkbook.Close")

    def take_calls(self):
        events, self.events = self.events, []
        return events


def install(patch):
    """Make a MacExcel the one that xlwings finds, until the MonkeyPatch `patch` is undone."""
    mac = MacExcel()

    def app(name=None, **options):
        mac.programs += [name] if name else []
        return mock.MagicMock() if name else Reference(mac)

    appscript = SimpleNamespace(app=app, k=k, its=mock.MagicMock(), mactypes=None)
    appscript.reference = SimpleNamespace(CommandError=CommandError, Reference=Reference)
    stand_ins = {"appscript": appscript, "appscript.reference": appscript.reference}
    for name, module in (dict.fromkeys(("aem", "osax", "psutil"), mock.MagicMock()) | stand_ins).items():
        patch.setitem(sys.modules, name, module)
    engine = importlib.import_module("xlwings._xlmac")
    atexit.unregister(engine.cleanup)
    patch.setattr(engine, "appscript", appscript)
    patch.setattr(engine.Apps, "_iter_excel_instances", lambda apps: iter([_PID]))
    patch.setattr(engine.App, "pid", _PID)
    patch.setattr(xlwings.engines, "active", xlwings.Engine(impl=engine.engine))
    patch.setattr(native, "is_mac", lambda: True)
    return mac
