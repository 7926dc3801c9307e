"""Comparing a class's files with each other. What is alike is pointed out, and no mark changes for it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from lifexl.classwork.marking.owners import Owner
from lifexl.classwork.marking.pupil_file import PupilFile
from lifexl.classwork.names import is_same_name

_Key = TypeVar("_Key", bound=Hashable)
_Group = tuple[int, ...]  # places in the list of files


def named(files: Sequence[PupilFile], owners: Sequence[Owner]) -> list[PupilFile]:
    """Give each file its pupil's name, and a note if that is not the name in it, or the one that it was made for.

    The name in the file comes first. It gives way to the owner's if a platform says that someone else handed in a
    worksheet that was made for that name, or if the pupil of that name has handed in the same paper too.
    """
    pairs = list(zip(files, owners, strict=True))
    present = {(file.paper, file.mark.name) for file, owner in pairs if is_same_name(file.mark.name, owner.name)}

    def with_name(file: PupilFile, owner: Owner) -> PupilFile:
        name, notes = file.mark.name, list(file.mark.notes)
        is_anothers = (file.paper, name) in present or (
            owner.folder and name == file.made_for and not owner.is_anonymous
        )
        if not name:
            name = file.made_for if not owner.name or is_same_name(file.made_for, owner.name) else owner.name
        elif is_anothers and owner.name and not is_same_name(name, owner.name):
            name, notes = owner.name, notes + [f"the name in it is {name}"] * (name != file.made_for)
        if file.made_for and not is_same_name(file.made_for, name):
            notes.append(f"this worksheet was made for {file.made_for}")
        return file._replace(mark=replace(file.mark, name=name, notes=tuple(notes)))

    return [with_name(*pair) for pair in pairs]


def likenesses(files: Sequence[PupilFile]) -> list[str]:
    """Return a note on each set of files that are the same, or that have the same worksheet, name or wrong boards."""
    files = [file for file in files if not file.mark.error]
    counts = Counter(file.mark.name for file in files)
    labels = [file.mark.name if file.mark.name and counts[file.mark.name] == 1 else file.mark.file for file in files]

    identical = set(_shared(files, lambda file: [file.contents] * file.mark.is_attempted).values())
    said = dict.fromkeys(sorted(identical), "handed in identical files")
    for (_, pupil), group in _shared(
        files, lambda file: [(file.worksheet, file.made_for)] * bool(file.made_for)
    ).items():
        said.setdefault(group, f"each have the worksheet that was made for {pupil}")
    for (_, name), group in _shared(files, lambda file: [(file.paper, file.mark.name)] * bool(file.mark.name)).items():
        said.setdefault(group, f"each have the name {name}")
    tasks: dict[_Group, list[str]] = {}
    for (_, task, _), group in _shared(files, _wrong_boards).items():
        tasks.setdefault(group, []).append(str(task))
    slips = [
        (group, f"have identical slips in task{'s' * (len(numbers) > 1)} {', '.join(numbers)}, which may be chance")
        for group, numbers in tasks.items()
        if group not in identical
    ]
    return [
        f"{', '.join(labels[index] for index in group[:-1])} and {labels[group[-1]]} {what}"
        for group, what in [*said.items(), *slips]
    ]


def _wrong_boards(file: PupilFile) -> list[tuple[str, int, bytes]]:
    return [(file.paper, task.task, task.board) for task in file.mark.tasks if task.board]


def _shared(files: Sequence[PupilFile], keys: Callable[[PupilFile], Iterable[_Key]]) -> dict[_Key, _Group]:
    """Return each key that several files have, and which files those are."""
    groups: dict[_Key, list[int]] = {}
    for index, file in enumerate(files):
        for key in keys(file):
            groups.setdefault(key, []).append(index)
    return {key: tuple(group) for key, group in groups.items() if len(group) > 1}
