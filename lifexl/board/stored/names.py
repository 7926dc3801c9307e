"""The defined names through which a workbook records its board and settings.

They belong to the board's sheet, so they follow the sheet through a rename, a copy and inserted rows.
"""

from collections import defaultdict
from weakref import WeakKeyDictionary

from lifexl.errors import BoardError
from lifexl.life.rules import MOST_STATES
from lifexl.sheet.area import Area, reference, split_reference
from lifexl.sheet.protocol import Book, Name, Sheet

BOARD, PANEL = "LifeBoard", "LifePanel"
GENERATION, RULE, WRAP = "LifeGeneration", "LifeRule", "LifeWrap"
POPULATION, SHARE, BORN, SURVIVES = "LifePopulation", "LifeShare", "LifeBorn", "LifeSurvives"
YELLOW, RED = "LifeYellowAge", "LifeRedAge"
# The rule spelled as B3/S23, and the sentence that says what is wrong with a setting.
CODE, MESSAGE = "LifeRuleCode", "LifeMessage"
# Only in a macro workbook: the speed of Start, and the list of patterns to place.
SPEED, PLACE = "LifeSpeed", "LifePlace"
# A name of the whole workbook, which says that its macros are lifexl's.
MACROS = "LifeMacros"
# Another, which says that they are late enough to run Generations rules.
MACROS_VERSION = "LifeMacrosVersion"
# Only in a workbook of formulas: the starting pattern that is picked, and the cells of those on offer.
PATTERN, PATTERNS = "LifePattern", "LifePatterns"
PANEL_CELLS = (GENERATION, RULE, WRAP, POPULATION, SHARE, BORN, SURVIVES, YELLOW, RED, CODE, MESSAGE, SPEED, PLACE)
# The panel's cells that hold a formula of lifexl's.
FIGURES = (POPULATION, SHARE, BORN, SURVIVES, CODE)
# A plain panel works without these names, so one that stands for a cell outside the panel is the user's own.
OPTIONAL = (POPULATION, SHARE, BORN, SURVIVES, CODE, MESSAGE, SPEED, PLACE)
# The hidden sheet's name, as text, and the ages on it.
DATA, AGES = "LifeData", "LifeAges"
# How many live cells lie outside the window, for the panel to add to those that it counts.
OUTSIDE = "LifeOutside"
# The most states that the board has had, if that is more than two. It keeps dying cells readable under any rule.
STATES = "LifeStates"
# Only in a workbook of formulas, whose names belong to the whole workbook.
START, FRAMES = "LifeStart", "LifeFrames"

# The hidden sheet of a worksheet or a lesson.
MARKING = "LifeMarking"

_MACROS_MARK = '"lifexl"'
_ALL = {
    name.lower(): name
    for name in (
        BOARD,
        PANEL,
        *PANEL_CELLS,
        DATA,
        AGES,
        OUTSIDE,
        STATES,
        START,
        FRAMES,
        PATTERN,
        PATTERNS,
        MACROS,
        MACROS_VERSION,
    )
}


def resolve(book: Book, name: Name) -> tuple[Sheet, Area] | None:
    """The cells that `name` stands for, if it stands for one block in this workbook."""
    sheet_name, address = split_reference(name.text)
    area = Area.parse(address)
    if area is None or (sheet_name and ("[" in sheet_name or "#REF" in sheet_name or "!$" in sheet_name)):
        return None
    sheet = book.sheet(sheet_name) if sheet_name else None
    # openpyxl renames a sheet without changing the text of its names.
    on_own_sheet = name.name in (BOARD, PANEL, *PANEL_CELLS)
    if name.scope and (on_own_sheet or (sheet is None and name.name != AGES)):
        sheet = book.sheet(name.scope)
    return (sheet, area) if sheet else None


class _Index:
    """A workbook's names, sorted once, so that looking at each of its sheets does not go through them all."""

    def __init__(self, names: list[Name]) -> None:
        self.names = names
        self.own: list[Name] = []
        self.own_by_scope: dict[str | None, dict[str, Name]] = defaultdict(dict)
        self.users_by_sheet: dict[str, list[Name]] = defaultdict(list)
        for name in names:
            if spelling := _ALL.get(name.name.lower()):
                self.own.append(name._replace(name=spelling))
                self.own_by_scope[name.scope][spelling] = self.own[-1]
            elif not name.name.startswith("_") and "print_" not in name.name.lower():
                self.users_by_sheet[split_reference(name.text)[0] or ""].append(name)


_indexes: WeakKeyDictionary[Book, dict[str, _Index]] = WeakKeyDictionary()


def _index(book: Book, prefix: str = "life") -> _Index:
    names, known = book.names(prefix), _indexes.setdefault(book, {})
    if prefix not in known or not (known[prefix].names is names or known[prefix].names == names):
        known[prefix] = _Index(names)
    return known[prefix]


def _seen_from(sheet: Sheet, shared: bool = False) -> dict[str, Name]:
    by_scope = _index(sheet.book).own_by_scope
    return by_scope[None] | ({} if shared else by_scope[sheet.name])


def is_defined(sheet: Sheet, name: str) -> bool:
    """Whether the sheet has this name of its own, even one that has lost its cells."""
    return name in _index(sheet.book).own_by_scope[sheet.name]


def is_visible(sheet: Sheet, name: str) -> bool:
    """Whether the sheet or its workbook has this name, even one that has lost its cells."""
    return name in _seen_from(sheet)


def target(sheet: Sheet, name: str, shared: bool = False) -> tuple[Sheet, Area] | None:
    """What `name` means on `sheet` or, if `shared`, on a sheet that has no such name of its own."""
    found = _seen_from(sheet, shared).get(name)
    return resolve(sheet.book, found) if found else None


def places(sheet: Sheet) -> dict[str, Area]:
    """The named cells that lie on `sheet`."""
    targets = {name: resolve(sheet.book, found) for name, found in _seen_from(sheet).items()}
    return {name: found[1] for name, found in targets.items() if found and found[0] is sheet}


def recorded_board(sheet: Sheet) -> Area | None:
    return places(sheet).get(BOARD)


def users_ranges(sheet: Sheet, prefix: str = "") -> list[Area]:
    """The cells on `sheet` that the user has named, with a name that begins with `prefix`."""
    named = _index(sheet.book, prefix).users_by_sheet[sheet.name]
    targets = (resolve(sheet.book, name) for name in named if name.name.lower().startswith(prefix))
    return [target[1] for target in targets if target and target[0] is sheet]


def is_reserved(name: str) -> bool:
    """Whether lifexl gives this name to something."""
    return name.lower() in _ALL


def users_names(sheet: Sheet) -> set[str]:
    """Those of our names that the user has given to something else, so that ours would replace or hide them."""
    seen, shared, here = _seen_from(sheet), _seen_from(sheet, shared=True), places(sheet)
    is_formatted = data_title(sheet) is not None or (is_defined(sheet, PANEL) and is_defined(sheet, BOARD))
    shared_are_ours = FRAMES in shared and DATA in shared

    def is_ours(name: Name) -> bool:
        cells = resolve(sheet.book, name)
        if "#REF" in name.text or (name.scope is None and shared_are_ours):
            return True
        if name.name == BOARD:
            return cells is not None
        if name.name in (OUTSIDE, STATES):
            return name.scope is not None and name.text.lstrip("=").isdecimal()
        if name.name in (MACROS, MACROS_VERSION):
            return marks_macros(sheet)
        if name.name == AGES:
            return cells[0] in data_sheets(sheet.book) if cells else is_formatted
        is_in_panel = name.name not in OPTIONAL or (PANEL in here and cells and here[PANEL].covers(cells[1]))
        return bool(name.scope and is_formatted and is_in_panel)

    tables = {_ALL[table.lower()] for table in sheet.book.table_names() if is_reserved(table)}
    return {name.name for name in seen.values() if not is_ours(name)} | tables


def clash(taken: list[str], book: Book) -> BoardError:
    """The refusal for names of the user's that lifexl cannot do without."""
    return BoardError(
        f"has its own name {' and '.join(taken)}, which lifexl needs to record the board.",
        "Rename yours (Formulas > Name Manager), and try again",
        subject=book.title,
    )


def marks_macros(sheet: Sheet) -> bool:
    """Whether lifexl has put its macros into this sheet's workbook."""
    found = _seen_from(sheet, shared=True).get(MACROS)
    return found is not None and found.text.strip().removeprefix("=") == _MACROS_MARK


def mark_macros(book: Book) -> None:
    book.define(MACROS, None, _MACROS_MARK)
    book.define(MACROS_VERSION, None, "2")


def _title(name: Name) -> str | None:
    text = name.text.strip().removeprefix("=")
    return text[1:-1].replace('""', '"') if name.name == DATA and text.startswith('"') else None


def data_title(sheet: Sheet) -> str | None:
    """The name of this board's hidden sheet, if `new` or `format` has made it one."""
    found = _seen_from(sheet).get(DATA)
    title = _title(found) if found and (found.scope or BOARD in places(sheet)) else None
    return title if title and (title.startswith(DATA) or is_visible(sheet, PANEL)) else None  # or it is the user's


def data_titles(book: Book, but: Sheet | None = None) -> list[str]:
    return [title for name in _index(book).own if (title := _title(name)) and not (but and name.scope == but.name)]


def data_sheets(book: Book) -> list[Sheet]:
    """The hidden sheet of each board. One is listed twice if a copy of a board still shares it."""
    return [sheet for title in data_titles(book) if (sheet := book.sheet(title))]


def set_data_title(book: Book, scope: str | None, title: str) -> None:
    book.define(DATA, scope, '"' + title.replace('"', '""') + '"')


def outside_count(sheet: Sheet) -> str | None:
    found = _seen_from(sheet).get(OUTSIDE)
    return found.text.strip().removeprefix("=") if found else None


def most_states(sheet: Sheet) -> int:
    found = _index(sheet.book).own_by_scope[sheet.name].get(STATES)
    text = found.text.strip().removeprefix("=") if found else ""
    return min(int(text), MOST_STATES) if text.isdecimal() and len(text) < 9 else 2


def remember_states(sheet: Sheet, states: int) -> None:
    """A text grid holds no names, and the user may have this one for something else."""
    if states > most_states(sheet) and not sheet.extent and STATES not in users_names(sheet):
        sheet.book.define(STATES, sheet.name, str(states))


def define(sheet: Sheet, name: str, area: Area | None) -> None:
    sheet.book.define(name, sheet.name, area and reference(sheet.name, area))
