"""Building lifexl.xlam from our VBA and the installed xlwings' own."""

import os
import re
import tempfile
from collections.abc import Mapping
from importlib import metadata, resources, util
from pathlib import Path, PurePath
from typing import NamedTuple

from lifexl.addin import launcher
from lifexl.addin.commands import COMMANDS
from lifexl.addin.packaging.patch_xlwings import patch_xlwings
from lifexl.addin.packaging.ribbon import ribbon_xml
from lifexl.backends.xlsx.package import Package
from lifexl.backends.xlsx.parts import Parts
from lifexl.errors import LifeError
from lifexl.templates.shortcuts import on_key_code

# MS-OVBA's header for a project that holds source only, so that Excel compiles it afresh.
_NO_COMPILED_CODE = bytes.fromhex("cc61ffff000100")
_RIBBON = "http://schemas.microsoft.com/office/2006/relationships/ui/extensibility"


class Build(NamedTuple):
    """All that an add-in knows of the computer that it is for."""

    system: str
    interpreter: str
    folder: PurePath
    keys: Mapping[str, str]


def xlwings_file(name: str) -> Path:
    """A file of the installed xlwings, found without importing it."""
    spec = util.find_spec("xlwings")
    path = Path(spec.origin).with_name(name) if spec and spec.origin else None
    if path is None or not path.is_file():
        raise LifeError(f"xlwings' file {name} is missing. Run: pip install --force-reinstall xlwings")
    return path


def xlwings_version() -> str:
    xlwings_file("__init__.py")
    return metadata.version("xlwings")


def modules(build: Build) -> dict[str, str]:
    """The add-in's VBA, by module. The workbook's and the sheet's lack their headers."""
    own = resources.files("lifexl.addin") / "vba"
    stock = xlwings_file("xlwings_custom_addin.bas").read_text("latin-1")
    return {
        "ThisWorkbook": (own / "ThisWorkbook.cls").read_text("ascii"),
        "Sheet1": "Option Explicit\n",
        "Life": (own / "Life.bas").read_text("ascii"),
        "LifeBuilt": _built_module(build),
        "xlwings": patch_xlwings(stock, xlwings_version()),
    }


def addin_bytes(sources: Mapping[str, str], keys: Mapping[str, str]) -> bytes:
    from pyopenvba import ExcelFile
    from pyopenvba.cfb import CFB

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lifexl.xlam")
        with ExcelFile.create_new(path) as addin:
            project = addin.vba_project()
            project.delete_module("Module1")
            for name, source in sources.items():
                source = source.replace("\n", "\r\n")
                if name in addin.module_names():
                    addin.set_module(name, addin.get_module(name) + source)
                else:
                    project.add_module(name, source)
            addin.save()
        parts = Parts(Package(path.read_bytes(), path.name))
    storage = CFB.from_bytes(parts.package.read("xl/vbaProject.bin"))
    storage.write_stream_in_storage("VBA", "_VBA_PROJECT", _NO_COMPILED_CODE)
    parts.package.write("xl/vbaProject.bin", [storage.to_bytes()])
    parts.add("", "customUI/customUI{}.xml", ribbon_xml(keys), _RIBBON, "application/xml")
    parts.flush()
    return b"".join(parts.package.chunks())


def vba_text(name: str, text: str) -> list[str]:
    """A VBA function that returns `text`. A module holds only ASCII, in lines of limited length."""
    pieces = re.findall(r"[ -~]{1,80}|[^ -~]", text)
    literals = [
        '"' + piece.replace('"', '""') + '"'
        if piece.isascii() and piece.isprintable()
        else " & ".join(f"ChrW({int.from_bytes(unit)})" for unit in re.findall(b"(?s)..", piece.encode("utf-16-be")))
        for piece in pieces
    ]
    body = [f"    s = s & {literal}" for literal in literals]
    return [f"Public Function {name}() As String", "    Dim s As String", *body, f"    {name} = s", "End Function", ""]


def shell_word(path: str) -> str:
    """`path` as one word for sh, in ASCII with no `|`, which is all that reaches a Mac's shell intact."""
    if re.fullmatch(r"[\w/.+-]+", path, re.ASCII):
        return path
    plain = rb"[A-Za-z0-9/._]"
    spelled = "".join(chr(byte) if re.match(plain, bytes([byte])) else f"\\{byte:03o}" for byte in os.fsencode(path))
    return f"\"$(printf '{spelled}')\""


def _built_module(build: Build) -> str:
    slash = "\\" if build.system == "win32" else "/"
    interpreter = build.interpreter if build.system == "win32" else shell_word(build.interpreter)
    macros = {name: f"LifeKey{name.capitalize()}" for name in build.keys}
    codes = {name: on_key_code(key) for name, key in build.keys.items()}
    lines = [
        'Attribute VB_Name = "LifeBuilt"',
        "' Written by lifexl when this add-in was built.",
        "Option Explicit",
        "",
        "Public LifeKeysAreBound As Boolean",
        "",
        *vba_text("LifeInterpreter", interpreter),
        *vba_text("LifePython", launcher.command(Path(build.folder))),
        *vba_text("LifeFolder", f"{build.folder}{slash}"),
        *vba_text("LifeQueue", f"{build.folder}{slash}queue{slash}"),
        "Public Function LifePrompt(ByVal verb As String) As String",
        *(f'    If verb = "{c.name}" Then LifePrompt = "{c.prompt}"' for c in COMMANDS if c.prompt),
        "End Function",
        "",
        "' OnKey fails while a workbook is in Protected View.",
        "Public Sub LifeBindKeys()",
        "    On Error GoTo Failed",
        *(f'    Application.OnKey "{codes[name]}", LifeMacro("{macro}")' for name, macro in macros.items()),
        "    LifeKeysAreBound = True",
        "Failed:",
        "End Sub",
        "",
        "Public Sub LifeReleaseKeys()",
        "    On Error Resume Next",
        "    LifeKeysAreBound = False",
        *(f'    Application.OnKey "{code}"' for code in codes.values()),
        "End Sub",
    ]
    for name, macro in macros.items():
        lines += ["", f"Public Sub {macro}()", f'    LifePress "{name}"', "End Sub"]
    return "\n".join(lines) + "\n"
