"""The player's wording of remedies, as keys to press."""

from lifexl.messages import Remedy, Wording


class _Keys(Wording):
    def offer(self, remedy: Remedy) -> str | None:
        return "press A to save under a new name" if "output" in remedy.options else None


KEYS = _Keys()
