"""Reading a rule from its name, or from any of the ways that Life programs spell it."""

import re
import unicodedata
from base64 import b64decode
from dataclasses import replace

from lifexl.errors import UsageError, suggestion
from lifexl.life.rules import MOST_STATES, Neighbourhood, Rule
from lifexl.messages import Option, Remedy

# The rules of two states that count all eight neighbours.
LIFE_LIKE_RULES = {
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
GENERATIONS_RULES = {
    "Brian's Brain": "B2/S/C3",
    "Star Wars": "B2/S345/C4",
    "Banners": "B3457/S2367/C5",
    "Bloomerang": "B34678/S234/C24",
    "Caterpillars": "B378/S124567/C4",
    "Cooties": "B2/S23/C8",
    "Fireworks": "B13/S2/C21",
    "Frogs": "B34/S12/C3",
    "Lava": "B45678/S12345/C8",
    "Lines": "B458/S012345/C3",
    "Sticks": "B2/S3456/C6",
    "Transers": "B26/S345/C5",
    "Xtasy": "B2356/S1456/C16",
}
ISOTROPIC_RULES = {
    "tlife": "B3/S2-i34q",
    "LeapLife": "B2n3/S23-q",
    "Just Friends": "B2-a/S12",
    "Snowflakes": "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
    "Travelling Ts": "B3/S23-a5",
}
NAMED_RULES = LIFE_LIKE_RULES | GENERATIONS_RULES | ISOTROPIC_RULES
# These are ignored in a rule's name, so "Conway's Game of Life" is "Conway", and "Day and Night" is "Day & Night".
NAME_ENDINGS = tuple(
    f"{mark}S{name}" for mark in ("'", "\N{RIGHT SINGLE QUOTATION MARK}") for name in ("LIFE", "GAMEOFLIFE")
)
NAME_FILLERS = ("AND", "-", "_", "&", "'", "\N{RIGHT SINGLE QUOTATION MARK}")

_CONDITIONS = r"(?:\d(?:-?[CEKAINYQJRTWZ]+)?)*"
_BORN, _SURVIVES, _STATES = f"(?P<born>{_CONDITIONS})", f"(?P<survives>{_CONDITIONS})", r"(?P<states>\d{1,9})"
_SPELLINGS = (
    f"B{_BORN}[/_]?S{_SURVIVES}(?:[/_][CG]?{_STATES})?",
    f"S{_SURVIVES}[/_]?B{_BORN}(?:[/_][CG]?{_STATES})?",
    f"{_SURVIVES}/{_BORN}(?:/{_STATES})?",
    f"G{_STATES}[/_]?B{_BORN}[/_]?S{_SURVIVES}",  # Catagolue's
)
# A MAP rule has a bit for each of 512, 128 or 32 cases. The keys are the lengths of those bits in base64.
_MAP_LENGTHS = {86: Neighbourhood.MOORE, 22: Neighbourhood.HEXAGONAL, 6: Neighbourhood.VON_NEUMANN}

# Rules that lifexl does not run. They are recognised so that the refusal can name their family.
_OTHER_FAMILIES = {
    r"[BS\d/][BSCG\d/OMP-]*[OMP][BSCG\d/OMP-]*H": "a hexagonal rule with letters",
    r"[BS\d/]+L[EV]?": "a triangular rule",
    r"R\d+,.*": "a Larger than Life rule",
    r"W\d+": "a one-dimensional Wolfram rule",
    r".*(HISTORY|SUPER)|WIREWORLD|LANGTON.*|JVN29|NOBILI32|HUTTON32|CODD2?": "a multi-state rule",
}
_ADVICE = "Write a rule like B3/S23: born with 3 neighbours, survives with 2 or 3"


def name_key(name: str) -> str:
    """Return the form in which rules' names are compared: upper case, with no spaces, NAME_ENDINGS or NAME_FILLERS."""
    ignored = [*(f"{ending}$" for ending in NAME_ENDINGS), *NAME_FILLERS]
    return re.sub(
        "|".join(ignored), "", name.upper().replace(" ", "").replace("\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "I")
    )


_RULES_BY_KEY = {name_key(name): spelled.upper() for name, spelled in NAMED_RULES.items()}


def rule_name(rule: Rule | str) -> str:
    """Return the rule's name, or its spelling if it has no name."""
    return next((name for name, spelled in NAMED_RULES.items() if spelled == str(rule)), str(rule))


def parse_rule(text: str | Rule) -> Rule:
    """Read a rule from its name or from any spelling in docs/rules.md. Raise UsageError for other text."""
    if isinstance(text, Rule):
        return text
    typed, shown = "".join(unicodedata.normalize("NFKC", str(text)).split()), repr(str(text)[:60])
    if ":" in typed:
        raise UsageError(
            f"The rule {shown} has edges after its colon.", Remedy("Give those with ", Option("wrap")), _ADVICE
        )
    if typed[:3].upper() == "MAP" and len(typed) >= 3 + min(_MAP_LENGTHS):
        return _map_rule(typed[3:], shown)
    plain = _RULES_BY_KEY.get(name_key(typed), typed.upper())
    lettered = re.fullmatch(r"(.*)([HV])((?:[/_][CG]?\d+)?)", plain)  # the letter may stand before the states
    bare, neighbourhood = (lettered[1] + lettered[3], lettered[2]) if lettered else (plain, "")
    for spelling in _SPELLINGS:
        if (match := re.fullmatch(spelling, bare, re.ASCII)) and bare != "/":
            rule = _counting_rule(match["born"], match["survives"], Neighbourhood(neighbourhood), shown)
            return replace(rule, states=_states(match["states"], shown))
    for spelling, family in _OTHER_FAMILIES.items():
        if re.fullmatch(spelling, plain[:200]):
            raise UsageError(f"{shown} is {family}, which lifexl does not run.", _ADVICE)
    raise UsageError(f"{shown} is not a rule.{suggestion(str(text)[:60], NAMED_RULES)}", _ADVICE)


def _counting_rule(born: str, survives: str, neighbourhood: Neighbourhood, shown: str) -> Rule:
    """Build a rule from its birth and survival conditions. `shown` is the user's text, for error messages."""
    most, counts = len(neighbourhood.places), [int(digit) for digit in re.findall(r"\d", born + survives)]
    if max(counts, default=0) > most:
        raise UsageError(f"The rule {shown} counts {max(counts)} neighbours, but a cell has only {most}.", _ADVICE)
    if len(counts) == len(born + survives):
        return Rule(frozenset(map(int, born)), frozenset(map(int, survives)), neighbourhood=neighbourhood)
    if neighbourhood is not Neighbourhood.MOORE:
        raise UsageError(
            f"The rule {shown} has letters for the shapes of 8 neighbours, but a cell has only {most}.",
            f"Leave out those letters, or the {neighbourhood.value}",
        )
    from lifexl.life.hensel import read_conditions

    try:
        (born_counts, born_shapes), (survive_counts, shapes) = read_conditions(born), read_conditions(survives)
    except ValueError as error:
        raise UsageError(f"The rule {shown} {error}") from None
    return Rule(born_counts, survive_counts, born_shapes, shapes)


def _map_rule(text: str, shown: str) -> Rule:
    for length, neighbourhood in _MAP_LENGTHS.items():
        if match := re.fullmatch(rf"([A-Za-z0-9+/]{{{length}}})(?:==)?(?:/{_STATES})?", text, re.ASCII):
            return Rule(
                table=b64decode(f"{match[1]}=="), neighbourhood=neighbourhood, states=_states(match["states"], shown)
            )
    raise UsageError(f"{shown} is no whole MAP rule, which has 86, 22 or 6 characters after MAP.", "Copy all of it")


def _states(text: str | None, shown: str) -> int:
    if text is not None and not 2 <= int(text) <= MOST_STATES:
        raise UsageError(
            f"The rule {shown} gives {int(text)} as its number of states.", f"Give it from 2 to {MOST_STATES} states"
        )
    return int(text or 2)
