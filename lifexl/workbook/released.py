"""What the releases that kept no manifest wrote: 7c9e088, 435fbe7 and bc32a16. These tables never change.

A panel is its rows, parted by `|`. A row is `label`, `label>key` or `label=text`, or a template's rows in braces.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple


class Layout(NamedTuple):
    """One release's panel for one kind of workbook, and the digests of the formulas that each named cell may hold."""

    kind: str
    rows: str
    formulas: dict[str, str]


class Template(NamedTuple):
    """A template's own rows. 7c9e088 had `counts` in the panel only if the colours needed them."""

    settings: str = ""
    legend: str = ""
    draw: str = "Type 1 to draw a cell, and 0 to rub it out."
    counts: str = ""


MACROS = frozenset(
    "0384de7caa 17b93e56e6 21f88deb0d 2ae5050525 320b0cea07 373821d8ad 424d0c32bf 73d8895c00 7da4f08fd5 7ecc02c845 "
    "aa31b7d7ec aea70804e1 b9cf7c0f2d d4c028d8a2 f50c25365d".split()
)
# The frame of 7c9e088's dark templates.
OLD_LINE_COLOURS = frozenset({"0B0F16"})

_COUNTS = "Born with>LifeBorn|Survives with>LifeSurvives"
TEMPLATES = {
    **dict.fromkeys(("classic", "dark", "numbers", "formulas"), Template()),
    "age": Template("Yellow from age>LifeYellowAge|Red from age>LifeRedAge", "Young|Older|Oldest"),
    "heat": Template(legend="Newborn|Age 1|Age 2 to 3|Age 4 to 7|Age 8 to 15|Age 16 to 31|Age 32 and over"),
    "changes": Template(legend="Will be born|Will survive|Will die", counts=_COUNTS),
    "checkbox": Template(draw="Tick a cell, or type TRUE, to draw."),
}

_COUNTING = {
    "LifePopulation": "da6dc979f4 2ab9b37db1 c3262823b1 6bd30626f4",
    "LifeShare": "ba9b24a18b 1e1cc9bc4d 19d1f90f5e",
}
_FIRST = _COUNTING | {"LifeBorn": "ffb3bc2f03", "LifeSurvives": "af8e8a9c68"}
_WORDS = _COUNTING | {"LifeBorn": "ae97f4f834", "LifeSurvives": "1decae82d2 da2f955646"}
_SECOND = _WORDS | {"LifeRuleCode": "8d3e4862b4", "LifeMessage": "9c12de1f19 eca25ba54e"}
_THIRD = _WORDS | {"LifeRuleCode": "5ce8d9e539 4430fca9bb", "LifeMessage": "7d231f4f48 b2a41587ac c2566bec63"}

_GENERATION, _FIGURES = "Generation>LifeGeneration", "Population>LifePopulation|Share alive>LifeShare"
_SHORTCUTS = "Shortcuts, which need the lifexl add-in"
_KEYS = "Step=Ctrl+Shift+N|Start or stop=Ctrl+Shift+M|Back=Ctrl+Shift+J|Toggle selection=Ctrl+Shift+K"
_FIRST_TOP = f"Game of Life||{_GENERATION}|{_FIGURES}||Settings|Rule>LifeRule|Wrap>LifeWrap"
_SETTINGS = f"{_FIGURES}|Settings|Rule>LifeRule|Edges>LifeWrap"
_RULE = f"The rule: count a cell's live neighbours|{_COUNTS}|Written as>LifeRuleCode|{{legend}}"
_PLAIN = f"Game of Life|Counters|{_GENERATION}|{_SETTINGS}|{{settings}}|>LifeMessage|{_RULE}|How to play|{{draw}}"
_TERMINAL = "To get it moving, in a terminal|One step=lifexl step BOOK|Add buttons=lifexl format BOOK --macros"
_FORMULAS = (
    f"Game of Life|Start from>LifePattern|{_GENERATION}|To move on, pick the top number in its list.|{_SETTINGS}|"
    f"{{settings}}|>LifeMessage|{_RULE}"
)
_BUTTONS = (
    "Game of Life|||||||The buttons need macros: choose Enable Content.|"
    f"Blocked? Right-click the file > Properties > Unblock.|{_GENERATION}|{_SETTINGS}|Speed (per second)>LifeSpeed|"
    "{settings}|>LifeMessage|Draw|Flip a cell=Double-click it|Flip the selection=Ctrl+Shift+K|"
    f"Place a pattern>LifePlace|It goes at the cell that you last clicked.|{_RULE}"
)
LAYOUTS = (
    Layout("plain", f"{_PLAIN}|{_TERMINAL}|{_SHORTCUTS}|{_KEYS}", _THIRD),
    Layout("macros", _BUTTONS, _THIRD),
    Layout("formulas", _FORMULAS, _THIRD),
    Layout("plain", f"{_PLAIN}|{_SHORTCUTS}|{_KEYS}", _SECOND),
    Layout("formulas", _FORMULAS, _SECOND),
    Layout(
        "plain",
        f"{_FIRST_TOP}|{{settings}}|{{counts}}|{{gap}}|{{legend}}||Add-in shortcuts>{_SHORTCUTS}|{_KEYS}|",
        _FIRST,
    ),
    Layout("formulas", f"{_FIRST_TOP}|{_COUNTS}", _FIRST),
)


def rows(layout: Layout, template: Template, states: int) -> Iterator[tuple[str, str, str | None]]:
    """Yield the key, the label and the text of each row, for a board that was coloured for so many `states`."""
    shades = min(states - 2, 8)
    firsts = [2 + (states - 2) * step // max(1, shades) for step in range(shades + 1)]
    dying = [f"Dying: {first}" + f" to {end - 1}" * (end - 1 > first) for first, end in pairwise(firsts)]
    legend = ["Legend", *(template.legend or "Alive: 1").split("|"), *dying] if template.legend or dying else []
    own = {f"{{{name}}}": text.split("|") * bool(text) for name, text in template._asdict().items()}
    own |= {"{legend}": legend, "{gap}": [""] * bool(legend)}
    for row in (row for part in layout.rows.split("|") for row in own.get(part, [part])):
        words, _, text = row.partition("=")
        label, _, key = words.partition(">") if " > " not in words else (words, "", "")
        yield key or label, label, text or None
