"""Boards as pictures, and two Lifes that share nothing with lifexl: a set of live cells, and Golly.

The set borrows only the table of Hensel's letters, which is itself checked against Golly.
"""

import re
import subprocess
from collections import Counter
from functools import cache

import numpy as np

from lifexl.life.hensel import shapes

SAMPLE = "......../....#.../...#..../..#...../...#..../....#.../........"
GLIDER = ".#./..#/###"
R_PENTOMINO = ".##/##./.#."
ACORN = ".#...../...#.../##..###"
LIDKA = "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!"

CLOCKWISE = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))


def grid(picture, shape=None, at=(0, 0)):
    cells = np.array([[mark != "." for mark in row] for row in picture.split("/")], np.uint8)
    if shape is None:
        return cells
    board = np.zeros(shape, np.uint8)
    board[at[0] : at[0] + cells.shape[0], at[1] : at[1] + cells.shape[1]] = cells
    return board


def picture(cells):
    return "/".join("".join(".#"[int(cell)] for cell in row) for row in cells)


def soup(height, width, seed=1, density=0.35):
    return (np.random.default_rng(seed).random((height, width)) < density).astype(np.uint8)


def live_cells(cells, top=0, left=0):
    return {(top + row, left + column) for row, column in np.argwhere(cells).tolist()}


def seen_through(live, shape, top=0, left=0):
    cells = np.zeros(shape, np.uint8)
    for row, column in live:
        if 0 <= row - top < shape[0] and 0 <= column - left < shape[1]:
            cells[row - top, column - left] = 1
    return cells


@cache
def neighbourhoods(conditions):
    """Those that `2-i34q` stands for, each as 8 bits clockwise from the top."""
    return {
        bits
        for count, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", conditions)
        for bits, shape in enumerate(shapes())
        if bits.bit_count() == int(count) and (not letters or (shape[1] in letters) != bool(minus))
    }


def aged(ages, gens, rule="B3/S23", wrap="open", shape=None):
    """From the age of each live cell, the same `gens` generations later."""
    born, survives = (neighbourhoods(part[1:]) for part in rule.split("/"))
    board = shape and [(row, column) for row in range(shape[0]) for column in range(shape[1])]

    def place(row, column):
        return row % shape[0] if wrap in ("y", "both") else row, column % shape[1] if wrap in ("x", "both") else column

    for _ in range(gens):
        around = Counter(dict.fromkeys(ages, 0))
        for row, column in ages:
            for bit, (down, across) in enumerate(CLOCKWISE):
                around[place(row - down, column - across)] += 1 << bit
        places = around if wrap == "open" else board
        ages = {cell: ages.get(cell, -1) + 1 for cell in places if around[cell] in (survives if cell in ages else born)}
    return ages


def set_ages(cells, gens, rule="B3/S23", wrap="none"):
    """Each live cell's age after `gens` generations. On the open plane, cells may lie outside `cells`."""
    return aged(dict.fromkeys(live_cells(cells), 0), gens, rule, wrap, np.shape(cells))


def set_life(cells, gens=1, rule="B3/S23", wrap="none"):
    return seen_through(set_ages(cells, gens, rule, wrap), np.shape(cells))


def golly_rle(cells, rule="B3/S23", wrap="none"):
    height, width = cells.shape
    rows = "$\n".join(row.tobytes().decode() for row in np.frombuffer(b"bo", np.uint8)[cells])
    edges = "" if wrap == "open" else f":{'T' if wrap == 'both' else 'P'}{width},{height}"
    return f"#CXRLE Pos={-(width // 2)},{-(height // 2)}\nx = {width}, y = {height}, rule = {rule}{edges}\n{rows}!\n"


def golly(path, gens, shape):
    """The board that bgolly reaches."""
    return seen_through(golly_cells(path, gens), shape, -(shape[0] // 2), -(shape[1] // 2))


def golly_cells(path, gens, step=1):
    """The (y, x) of each live cell that bgolly reaches. Only its macrocell output keeps the position."""
    out = path.with_suffix(".mc")
    command = ["bgolly", "-a", "HashLife", "-q", "-q", "-m", str(gens), "-i", str(step), "-o", out, path]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    nodes = [None, *(line for line in out.read_text().splitlines() if line[0] not in "[#")]

    def level(node):
        return int(nodes[node].split()[0]) if nodes[node][0].isdigit() else 3

    def cells(node, y, x):
        if level(node) == 3:
            for down, row in enumerate(nodes[node].split("$")):
                yield from ((y + down, x + across) for across, mark in enumerate(row) if mark == "*")
            return
        half = 2 ** (level(node) - 1)
        for index, child in enumerate(map(int, nodes[node].split()[1:])):
            if child:
                yield from cells(child, y + index // 2 * half, x + index % 2 * half)

    root = len(nodes) - 1
    return set(cells(root, 1 - 2 ** (level(root) - 1), -(2 ** (level(root) - 1)))) if root else set()


def golly_population(path, *options):
    """As loaded, or after `-m GENS`. None if bgolly cannot read the file."""
    run = subprocess.run(["bgolly", *(options or ("-m", "0")), path], capture_output=True, text=True, timeout=600)
    counts = re.findall(r"^[\d,]+: ([\d,]+)$", run.stdout, re.M)
    return int(counts[-1].replace(",", "")) if counts else None
