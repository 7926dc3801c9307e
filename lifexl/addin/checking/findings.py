"""What the check has found, and the short report that it ends with."""

import platform
import re
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import lifexl
from lifexl.addin.settings import Places, Settings

# A path or a web address that is in no known folder: up to the line's last slash, and on to the end of that sentence.
_PATH = re.compile(r"(?<![\w>\\/])(?:\w+:[\\/]|\\\\|/(?=\w+/)|(?:\w+ )?\w+:Users:)(?:.*[\\/])?.*?(?=[.,;:](?:\s|$)|$)")


class Finding(NamedTuple):
    """One line of the check's output. The report repeats it if it is a problem or is `notable`."""

    ok: bool
    text: str
    notable: bool = False

    def __str__(self) -> str:
        return f"{'PROBLEM' if not self.ok else 'note' if self.notable else 'ok':7}  {self.text}"


def report(findings: Sequence[Finding], places: Places) -> str:
    """Return a summary for a bug report. It holds no personal paths, so that it can be pasted in public."""
    problems = sum(not finding.ok for finding in findings)
    passed = sum(finding.ok and not finding.notable for finding in findings)
    lines = [
        f"lifexl {lifexl.__version__}, xlwings {metadata.version('xlwings')}, Python {platform.python_version()}, "
        f"{platform.platform()}",
        f"{passed} passed, {problems} failed",
        *(" ".join(str(finding).split()) for finding in findings if finding.notable or not finding.ok),
    ]
    return "\n".join(_without_paths(line, places) for line in lines)


def _without_paths(text: str, places: Places) -> str:
    known = [
        (places.own, "<lifexl's folder>"),
        (places.startup, "<Excel's startup folder>"),
        (places.scripts, "<Excel's scripts folder>"),
        (Settings.load(places.own).interpreter, "<Python>"),
        (sys.prefix, "<Python's folder>"),
        (Path.home(), "<home>"),
    ]
    for path, word in known:
        if parts := re.findall(r"[^\\/]+", str(path or "")):  # an error's own text may double each backslash
            text = re.sub(r"[\\/]*" + r"[\\/]+".join(map(re.escape, parts)) + r"(?!\w)", word, text, flags=re.I)
    return re.sub(rf"\b{re.escape(Path.home().name)}\b", "<user>", _PATH.sub("<a path>", text))
