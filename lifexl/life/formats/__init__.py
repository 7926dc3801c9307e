"""Pattern files and pasted patterns, recognised by their content."""

import re
from dataclasses import replace

from lifexl.life.formats import life_1, plaintext, rle
from lifexl.life.formats.common import BadPattern
from lifexl.life.pattern import Pattern

__all__ = ["BadPattern", "is_pattern_text", "read_pattern"]

_LINE_END = r"\n|(?<!\r)\r++\n|\r"
# Catagolue's address for an object ends in its code and its rule.
_APGCODE = r"(?:https?://\S+/object/)?(x[spq][0-9]{1,9}_[0-9a-z]+)(?:/(b[-\w]*s[-\w]*)/?)?"
_SIZE = r"\bx\s*=\s*\d+\s*+,?\s*+y\s*=\s*\d+"
_RUNS = r"[\d\sbo$.A-Xp-z]"
# More RLE after a pattern's end: under a header, or on a line of its own.
_MORE_RLE = rf"(?m){_SIZE}(?:[\s,]*rule\s*=\s*\S+)?{_RUNS}*!|^(?=[bo]*+[\d$])[\dbo$]*o[\d$]*+!"
# What forums put around a pattern.
_FORUM_MARKUP = r"^\s*code:\s*select all|\[/?code\]|^\s*```\w*"


def is_pattern_text(text: str) -> bool:
    """Return whether `text` is meant as a pattern itself, and not as the name of a pattern or of a file."""
    is_runs = re.fullmatch(r"[\d\s]*[bo][\d\sbo]*!|[\d\sbo]*\$(?:[\d\sbo$]*|.*!)", text.strip())
    return bool(is_runs or "\n" in text.strip() or re.fullmatch(_APGCODE, text.strip()) or re.search(_SIZE, text))


def read_pattern(text: str, name: str) -> Pattern | None:
    """Return the pattern in `text`, or None if it is in no pattern format. Raise BadPattern if it cannot be used."""
    text = re.sub(_FORUM_MARKUP, "", text[:2000], flags=re.I | re.M) + text[2000:]
    lines = [line.strip() for line in re.split(_LINE_END, text.rstrip("\x1a").rstrip())]
    first = next(filter(None, lines), "")
    body = [line for line in lines if line and line[0] not in "#!"]
    if first.startswith("[M2]"):
        from lifexl.life.formats import macrocell

        return macrocell.read(lines, name)
    if first.startswith("#MCell"):
        raise _mcell_refusal(lines)
    if re.match(r"#life\s*1\.06", first, re.I):
        return life_1.read_coordinates(lines, name)
    if re.match(r"#life\s*1\.05", first, re.I):
        return life_1.read_blocks(lines, name)
    if len(body) == 1 and (code := re.fullmatch(_APGCODE, body[0])):
        from lifexl.life.formats import apgcode

        return apgcode.read(code[1], name, code[2])
    from lifexl.life.formats import coordinates

    if not first.startswith("!") and (listed := coordinates.read(lines, name)):
        return listed
    if body and re.match(r"x\s*=", body[0], re.I):
        return _only_rle(_from_the_header(lines) if re.match(_SIZE, body[0]) else lines, name)
    if first.startswith("!") or (body and all(plaintext.is_row(line) for line in body)):
        placed = any(line.startswith("#P") for line in lines)
        return life_1.read_blocks(lines, name) if placed else plaintext.read(lines, name)
    runs, end, _ = "".join(body).partition("!")
    if re.fullmatch(r"[\dbo$\s]+", runs) and re.search(r"[bo$]", runs) and (end or "o" in runs):
        return _only_rle(lines, name)
    pasted = _from_the_header(lines)
    return _only_rle(pasted, name) if pasted and _ends_as_rle(pasted) else None


def _only_rle(lines: list[str], name: str) -> Pattern:
    """Read the RLE that `lines` begin with. Words may follow its `!`, but a second pattern is refused.

    In a file from a collection, which begins with a comment, all that follows is a remark by the format's own rules.
    """
    pattern = rle.read(lines, name)
    if not re.search(_MORE_RLE, "\n".join(line for line in lines if not line.startswith("#")).partition("!")[2]):
        return pattern
    if lines[0].startswith("#"):
        return replace(pattern, notes=(*pattern.notes, f"a second pattern follows the end of {name}, and was left out"))
    raise BadPattern("holds more than one pattern. Keep the one that you want, and take out the others")


def _from_the_header(lines: list[str]) -> list[str]:
    """Return the comments, and the RLE from its header on. The list is empty if there is no header.

    If the header and the cells are on one line, they are split into two.
    """
    for index, line in enumerate(lines):
        if not line.startswith("#") and (size := "=" in line and re.search(_SIZE, line)):
            header = line[size.start() :]
            joined = re.match(rf"({_SIZE}(?:[\s,]*rule\s*=\s*\S+)?)\s++({_RUNS}*[$!].*)", header)
            comments = [line for line in lines[:index] if line.startswith("#")]
            return [*comments, *(joined.groups() if joined else [header]), *lines[index + 1 :]]
    return []


def _ends_as_rle(lines: list[str]) -> bool:
    """Return whether runs and a `!` follow the header. That tells RLE from a grid with a title like `x = 3, y = 3`."""
    _, *body = [line for line in lines if not line.startswith("#")]
    return bool(re.match(f"{_RUNS}*!", "".join(body)))


def _mcell_refusal(lines: list[str]) -> BadPattern:
    game = next((line[6:40] for line in lines if line.startswith("#GAME ")), "Life")
    is_run = game.strip() in ("Life", "Generations")
    way_out = "Open it in Golly and save it as RLE" if is_run else "lifexl runs only Life and rules like it"
    return BadPattern(
        f"is an MCell (.mcl) file of the family {game!r}, and lifexl does not read that format. {way_out}"
    )
