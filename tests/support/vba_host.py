"""Runs the VBA of a built add-in, xlwings' included, in pyOpenVBA's interpreter.

The interpreter has no files and starts no programs. So each file statement is rewritten as a call to a function
here, which works on real files, and the two ways out to a shell end in `excel.shell`. Nothing else is changed.
"""

import os
import re
from pathlib import Path

from pyopenvba import ExcelFile
from pyopenvba.apps.excel._model import Workbook
from pyopenvba.interpreter import _values
from pyopenvba.interpreter._objects import VBAObject, method
from pyopenvba.interpreter._preprocess import strip_directives
from pyopenvba.interpreter._values import EMPTY, MISSING, error

from tests.support.excel_model import to_vba

_MAC = {"Mac": 1, "MAC_OFFICE_VERSION": 16, "Win32": False, "Win64": False}
_REWRITES = (
    (r"^(\s*#(?:If|Else|End|Const)[^'\n]*)'.*", r"\1"),  # it takes no comment after a directive
    (r"^Private WithEvents ", "Public "),  # see Excel.raise_event
    (r"\bOpen (.+) For (Input|Output) As #?(\w+)", r'FileOpen \1, "\2", \3'),
    (r"\bPrint #(\w+),", r"FilePrint \1,"),
    (r"\bLine Input #(\w+), (\w+)", r"\2 = FileLine(\1)"),
    (r"\bClose #(\w+)", r"FileClose \1"),
    (r"(^ *|Then )Name (.+) As (.+)", r"\1FileRename \2, \3"),
    (r"(^ *|Then )(Kill|MkDir) ", r"\1File\2 "),
)
_order = _values._order


def _order_as_vba(left, right, **options):
    """VBA compares the text "False" with True as two booleans, and xlwings relies on that."""
    if isinstance(right, bool) and left in ("True", "False"):
        left = left == "True"
    return _order(left, right, **options)


_values._order = _order_as_vba


class _Shell(VBAObject):
    """WScript.Shell."""

    def __init__(self, excel):
        self.excel = excel

    @method
    def Run(self, Command=MISSING, Style=MISSING, Wait=MISSING):
        if self.excel.forbids_programs:
            raise error(70)
        return to_vba(self.excel.shell(Command))

    @method
    def Popup(self, Text=MISSING, Seconds=MISSING, Title=MISSING, Style=MISSING):
        self.excel.messages.append(Text)

    @method
    def ExpandEnvironmentStrings(self, Text=MISSING):
        return os.path.expandvars(Text)


def _functions(excel):
    files = {}

    def open_file(path, mode, number):
        files[number] = open(path, "r" if mode == "Input" else "w")  # noqa: SIM115

    def is_at_end(number):
        return files[number].tell() == os.fstat(files[number].fileno()).st_size

    return {
        "freefile": lambda: len(files) + 1,
        "fileopen": open_file,
        "fileprint": lambda number, text: print(text, file=files[number]),
        "fileline": lambda number: files[number].readline().rstrip("\n"),
        "eof": is_at_end,
        "fileclose": lambda number: files.pop(number).close(),
        "filerename": os.rename,
        "filekill": os.unlink,
        "filemkdir": os.mkdir,
        "dir": lambda path, kinds=0: os.path.basename(path) if os.path.exists(path) else "",
        "getattr": lambda path: 16 if os.stat(path) and os.path.isdir(path) else 0,
        "environ": lambda name: os.environ.get(name, ""),
        "createobject": lambda name: _Shell(excel),
        "applescripttask": lambda script, handler, text: excel.shell(text),
        "macscript": lambda script: re.search(r'"(.*)"', script)[1],  # only ever asked to respell a path
    }


def _as_intrinsic(function):
    def call(interpreter, arguments, named):
        try:
            result = function(*arguments)
        except OSError as failure:
            raise error(53 if isinstance(failure, FileNotFoundError) else 75) from None
        return EMPTY if result is None else to_vba(result)

    return call


def load(excel, path, is_mac=False):
    """Open the add-in at `path`, as Excel does when it starts."""
    path, interpreter = Path(path), excel.interpreter
    # An add-in is not among the Workbooks, and is never the active one.
    excel.addin = excel.application._this_workbook = Workbook(excel.application, path.name, str(path.parent))
    excel.addin.add_sheet("Sheet1").code_name = "Sheet1"
    added = {name: _as_intrinsic(function) for name, function in _functions(excel).items()}
    interpreter._intrinsics = interpreter._intrinsics | added
    with ExcelFile(path) as file:
        for module in file.vba_project().modules:
            source = module.source.replace("\r\n", "\n")
            for pattern, replacement in _REWRITES:
                source = re.sub(pattern, replacement, source, flags=re.M)
            kind = "document" if module.name in ("ThisWorkbook", "Sheet1") else "standard"
            excel.add_module(strip_directives(source, constants=_MAC if is_mac else {}), name=module.name, kind=kind)
    interpreter.run("ThisWorkbook.Workbook_Open")
    return excel.addin
