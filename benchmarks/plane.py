"""The open plane and isotropic rules, against Golly's HashLife and against dead edges."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

import lifexl
from benchmarks.measure import Cost, Table, call, process, side_by_side
from lifexl.life.formats import read_pattern
from lifexl.life.plane import window
from lifexl.life.rules import CONWAY
from tests.life.strategies import isotropic_rule
from tests.support.life import LIDKA, golly_population, golly_rle, soup

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "examples/sample.xlsx"
ISOTROPIC = ("B3/S2-i34q", "B3-cnqy/S23-k4r", "B2-a/S12")


def _command(*arguments: object) -> Callable[[], Cost]:
    return process(sys.executable, "-m", "lifexl", *arguments)


def _against_golly(table: Table, folder: Path, work: str, cells: np.ndarray, gens: int) -> None:
    (start := folder / "start.rle").write_text(golly_rle(cells, wrap="open"))
    options = ("-a", "HashLife", "-m", str(gens), "-i", str(gens))
    after, outside, _ = window.advance(cells, window.Outside(), gens, CONWAY)
    assert after.sum() + outside.population == golly_population(start, *options), "bgolly has other cells"
    ours, golly, loading = side_by_side(
        5,
        call(lifexl.evolve, cells, gens, wrap="open"),
        process("bgolly", "-q", "-q", *options, start),
        process("bgolly", "-q", "-q", "-a", "HashLife", "-m", 0, start),
    )
    table.slower(f"{work}, against bgolly's HashLife", ours.seconds, golly.seconds - loading.seconds, 3)


def _whole_processes(table: Table, folder: Path) -> None:
    out = folder / "out.xlsx"
    lifexl.new(gun := folder / "gun.xlsx", pattern="gosper", wrap="open")
    sample, far, analysis = side_by_side(
        11,
        _command("step", SAMPLE, "-o", out),
        _command("step", gun, "--gens", "1e12", "-o", out),
        _command("analyze", "acorn"),
    )
    assert lifexl.step(gun, 10**12).population == 166_666_666_713
    table.slower("step, the gun to 10^12, against step on the sample", far.seconds, sample.seconds, 3)
    table.slower("analyze acorn, against the same", analysis.seconds, sample.seconds, 10)


def _one_step(table: Table, folder: Path) -> None:
    plane, dead, out = folder / "plane.xlsx", folder / "dead.xlsx", folder / "out.xlsx"
    cells = lifexl.new(plane, pattern="gosper", size="80x80", wrap="open", gens=10**6).cells
    lifexl.new(dead, pattern=cells, size="80x80", gens=1)
    work = "one step, 80×80, the gun at 10^6 on the open plane, against dead edges"
    ours, theirs = side_by_side(41, *(call(lifexl.step, book, output=out) for book in (plane, dead)))
    table.slower(work, ours.seconds, theirs.seconds, 2)
    ours, theirs = side_by_side(11, *(_command("step", book, "-o", out) for book in (plane, dead)))
    table.slower("the same, as whole processes", ours.seconds, theirs.seconds, 2)


def _isotropic(table: Table) -> None:
    cells, random_rules = soup(1000, 1000), [isotropic_rule(seed, 0.5) for seed in range(3)]
    for what, rules in (("three isotropic rules in use", ISOTROPIC), ("three random isotropic rules", random_rules)):
        usual, *others = side_by_side(5, *(call(lifexl.evolve, cells, 300, rule) for rule in ("Life", *rules)))
        table.slower(f"the slowest of {what}, 1000×1000, against Conway's", max(others).seconds, usual.seconds, 10)


def run(table: Table, folder: Path) -> None:
    if shutil.which("bgolly"):
        _against_golly(table, folder, "Lidka to 32,768", read_pattern(LIDKA, "").cells, 32_768)
        _against_golly(table, folder, "a 256×256 soup to 8,192", soup(256, 256), 8192)
    _whole_processes(table, folder)
    _one_step(table, folder)
    _isotropic(table)
