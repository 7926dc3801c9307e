"""xlwings' VBA, changed so that nothing in a workbook or beside it has a say in what is run.

As shipped, it takes its interpreter from a settings sheet in the active workbook or a file beside it,
puts the workbook's folder on Python's path, pastes the workbook's name into a shell command, and
offers RunPython to any cell's formula. Each change here must apply exactly, or the build fails.
"""

import re

from lifexl.errors import LifeError

_GUARD = "If Not LifeIsLaunching() Then Exit"
_HEADER = re.compile(r"^(?:Public |Private )?(Sub|Function) (\w+)\((?:.* _\n)*.*\n", re.M)

# What to replace, with what, and how many times it must occur.
_PATCHES = (
    (r'PROJECT_NAME As String = "myaddin"', 'PROJECT_NAME As String = "lifexl"', 1),
    # Life.bas has a GetConfig that knows only what was fixed at build time.
    (r"(?s)^Function GetConfig\(.*?^End Function\n", "", 1),
    (r"(?s)^Function GetConfigFromSheet\(.*?^End Function\n", "", 1),
    # No folder is added to Python's path, and -P keeps the current folder off it.
    (r"^( +PYTHONPATH = )AddExcelDir & .*$", r'\1"false"', 3),
    # On Windows the launcher does without xlwings, which once imported kills other Excels when Python exits.
    (r'" -B -c ""import xlwings\.utils;.*?\); " & PythonCommand', '" -P -B -c """ & PythonCommand', 1),
    # The Mac's interpreter is given ready for the shell.
    (r"PythonInterpreter = ToPosixPath\(PYTHON_MAC\)", 'PythonInterpreter = PYTHON_MAC & " -P"', 1),
    (r'"\|" \+ ActiveWorkbook\.Name', '"|" + PROJECT_NAME', 1),
    (r'" --wb=" & """" & ActiveWorkbook\.Name', '" --wb=" & """" & PROJECT_NAME', 1),
    (r"ToPosixPath\((Active|This)Workbook\.FullName\)", '""', 2),
    # Nothing would clear it again.
    (r'^ +Application\.StatusBar = "Running\.\.\.".*\n', "", 1),
)


def patch_xlwings(source: str, version: str) -> str:
    """`source` is xlwings_custom_addin.bas. Its licence notice is kept."""
    source = source.replace("\r\n", "\n")

    def expect(holds: object, what: str) -> None:
        if not holds:
            raise LifeError(
                f"The VBA of xlwings {version} is not as lifexl expects ({what}), so the add-in cannot be made "
                'safe and was not built. Install a version that it knows: pip install "xlwings==0.37.8"'
            )

    expect(f'XLWINGS_VERSION As String = "{version}"' in source, "its version")
    expect("Zoomer Analytics" in source and source.isascii(), "its notice or its characters")
    for pattern, replacement, times in _PATCHES:
        source, count = re.subn(pattern, replacement, source, flags=re.M)
        expect(count == times, f"{count} matches, not {times}, for {pattern}")
    source = source.replace("ActiveWorkbook", "ThisWorkbook")
    code = re.sub(r'"[^"\n]*"|\'.*', "", source)
    stray = re.search(r"\b(Active(Sheet|Cell|Window|Workbook)|Workbooks|Selection|Evaluate|CurDir)\b", code, re.I)
    expect(not stray, f"it uses {stray and stray[0]}")

    headers = _HEADER.findall(source)
    expect({"RunPython", "ExecuteMac", "ExecuteWindows"} <= {name for _, name in headers}, "its procedures")
    declared = re.findall(r"^[ \t]*(?:(?:Public|Private|Friend|Static) )*(?:Sub|Function|Property) ", code, re.M | re.I)
    expect(len(declared) == len(headers), "how its procedures begin")
    return _HEADER.sub(lambda header: f"{header[0]}    {_GUARD} {header[1]}\n", source)
