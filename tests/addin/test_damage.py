"""What the add-in stores may be damaged in any way, and the next press still works."""

import json
import os
import random
import sqlite3
import time
from contextlib import closing

import pytest

from lifexl.addin.history.snapshots import Snapshot
from lifexl.addin.history.store import History, Latest, Opening, digest
from lifexl.addin.queue import Press, PressQueue
from lifexl.addin.settings import Settings
from lifexl.addin.worker import serving
from lifexl.life.state import State
from lifexl.sheet.values import Block
from tests.support import books
from tests.support.life import picture, set_life, soup

CELLS = soup(12, 12)


def past_its_header(path):
    data = path.read_bytes()
    path.write_bytes(data[:4096] + b"\xff" * (len(data) - 4096))


def with_sql(statement):
    def damage(path):
        with closing(sqlite3.connect(path)) as db:
            db.executescript(statement)

    return damage


def into_a_folder(path):
    path.unlink()
    path.mkdir()


@pytest.mark.parametrize(
    "damage",
    [
        past_its_header,
        lambda path: path.write_text("no database" * 100),
        into_a_folder,
        with_sql("UPDATE changes SET cells = x'5b5d0a00'"),
        with_sql("UPDATE changes SET spellings = '[]'"),
        with_sql("UPDATE sheets SET generation = 'many'"),
        with_sql("DROP TABLE sheets; CREATE TABLE sheets (other)"),
    ],
)
def test_a_damaged_history_is_started_afresh(user, damage):
    user.open(books.workbook(CELLS))
    user.press("step")
    damage(user.queue.folder / "history-1.sqlite")
    user.press("back", "steps:2", "step", "back")
    assert (user.cells(), user.dialogs) == (picture(set_life(CELLS, 3)), [])


def test_bytes_changed_anywhere_in_the_history(tmp_path):
    def use():
        with closing(History(tmp_path)) as history:
            history.latest("key"), history.last_change("key"), history.opening("key")
            history.note("key", latest, Opening(), [Snapshot(State(CELLS), Block(CELLS, (0, 1)))] * 3)
            return history.last_change("key")

    latest, chance, path = Latest("B2:M13", 1, 5, digest(CELLS), CELLS), random.Random(1), tmp_path / "history-1.sqlite"
    use()
    sound = path.read_bytes()
    used = [index for index, byte in enumerate(sound) if byte]
    for _ in range(150):
        data = bytearray(sound)
        for index in chance.sample(used, 5):
            data[index] = chance.randrange(256)
        path.write_bytes(data)
        use()
        assert picture(use().state.cells) == picture(CELLS)


@pytest.mark.parametrize(
    "stored",
    [{"frame_ms": 10**20}, {"frame_ms": -5}, {"frame_ms": True}, {"keys": {"step": 7, "run": ["x"]}}, "[" * 100_000],
    ids=lambda stored: str(stored)[:30],
)
def test_a_setting_that_makes_no_sense_has_its_default(tmp_path, stored):
    (tmp_path / "settings.json").write_text(stored if isinstance(stored, str) else json.dumps(stored))
    assert Settings.load(tmp_path) == Settings()


def test_start_runs_with_an_impossible_speed(user):
    user.open(books.workbook(CELLS))
    (user.queue.folder / "settings.json").write_text(json.dumps({"frame_ms": 10**20}))
    user.stay()
    user.press("run")
    user.wait_for_status("generation 3 ")
    assert user.thread.is_alive()


def test_a_press_whose_worker_was_killed_is_reported_by_the_next(user, monkeypatch):
    monkeypatch.setattr(serving, "_UNUSED", ())
    monkeypatch.setattr("lifexl.addin.worker.loading.load_xlwings", lambda folder: None)
    user.open(books.workbook(CELLS))
    user.queue.working.touch()
    user.post("step")
    serving.answer(user.queue, stays=False)
    assert ("in the middle" in user.queue.take_notice(), user.cells()) == (True, picture(set_life(CELLS)))
    assert not user.queue.working.exists()


def test_presses_from_another_time_and_garbled_ones_are_dropped_with_a_word(tmp_path, caplog):
    (tmp_path / "queue").write_text("in the way")
    queue = PressQueue(tmp_path)
    for seconds in (-3600, 3600):
        queue.post(Press("clear"))
        os.utime(queue.presses / queue.waiting()[-1], (time.time() + seconds,) * 2)
        assert (queue.collect(), "more than a minute old" in queue.take_notice()) == ([], True)
    assert caplog.text.count("dropped clear") == 2
    (queue.presses / "0.press").write_text("not hexadecimal")
    (queue.presses / "1.press").mkdir()
    queue.post(Press("clear", window="no number"))
    queue.post(Press("step"))
    assert (queue.collect(), queue.waiting()) == ([Press("step")], [])
    assert "could not read" in queue.take_notice()
