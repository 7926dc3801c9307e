"""Rules and edges: how they are spelled and what they mean."""

import re
import unicodedata
from dataclasses import dataclass

from lifexl.errors import UsageError, suggestion
from lifexl.messages import Option, Remedy

OPEN = "open"
BOUNDED_WRAPS = ("none", "x", "y", "both")
WRAPS = (*BOUNDED_WRAPS, OPEN)
EDGE_WORDS = {
    "none": "Dead edges",
    "x": "Left joins right",
    "y": "Top joins bottom",
    "both": "All edges join",
    OPEN: "No edges (endless)",
}

NAMED_RULES = {
    "Conway's Life": "B3/S23",
    "Life": "B3/S23",
    "Conway": "B3/S23",
    "HighLife": "B36/S23",
    "Seeds": "B2/S",
    "Day & Night": "B3678/S34678",
    "Life without Death": "B3/S012345678",
    "Maze": "B3/S12345",
    "2x2": "B36/S125",
    "Diamoeba": "B35678/S5678",
    "Morley": "B368/S245",
    "Replicator": "B1357/S1357",
}
# These do not count in a rule's name.
NAME_ENDINGS = tuple(
    f"{mark}S{name}" for mark in ("'", "\N{RIGHT SINGLE QUOTATION MARK}") for name in ("LIFE", "GAMEOFLIFE")
)
NAME_FILLERS = ("AND", "-", "_", "&", "'")

_CONDITIONS = r"(?:\d(?:-?[CEKAINYQJRTWZ]+)?)*"
_BORN, _SURVIVES = f"(?P<born>{_CONDITIONS})", f"(?P<survives>{_CONDITIONS})"
_SPELLINGS = (f"B{_BORN}[/_]?S{_SURVIVES}", f"S{_SURVIVES}[/_]?B{_BORN}", f"{_SURVIVES}/{_BORN}")

_OTHER_FAMILIES = {
    rf"[BS]?{_CONDITIONS}/[BS]?{_CONDITIONS}/[CG]?\d+|G\d+B\d*S\d*": "a Generations rule",
    r"BRIAN\W?S?BRAIN|STARWARS": "a multi-state Generations rule",
    r"[BS\d/][BS\d/OMP-]*H": "a hexagonal rule",
    r"[BS\d/]+V": "a von Neumann rule",
    r"[BS\d/]+L[EV]?": "a triangular rule",
    r"R\d+,.*": "a Larger than Life rule",
    r"MAP.*": "a MAP rule",
    r"W\d+": "a one-dimensional Wolfram rule",
    r".*(HISTORY|SUPER)|WIREWORLD|LANGTON.*|JVN29|NOBILI32|HUTTON32|CODD2?": "a multi-state rule",
}


@dataclass(frozen=True)
class Rule:
    """The numbers of live neighbours with which a dead cell is born and a live one survives.

    An isotropic non-totalistic rule adds shapes, such as `2i`, of numbers that do not count in every shape.
    """

    born: frozenset[int]
    survives: frozenset[int]
    born_shapes: frozenset[str] = frozenset()
    survives_shapes: frozenset[str] = frozenset()

    @property
    def is_totalistic(self) -> bool:
        return not self.born_shapes and not self.survives_shapes

    @property
    def has_open_plane(self) -> bool:
        return 0 not in self.born

    def __str__(self) -> str:
        if self.is_totalistic:
            return f"B{digits(self.born)}/S{digits(self.survives)}"
        from lifexl.life.neighbourhoods import write_conditions as written

        return f"B{written(self.born, self.born_shapes)}/S{written(self.survives, self.survives_shapes)}"


CONWAY = Rule(frozenset({3}), frozenset({2, 3}))


def digits(counts: frozenset[int]) -> str:
    return "".join(map(str, sorted(counts)))


def _name_key(name: str) -> str:
    ignored = [*(f"{ending}$" for ending in NAME_ENDINGS), *NAME_FILLERS]
    return re.sub("|".join(ignored), "", name.upper().replace(" ", ""))


RULES_BY_KEY = {_name_key(name): rule for name, rule in NAMED_RULES.items()}
_ISOTROPIC_BY_KEY = {"TLIFE": "B3/S2-I34Q"}  # apart, since formulas cannot read it


def rule_name(rule: Rule | str) -> str:
    """Its name, or its spelling if it has none."""
    return next((name for name, spelled in NAMED_RULES.items() if spelled == str(rule)), str(rule))


def parse_rule(text: str | Rule) -> Rule:
    """Read `B3/S23`, `b3s23`, `S23/B3`, `23/3` (survival first), `B3/S2-i34q` or a name such as `HighLife`."""
    if isinstance(text, Rule):
        return text
    plain = "".join(unicodedata.normalize("NFKC", str(text)).upper().split())
    plain = RULES_BY_KEY.get(_name_key(plain), _ISOTROPIC_BY_KEY.get(plain, plain))
    shown = repr(str(text)[:60])
    advice = "Write a rule like B3/S23: born with 3 neighbours, survives with 2 or 3"
    for spelling in _SPELLINGS:
        if (match := re.fullmatch(spelling, plain, re.ASCII)) and plain != "/":
            if "9" in plain:
                raise UsageError(f"The rule {shown} counts 9 neighbours, but a cell has only 8.", advice)
            return _rule(match["born"], match["survives"], shown)
    if ":" in plain:
        raise UsageError(
            f"The rule {shown} has edges after its colon.", Remedy("Give those with ", Option("wrap")), advice
        )
    for spelling, family in _OTHER_FAMILIES.items():
        if re.fullmatch(spelling, plain[:200]):
            raise UsageError(f"{shown} is {family}, which lifexl does not run.", advice)
    raise UsageError(f"{shown} is not a rule.{suggestion(str(text)[:60], NAMED_RULES)}", advice)


def _rule(born: str, survives: str, shown: str) -> Rule:
    if not (born + survives).strip("012345678"):
        return Rule(frozenset(map(int, born)), frozenset(map(int, survives)))
    from lifexl.life.neighbourhoods import read_conditions

    try:
        (born_counts, born_shapes), (counts, shapes) = read_conditions(born), read_conditions(survives)
    except ValueError as error:
        raise UsageError(f"The rule {shown} {error}") from None
    return Rule(born_counts, counts, born_shapes, shapes)


def wrap_named(text: str) -> str | None:
    """One of WRAPS, from itself or from its words."""
    plain = " ".join(text.lower().split())
    return next((wrap for wrap, words in EDGE_WORDS.items() if plain in (wrap, words.lower())), None)


def parse_wrap(text: str) -> str:
    wrap = wrap_named(str(text))
    if wrap is None:
        raise UsageError(
            f"{text!r} is not a wrap. Use none (dead cells all round), x (left joins right), "
            "y (top joins bottom), both, or open (no edges)."
        )
    return wrap


def wrapped_axes(wrap: str) -> tuple[bool, bool]:
    """Whether left joins right, and whether top joins bottom."""
    return wrap in ("x", "both"), wrap in ("y", "both")
