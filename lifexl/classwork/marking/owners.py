"""Whose each file is, going by its folders and its name.

    Moodle      Ann Lee_1234_assignsubmission_file/worksheet.xlsx, or the same with no folder
    Canvas      leeann_LATE_1234_5678_worksheet.xlsx
    Teams       Submitted files/Ann Lee/Homework/Version 2/worksheet.xlsx
    Classroom   Ann Lee - worksheet.xlsx

Anything else is named by the first folder, or piece of a file's name, that tells the pupils apart.
"""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from lifexl.classwork.marking.collecting import Found
from lifexl.classwork.names import one_line

_MOODLE = re.compile(r"(?P<name>.+?)_+(?P<number>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_MOODLE_NUMBER = re.compile(r"_(\d+)_assignsubmission_")
_CANVAS = re.compile(
    r"(?P<name>[^\W_][\w-]*?)(?:_(?i:late))?_(?!(?:19|20)\d\d_(?:0?\d|1[0-2])_\d\d?\D)\d+_\d+_(?P<file>.+)"
)
_CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?(?P<name>anon_[^\W_]+)_\d+_(?P<file>.+)")
_VERSION = re.compile(r"(?i)(?:versi\w*|versão|versjon|wersja|verze|версия) (\d{1,9})")
_SUBMITTED, _WORKING = "Submitted files", "Working files"
_COPY = re.compile(r"(?i)^copy of | ?\(\d+\)$")
_NO_NAME = re.compile(r"(?i)|worksheet([ -]?\d+)?|copy|(.* - )?student work|submitted files|working files|submissions")


class Owner(NamedTuple):
    """The pupil who handed a file in. `name` is empty if the path does not show it.

    `stem` is what to call the pupil's feedback. It keeps Moodle's and Canvas's numbers, which say whose it is to them.
    `folder` identifies the pupil to a platform, and is empty if the path is not a platform's.
    """

    name: str
    stem: str
    folder: tuple[str, ...] = ()

    @property
    def is_anonymous(self) -> bool:
        """Whether the platform gives a code for the pupil, as it does when marking is blind."""
        return self.name.startswith("anon ") or self.name[-1:].isdigit()


def superseded(found: Sequence[Found]) -> set[str]:
    """Return the titles of the files in an earlier version, and of Teams' working files that were handed in."""
    versions = {file.title: version for file in found if (version := _version(file.parts))}
    latest: dict[tuple[str, ...], int] = {}
    for folder, number in (versions[file.title] for file in found if file.is_wanted and file.title in versions):
        latest[folder] = max(number, latest.get(folder, 0))
    earlier = {title for title, (folder, number) in versions.items() if number < latest.get(folder, 0)}
    handed_in = {_assignment(file.parts, _SUBMITTED) for file in found} - {None}
    return earlier | {file.title for file in found if _assignment(file.parts, _WORKING) in handed_in}


def _version(parts: tuple[str, ...]) -> tuple[tuple[str, ...], int] | None:
    """Return the folder that holds a file's `Version N` folder, and that N."""
    found = [(parts[:at], int(match[1])) for at, part in enumerate(parts[:-1]) if (match := _VERSION.fullmatch(part))]
    return found[-1] if found else None


def _assignment(parts: tuple[str, ...], library: str) -> tuple[str, ...] | None:
    """Return the class, the pupil and the assignment of a file that is in that `library` of Teams."""
    at = parts.index(library) if library in parts else None
    return None if at is None else (*parts[:at], *parts[at + 1 : at + 3])


def owners(found: Sequence[Found], papers: Sequence[str]) -> list[Owner]:
    """Return the owner of each file. None may be `superseded`. `papers` says which work each is, or is empty."""
    versions = ((file, _version(file.parts)) for file in found)
    wanted = {(*version[0], "") if version else file.parts for file, version in versions if file.is_wanted or version}
    levels = zip(*(parts[:-1] for parts in wanted), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels))) if len(wanted) > 1 else None
    paths = [file.parts[min(len(file.parts) - 1, file.given if shared is None else shared) :] for file in found]
    known = [_on_platform(file.parts, path) for file, path in zip(found, paths, strict=True)]
    unknown = {
        at: (_pieces(paths[at]), papers[at]) for at, file in enumerate(found) if file.is_wanted and not known[at]
    }
    named = _names(unknown)
    names = [named.get(at, "") for at in range(len(found))]
    return _numbered([owner or Owner(name, name) for owner, name in zip(known, names, strict=True)])


def _numbered(found: list[Owner]) -> list[Owner]:
    """Add Moodle's number to each name that several pupils have, as they all do when marking is blind."""
    numbers = [(owner.name, match[1] if (match := _MOODLE_NUMBER.search(owner.stem)) else "") for owner in found]
    counts = Counter(name for name, number in set(numbers) if number)
    return [
        owner._replace(name=f"{name} {number}") if number and counts[name] > 1 else owner
        for owner, (name, number) in zip(found, numbers, strict=True)
    ]


def _on_platform(parts: tuple[str, ...], path: tuple[str, ...]) -> Owner | None:
    """Return the owner if the file is named in a platform's way. `path` is `parts` without the class's own folders."""
    stem = os.path.splitext(parts[-1])[0]
    for at, part in enumerate(parts):
        is_file = at == len(parts) - 1 or part.lower().endswith(".zip")
        canvas = is_file and (_CANVAS_ANONYMOUS.fullmatch(part) or _CANVAS.fullmatch(part))
        if match := _MOODLE.fullmatch(part) or (canvas if at >= len(parts) - len(path) else None):
            tag = part[: match.start("file")].rstrip("_")
            name = one_line(match["name"].replace("_", " "))
            return Owner(
                name,
                stem if at == len(parts) - 1 else f"{tag}_{stem}",
                (*parts[:at], match.groupdict().get("number") or tag),
            )
    if (version := _version(path)) and version[0]:
        at = len(parts) - len(path) + max(0, len(version[0]) - 2)
        name = one_line(parts[at].removesuffix(".zip"))
        return Owner(name, name, parts[: at + 1])
    return None


def _pieces(path: tuple[str, ...]) -> tuple[str, ...]:
    """Return each of the folders, and each piece of the file's name, that could be a pupil's name."""
    folders = (re.sub(r"(?i)\.zip$", "", part) for part in path[:-1] if not _VERSION.fullmatch(part))
    texts = (one_line(_COPY.sub("", text)) for text in (*folders, *os.path.splitext(path[-1])[0].split(" - ")))
    return tuple(text for text in texts if not _NO_NAME.fullmatch(text))


def _names(files: Mapping[int, tuple[tuple[str, ...], str]]) -> dict[int, str]:
    """Return the pupil's name for each of `files`, which are the pieces of a path and a paper.

    The first piece is the name, unless every file has it, or it stands for a group. A group has the same paper under
    several names. If most files are in groups, the other folders beside them are groups too.
    """
    under: dict[str, dict[int, tuple[tuple[str, ...], str]]] = {}
    for at, (pieces, paper) in files.items():
        under.setdefault("".join(pieces[:1]), {})[at] = pieces[1:], paper

    def is_group(name: str) -> bool:
        below = {(paper, pieces[0]) for pieces, paper in under[name].values() if pieces}
        return len(below) > len({paper for paper, _ in below}) or (len(under) == 1 < len(files) and bool(below))

    groups = set(filter(is_group, under))
    groups = set(under) if 2 * sum(len(under[name]) for name in groups) > len(files) else groups
    below = {at: found for name in groups if name for at, found in _names(under[name]).items()}
    return {at: below.get(at) or name for name, members in under.items() for at in members}
