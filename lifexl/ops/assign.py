"""The assign operation: a different worksheet for each pupil of a class, and one key to them all."""

import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lifexl.board.changing.changes import check_seed
from lifexl.classwork.making.class_key import class_key, seed_in
from lifexl.classwork.making.class_list import read_names
from lifexl.classwork.making.starts import class_of_runs
from lifexl.classwork.making.worksheet import Worksheet
from lifexl.classwork.names import file_names
from lifexl.classwork.scheme import digest
from lifexl.errors import FileError, UsageError
from lifexl.exports.handout import check_room
from lifexl.life.world import World
from lifexl.messages import Option, Remedy
from lifexl.storage import outputs
from lifexl.themes.catalogue import theme_named

MOST_KEY_CELLS, _MOST_KEY_ROWS = 10_000_000, 1_000_000
_SEEDS = 10**9


@dataclass(frozen=True)
class Assignment:
    """A class set. The pupil called `names[i]` has the worksheet `files[i]`. The same `seed` makes it again."""

    names: tuple[str, ...]
    files: tuple[str, ...]
    key: str
    seed: int
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        count, folder = len(self.files), Path(self.files[0]).parent
        many = f"{count} worksheets, from {self.names[0]} to {self.names[-1]}, are in {folder}. Their"
        what = many if count > 1 else f"{self.files[0]} is made. Its"
        return f"{what} answers are in {self.key}. The seed was {self.seed}."

    def as_dict(self) -> dict[str, Any]:
        """Return the fields that --json prints."""
        return {"names": self.names, "files": self.files, "key": self.key, "seed": self.seed, "notes": self.notes}


def assign(
    class_list: Path,
    folder: Path,
    key: Path | None,
    shape: tuple[int, int],
    gens: int,
    world: World,
    seed: int | None,
    force: bool,
) -> Assignment:
    """Make a class set. With no `seed`, that of the key which is being replaced keeps the worksheets as they were."""
    check_seed(seed)
    outputs.check_key(key := key or outputs.key_beside(folder, is_folder=True), folder)
    earlier = seed_in(key)
    seed = next(int(number) for number in (seed, earlier, secrets.randbelow(_SEEDS)) if number is not None)
    names = read_names(class_list)
    _check_size(len(names), shape, gens)
    paths = [folder / name for name in file_names((name, ".xlsx") for name in names)]
    for path in (key, *paths):
        outputs.check_not_read(path, class_list)
    if earlier is not None and not force:
        _check_key_holds_all(folder, paths, key)
    with outputs.making_folder(folder):
        files = outputs.Outputs([key], force, [class_list], batch=paths)
        runs, theme = class_of_runs(len(names), shape, world, gens, seed), theme_named("numbers").for_rule(world.rule)
        worksheet, class_set = Worksheet(runs[0], gens, theme), digest(f"{runs[0].start.tolist()} {world} {gens}")
        made = (worksheet.for_pupil(name, run, class_set) for name, run in zip(names, runs, strict=True))
        notes = files.save([class_key(names, runs, gens, theme, seed), *made])
    notes += worksheet.size_notes(Remedy("give a smaller ", Option("size")))
    return Assignment(tuple(names), tuple(map(str, paths)), str(key), seed, tuple(notes))


def _check_key_holds_all(folder: Path, paths: list[Path], key: Path) -> None:
    others = set(folder.glob("*.xlsx")) - set(paths)
    if other := next(filter(outputs.is_unchanged_output, sorted(others)), None):
        raise FileError(
            f"holds the answers to {other}, whose pupil is not in this list.",
            "Add new pupils at the end of the old list",
            Remedy("give another ", Option("key")),
            Remedy("add ", Option("force", True)),
            subject=key,
        )


def _check_size(pupils: int, shape: tuple[int, int], gens: int) -> None:
    height, width = shape
    if not gens:
        raise UsageError("A worksheet needs a board to fill in.", Remedy("Give ", Option("gens", 1), " or more"))
    check_room(height * width, gens, "size")
    if pupils * (gens + 1) * height * width > MOST_KEY_CELLS or pupils * (gens + 1) * (height + 2) > _MOST_KEY_ROWS:
        raise UsageError(
            f"The key to a class set holds up to {MOST_KEY_CELLS:,} cells, in {_MOST_KEY_ROWS:,} rows.",
            Remedy("Give fewer ", Option("gens"), " or a smaller ", Option("size")),
        )
