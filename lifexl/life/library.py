"""Classic patterns, with their discoverers as the Life Lexicon (release 29, 2018) gives them."""

import re
from dataclasses import dataclass

from lifexl.errors import BoardError, suggestion
from lifexl.life.engine import Grid
from lifexl.life.formats import rle
from lifexl.life.pattern import Pattern
from lifexl.messages import Command, Remedy


@dataclass(frozen=True)
class Classic:
    """A spaceship or gun repeats after `period`. A methuselah has none, and settles at `lifespan`."""

    name: str
    kind: str
    period: int | None
    discoverer: str
    rle: str
    lifespan: int | None = None

    @property
    def cells(self) -> Grid:
        return rle.read([self.rle], self.name).cells

    def pattern(self) -> Pattern:
        return Pattern(self.cells, self.name, room=40 if self.kind == "methuselah" else Pattern.room)


STILL, OSCILLATOR, SPACESHIP, GUN, METHUSELAH = "still life", "oscillator", "spaceship", "gun", "methuselah"
_CONWAY, _UNKNOWN = "John Conway", "unknown"

CLASSICS = (
    Classic("block", STILL, 1, _UNKNOWN, "2o$2o"),
    Classic("beehive", STILL, 1, _UNKNOWN, "b2o$o2bo$b2o"),
    Classic("loaf", STILL, 1, _UNKNOWN, "b2o$o2bo$bobo$2bo"),
    Classic("boat", STILL, 1, _UNKNOWN, "2o$obo$bo"),
    Classic("ship", STILL, 1, _UNKNOWN, "2o$obo$b2o"),
    Classic("tub", STILL, 1, _UNKNOWN, "bo$obo$bo"),
    Classic("pond", STILL, 1, _UNKNOWN, "b2o$o2bo$o2bo$b2o"),
    Classic("barge", STILL, 1, _UNKNOWN, "bo$obo$bobo$2bo"),
    Classic("long-boat", STILL, 1, _UNKNOWN, "2o$obo$bobo$2bo"),
    Classic("snake", STILL, 1, _UNKNOWN, "2obo$ob2o"),
    Classic("eater", STILL, 1, "Bill Gosper", "2o$obo$2bo$2b2o"),
    Classic("blinker", OSCILLATOR, 2, _CONWAY, "3o"),
    Classic("toad", OSCILLATOR, 2, "Simon Norton", "b3o$3o"),
    Classic("beacon", OSCILLATOR, 2, _CONWAY, "2o$o$3bo$2b2o"),
    Classic("clock", OSCILLATOR, 2, "Simon Norton", "2bo$obo$bobo$bo"),
    Classic(
        "pulsar",
        OSCILLATOR,
        3,
        _CONWAY,
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o",
    ),
    Classic("mold", OSCILLATOR, 4, "Achim Flammenkamp", "3b2o$2bo2bo$o2bobo$4bo$ob2o$bo"),
    Classic("octagon-2", OSCILLATOR, 5, "Sol Goodman, Arthur Taber", "3b2o$2bo2bo$bo4bo$o6bo$o6bo$bo4bo$2bo2bo$3b2o"),
    Classic("figure-eight", OSCILLATOR, 8, "Simon Norton", "3o$3o$3o$3b3o$3b3o$3b3o"),
    Classic("koks-galaxy", OSCILLATOR, 8, "Jan Kok", "6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o"),
    Classic("tumbler", OSCILLATOR, 14, "George Collins", "bo5bo$obo3bobo$o2bobo2bo$2bo3bo$2b2ob2o"),
    Classic("pentadecathlon", OSCILLATOR, 15, _CONWAY, "2bo4bo$2ob4ob2o$2bo4bo"),
    Classic("queen-bee-shuttle", OSCILLATOR, 30, "Bill Gosper", "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo"),
    Classic("glider", SPACESHIP, 4, "Richard Guy", "bo$2bo$3o"),
    Classic("lightweight-spaceship", SPACESHIP, 4, _CONWAY, "bo2bo$o$o3bo$4o"),
    Classic("middleweight-spaceship", SPACESHIP, 4, _CONWAY, "3bo$bo3bo$o$o4bo$5o"),
    Classic("heavyweight-spaceship", SPACESHIP, 4, _CONWAY, "3b2o$bo4bo$o$o5bo$6o"),
    Classic("loafer", SPACESHIP, 7, "Josh Ball", "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o"),
    Classic("copperhead", SPACESHIP, 10, "zdr", "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o"),
    Classic(
        "gosper-glider-gun",
        GUN,
        30,
        "Bill Gosper",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o",
    ),
    Classic(
        "simkin-glider-gun",
        GUN,
        120,
        "Michael Simkin",
        "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo",
    ),
    Classic("r-pentomino", METHUSELAH, None, _UNKNOWN, "b2o$2o$bo", 1103),
    Classic("pi-heptomino", METHUSELAH, None, _UNKNOWN, "3o$obo$obo", 173),
    Classic("b-heptomino", METHUSELAH, None, _UNKNOWN, "ob2o$3o$bo", 148),
    Classic("thunderbird", METHUSELAH, None, _UNKNOWN, "3o2$bo$bo$bo", 243),
    Classic("diehard", METHUSELAH, None, _UNKNOWN, "6bo$2o$bo3b3o", 130),
    Classic("acorn", METHUSELAH, None, "Charles Corderman", "bo$3bo$2o2b3o", 5206),
    Classic("macro-sample", "sample", None, "the classic macro's author", "$4bo$3bo$2bo$3bo$4bo$8b", 10),
)

_SHORT_NAMES = {
    "lwss": "lightweight-spaceship",
    "mwss": "middleweight-spaceship",
    "hwss": "heavyweight-spaceship",
    "gosper": "gosper-glider-gun",
    "glidergun": "gosper-glider-gun",
    "gospergun": "gosper-glider-gun",
}


def _key(name: str) -> str:
    return re.sub(r"[-_' ]", "", name.lower())


def lookup(name: str) -> Classic | None:
    """Letter case, spaces and hyphens do not count."""
    key = _key(_SHORT_NAMES.get(_key(name), name))
    return next((classic for classic in CLASSICS if _key(classic.name) == key), None)


def named(name: str, what: str = "no built-in pattern") -> Classic:
    classic = lookup(name)
    if classic is None:
        near = suggestion(name, (classic.name for classic in CLASSICS))
        raise BoardError(f"{name!r} is {what}.{near}", Remedy("For the built-in ones, see ", Command("patterns")))
    return classic
