"""Default values for numeric options."""


class Default(int):
    """An int that marks a default, so that `isinstance` can tell it from the same number given by the caller."""


DEFAULT_ANALYSIS_GENS = Default(10_000)
DEFAULT_FRAME_MS = Default(100)
