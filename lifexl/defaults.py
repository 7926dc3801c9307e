"""The numbers that stand where the caller gives none."""


class Default(int):
    """It equals the same number given by the caller, and can still be told from it."""


DEFAULT_ANALYSIS_GENS = Default(10_000)
DEFAULT_FRAME_MS = Default(100)
