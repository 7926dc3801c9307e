"""The built-in templates. To add one, add an entry to THEMES."""

from typing import Any

from lifexl.errors import UsageError, suggestion
from lifexl.themes.theme import AgeTheme, Band, ChangesTheme, CheckboxTheme, NumbersTheme, Theme

_DARK: dict[str, Any] = {
    "dead": "10151D",
    "grid": "252E3D",
    "frame": "475569",
    "paper": "1C2430",
    "ink": "E5E9F0",
    "field": "334155",
    "background": "07090E",
}

THEMES = (
    Theme("classic", "Black on white."),
    Theme("dark", "Green on black.", **_DARK, live="4ADE80", sample="acorn", sample_gens=60),
    NumbersTheme("numbers", "Keeps the 0s and 1s visible.", live="1E3A8A", frame="1E3A8A", sample="tumbler"),
    AgeTheme(
        "age",
        "Cells turn yellow once they have survived 5 generations, and red at 7.",
        live="1F2937",
        bands=(Band(5, "FACC15", "Yellow from age", "LifeYellowAge"), Band(7, "DC2626", "Red from age", "LifeRedAge")),
        sample="r-pentomino",
        sample_gens=90,
    ),
    AgeTheme(
        "heat",
        "A graded, colour-blind-safe scale of age.",
        **_DARK,
        live="FDE725",
        # Steps of the viridis scale, by Stéfan van der Walt and Nathaniel Smith: each darker than the last.
        bands=(
            Band(1, "B5DE2B", "Age 1"),
            Band(2, "6ECE58", "Age 2 to 3"),
            Band(4, "35B779", "Age 4 to 7"),
            Band(8, "1F9E89", "Age 8 to 15"),
            Band(16, "26828E", "Age 16 to 31"),
            Band(32, "31688E", "Age 32 and over"),
        ),
        sample="r-pentomino",
        sample_gens=90,
    ),
    ChangesTheme(
        "changes",
        "Shows which cells will be born, survive and die next. For teaching the rules.",
        live="16324F",
        frame="16324F",
        sample="pulsar",
    ),
    CheckboxTheme(
        "checkbox",
        "TRUE and FALSE cells, which Excel 365 shows as checkboxes to click.",
        live="0F766E",
        frame="134E4A",
        sample="pentadecathlon",
    ),
    Theme(
        "formulas",
        "Life in formulas alone, with no macros and no Python. For new workbooks only.",
        live="5B21B6",
        frame="3B0764",
        needs_formulas=True,
        sample="r-pentomino",
    ),
)
BACKGROUNDS = frozenset(theme.background for theme in THEMES if theme.background)


def stored_theme(name: str | None) -> Theme:
    """Return the theme that a workbook names, or the classic one if this version has no theme of that name."""
    return next((theme for theme in THEMES if theme.name == name), THEMES[0])


def theme_named(name: str) -> Theme:
    known = {theme.name: theme for theme in THEMES}
    if str(name).lower() not in known:
        raise UsageError(f"{name!r} is not a template.{suggestion(str(name), known)} They are: {', '.join(known)}.")
    return known[name.lower()]
