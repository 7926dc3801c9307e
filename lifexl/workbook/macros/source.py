"""The VBA of a macro workbook: the source files in vba/, and a module that is written from the built-in patterns."""

from importlib import resources
from pathlib import PurePath

from lifexl.workbook.panel.offered import TO_PLACE
from lifexl.workbook.panel.words import PROMPT


def modules() -> dict[str, str]:
    """Return the source of each VBA module, by the module's name."""
    files = (resources.files("lifexl.workbook.macros") / "vba").iterdir()
    sources = {PurePath(file.name).stem: file.read_text("ascii") for file in files if file.name[0].isupper()}
    return dict(sorted({**sources, "Patterns": _patterns_module()}.items()))


def _patterns_module() -> str:
    lines = [
        'Attribute VB_Name = "Patterns"',
        "' The patterns of the panel's list, with their discoverers. Add one of your own, and type its name there.",
        "Option Explicit",
        "Option Private Module",
        "",
        f'Public Const LIST_PROMPT As String = "{PROMPT}"',
        "",
        "' 1 is a live cell, 0 is a dead one, and / ends a row.",
        "Public Function PictureOf(ByVal title As String) As String",
        "    Select Case LCase$(title)",
    ]
    for title, classic in TO_PLACE.items():
        credit = "" if classic.discoverer == "unknown" else f" ' {classic.discoverer}"
        lines.append(f'        Case "{title.lower()}"{credit}')
        rows = ("".join(map(str, row)) for row in classic.cells.tolist())
        lines.append(f'            PictureOf = "{"/".join(rows)}"')
    return "\n".join([*lines, "    End Select", "End Function", ""])
