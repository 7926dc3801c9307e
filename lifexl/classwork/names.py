"""Pupils' names: as one line of text, and as the names of their files."""

import re
import unicodedata
from collections.abc import Iterable

_LONGEST_STEM = 180  # bytes, of the 255 that a disk allows
_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$) *(\..*)?")


def one_line(text: str) -> str:
    """Return `text` with single spaces, no control characters, and each accent joined to its letter."""
    letters = (" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text.lstrip("\ufeff"))
    return " ".join(unicodedata.normalize("NFC", "".join(letters)).split())


def _words(name: str) -> list[str]:
    return re.findall(
        r"[^\W_]+", "".join(c for c in unicodedata.normalize("NFKD", name) if c.isascii() or c.isalnum()).casefold()
    )


def is_same_name(first: str, second: str) -> bool:
    """Return whether each word of one name is in the other, as with `Ann`, `Ann Lee`, `Lee, Ann` and `leeann`."""
    pairs = ((_words(one), "".join(_words(other))) for one, other in ((first, second), (second, first)))
    return any(words and all(word in letters for word in words) for words, letters in pairs)


def file_names(wanted: Iterable[tuple[str, str]]) -> list[str]:
    """Return a name for each stem and ending, which every system allows and can tell from the others."""
    names: dict[str, str] = {}
    counts: dict[str, int] = {}
    for text, suffix in wanted:
        stem = one_line(re.sub(r'[<>:"/\\|?*]', " ", text)).encode()[:_LONGEST_STEM].decode(errors="ignore")
        stem = stem.lstrip(". -~$").rstrip(". ") or "Pupil"
        stem = f"_{stem}" if _DEVICES.fullmatch(stem) else stem
        name, key = stem + suffix, (stem + suffix).casefold()
        while name.casefold() in names:
            counts[key] = counts.get(key, 1) + 1
            name = f"{stem} ({counts[key]}){suffix}"
        names[name.casefold()] = name
    return list(names.values())
