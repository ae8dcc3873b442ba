"""Records as dicespec writes and saves them."""

import os
import stat

import pytest

from dicespec import InputError, las_vegas, ricochet
from dicespec.formats import Record, from_position, load_record, parse_record, replay, save_record
from tests.formats.games import SETUPS, played, samples

RECORD = Record(game="ricochet", players=2, names=('Zoë "Z" \\', "李"), actions=("roll 1 2",))


@pytest.mark.parametrize("name", SETUPS)
def test_a_whole_game_reads_back_and_replays(name):
    states, actions = played(name)
    record = Record.of(states[0], actions)
    assert parse_record(record.text()) == record
    assert replay(record).state == states[-1]
    assert max(map(len, record.text().splitlines())) <= 100


@pytest.mark.parametrize("name", SETUPS)
def test_a_record_starts_from_exactly_the_state_that_it_was_made_of(name):
    for state in samples(name):
        assert parse_record(Record.of(state, []).text()).start() == state


def test_a_record_has_a_line_for_each_turn_and_casino_and_nothing_that_follows_from_the_rest():
    casinos = [{"bills": [50_000], "dice": [3, 0]}] + [{"bills": [50_000]}] * 5
    state = from_position(las_vegas.Setup(2), {"casinos": casinos, "won": [[10_000], []]})
    actions = ["roll 1 1 1 1 2", "place 1", "roll 1 2 2 2 2 2 2 2", "place 2"] * 2
    assert Record.of(state, actions).text().splitlines() == [
        "format = 1",
        'game = "las-vegas"',
        "players = 2",
        "actions = [",
        *['    "roll 1 1 1 1 2", "place 1",', '    "roll 1 2 2 2 2 2 2 2", "place 2",'] * 2,
        "]",
        "",
        "[position]",
        "round = 1",
        "turn = 0",
        "casinos = [",
        "    { bills = [50000], dice = [3, 0] },",
        *["    { bills = [50000] },"] * 5,
        "]",
        "won = [[10000], []]",
    ]


def test_any_text_and_null_can_be_written():
    expect = {"finisher": None, "odd key": {}}
    record = Record(game="ricochet", players=2, actions=("\x7f\x1b\n'\"😀",), expect=expect)
    read = parse_record(record.text())
    assert (read.actions, read.expect) == (record.actions, {"finisher": "none", "odd key": {}})


def test_there_must_be_a_name_for_each_player():
    with pytest.raises(InputError, match="2 players need as many names, not 1"):
        Record.of(ricochet.start(ricochet.Setup(2)), [], ["Ann"])


def test_saving_follows_a_link_and_keeps_the_permissions(tmp_path):
    file, link = tmp_path / "game.toml", tmp_path / "latest.toml"
    file.touch(0o600)
    link.symlink_to(file)
    save_record(RECORD, link)
    assert load_record(file) == RECORD
    assert (link.is_symlink(), stat.S_IMODE(file.stat().st_mode)) == (True, 0o600)


def test_a_failed_save_leaves_the_earlier_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    file = tmp_path / "game.toml"
    file.write_text("earlier")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space left.*game\.toml"):
        save_record(RECORD, file)
    assert (file.read_text(), list(tmp_path.iterdir())) == ("earlier", [file])


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    file = tmp_path / "game.toml"
    file.write_text("earlier")
    monkeypatch.setattr(os, "access", lambda *_: False)  # A mode would not stop root.
    with pytest.raises(PermissionError):
        save_record(RECORD, file)
    assert file.read_text() == "earlier"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        save_record(RECORD, pipe)
        assert parse_record(reader.read()) == RECORD
    assert pipe.is_fifo()
