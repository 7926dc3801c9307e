"""Random rules for property tests."""

import random

from hypothesis import strategies as st

from lifexl.life.hensel import letters


def isotropic_rule(seed, share=0.4):
    chance = random.Random(seed)
    born, survives = (
        "".join(
            f"{count}{letter}" for count in range(9) for letter in letters(count) or [""] if chance.random() < share
        )
        for _ in "BS"
    )
    return f"B{born}/S{survives}"


counts = st.sets(st.sampled_from("012345678")).map(lambda digits: "".join(sorted(digits)))
totalistic_rules = st.just("B3/S23") | st.builds("B{}/S{}".format, counts, counts)
rules = totalistic_rules | st.integers(0, 30).map(isotropic_rule)
open_rules = rules.map(lambda rule: rule.replace("B0", "B"))
# Their patterns stay small enough for the set-based Life to follow for hundreds of generations.
calm_rules = st.sampled_from(["B3/S23", "B36/S23", "B3/S2-i34q", "B3-cnqy/S23-k4r", "B36/S125", "B2-a/S12"])
