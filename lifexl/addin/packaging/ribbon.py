"""The XML of the Life tab, made from the table of commands."""

from collections.abc import Mapping
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, tostring

from lifexl.addin.commands import COMMANDS, PAN_CHOICES, Command
from lifexl.life.library import CLASSICS
from lifexl.themes.catalogue import THEMES


def ribbon_xml(keys: Mapping[str, str]) -> bytes:
    root = Element("customUI", xmlns="http://schemas.microsoft.com/office/2006/01/customui")
    tab = SubElement(SubElement(SubElement(root, "ribbon"), "tabs"), "tab", id="lifexl", label="Life")
    for title, commands in groupby(COMMANDS, lambda command: command.group):
        group = SubElement(tab, "group", id=f"lifexl_group_{title}", label=title)
        for command in commands:
            key = f" ({keys[command.name]})" if command.name in keys else ""
            looks = {
                "imageMso": command.icon,
                "size": "large",
                "screentip": command.label + key,
                "supertip": command.about,
            }
            if command.menu:
                _fill(SubElement(group, "menu", looks, id=f"lifexl_{command.name}", label=command.label), command)
            else:
                _button(group, command.name, command.label, looks)
    return bytes(tostring(root, "utf-8", xml_declaration=True))


def _fill(menu: Element, command: Command) -> None:
    if command.menu in ("templates", "looks"):
        for theme in (theme for theme in THEMES if command.menu == "templates" or not theme.needs_formulas):
            _button(menu, f"{command.name}:{theme.name}", theme.name.capitalize(), {"supertip": theme.about})
        return
    if command.menu == "directions":
        for choice, label in PAN_CHOICES.items():
            _button(menu, f"{command.name}:{choice}", label, {})
        return
    for number, (kind, classics) in enumerate(groupby(CLASSICS, lambda classic: classic.kind)):
        submenu = SubElement(menu, "menu", id=f"lifexl_kind_{number}", label=kind.capitalize())
        for classic in classics:
            _button(submenu, f"{command.name}:{classic.name}", classic.name.replace("-", " ").capitalize(), {})


def _button(parent: Element, action: str, label: str, looks: dict[str, str]) -> None:
    name = action.replace(":", "_").replace("-", "_")
    SubElement(parent, "button", {**looks, "tag": action}, id=f"lifexl_{name}", label=label, onAction="LifeRibbon")
