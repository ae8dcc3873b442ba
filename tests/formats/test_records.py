"""Records as people type them, and as dicespec writes and saves them."""

import io
import json
import os
import stat
import unicodedata
from math import inf, nan
from pathlib import Path
from random import Random

import numpy
import pytest

from dicespec import InputError, RuleViolation, formats
from dicespec.engine.text import MAX_BYTES
from dicespec.formats import Record, dumps, load_record, loads, parse_record, replay, save_record
from tests.formats.games import SETUPS, played, samples, toml, vegas
from tests.playing import unusable
from tests.rows import for_each

#: Written by releases, each record with the state that it leads to. Never edit or regenerate them.
FROZEN = sorted((Path(__file__).parent / "frozen").glob("*.toml"))
CLEAN = toml("Zoë: roll 1 3", "move 0+4", "李: roll 2 2", players='["Zoë", "李"]')
RECORD = Record(game="ricochet", players=2, names=('Zoë "Z" \\', "李"), actions=("roll 1 2",))


@pytest.mark.parametrize("path", FROZEN, ids=lambda path: path.stem)
def test_what_a_release_saved_opens_whole(path):
    record, saved = load_record(path), path.with_suffix(".json").read_bytes()
    verdict = replay(record)
    assert (verdict.ok, verdict.state, record.names[0]) == (True, loads(saved), "Zoë")
    old, new = json.loads(saved), json.loads(dumps(verdict.state))
    assert old.pop("position").items() <= new["position"].items()
    assert {**old, "format": new["format"]}.items() <= new.items()


@for_each("mark, newline", ("\ufeff", "\r\n"), ("", "\r"))
def test_a_byte_order_mark_and_line_ends_make_no_difference(mark, newline):
    record = parse_record((mark + CLEAN.replace("\n", newline)).encode())
    assert (record, record.lines) == (parse_record(CLEAN), (4, 5, 6))


def test_a_loosely_typed_record_gives_the_same_result_as_a_clean_one(referee):
    rest = 'variants = ["big-bills"]\nfirst = 1\nrulings.tie-break = "shared"\n'
    clean = vegas("Bo: deal 100000", rest=rest + "expect.casinos.1.bills = [100000]")
    rest = 'Variants = ["Big Bills"]\nfirst = "BO"\nRulings.Tie_Break = "Shared"\n'
    rest += 'Expect.Casinos.1.Bills = ["100K"]'
    loose = toml("  bo :DEAL $100,000 ", game=" Las  Vegas ", players='[" Ann", "Bo "]', rest=rest)
    assert referee(loose) == referee(clean)
    assert referee(clean).status == 0


@for_each(
    "listed, typed",
    ("Zoë", unicodedata.normalize("NFD", "ZOË")),
    (unicodedata.normalize("NFD", "민수"), "민수"),
    ("Οδυσσεύς", "ΟΔΥΣΣΕΎΣ"),
    ("Strauß", "STRAUSS"),
    ("İpek I\u015f\u0131k", "ipek IŞIK"),
    ("O\u2019Neil", "o'neil"),
    ("محمد", "محمد\u200f"),
    ("Team: red", "team: RED"),
    ("Seat 0", "Seat 0"),
    ("Bo", "seat 1"),
)
def test_a_name_in_any_script_finds_its_seat(listed, typed):
    text = toml(f"{typed}\uff1a roll 1 2", players=f'["Ann", "{listed}"]', rest="first = 1")
    assert replay(parse_record(text)).ok


def test_each_action_has_the_line_that_it_starts_on():
    text = '''# actions = ["x"]
first = """
actions = ["y"]"""
players = ["actions = [\\"y\\"]", 'B"o#']
"ACTIONS" = [ # "not this" ]
    "roll 1 2", 'roll 3 4',

    """roll
       5 6""", "a \\" ] b",
    \'\'\'pass\'\'\']
game = "ricochet"
[expect]
legal = ["pass"]
'''
    assert parse_record(text).lines == (6, 6, 8, 9, 10)


@for_each("quotes", "\u201d, \u201c", "\u201c,\u201e", "\u201d \u201d", "\xbb, \xab")
def test_curly_quotes_never_merge_two_players(quotes):
    for players in (f'["O\u2019Neil{quotes}Bo", "Cy"]', "['Ann\u2019, \u2018Bo', 'Cy']"):
        assert "use straight quotes" in unusable(parse_record, toml(players=players))


BAD = {
    "the record is empty": "# nothing\n",
    "the record needs 'actions'": 'game = "ricochet"\nplayers = 2',
    "did you mean 'players'": toml().replace("players", "player"),
    "gives 'game' twice": toml(rest='Game = "ricochet"'),
    "did you mean 'phantom'": vegas(rest='variants = ["fantom"]'),
    "did you mean 'match-pot'": toml(rest='[rulings]\nmach-pot = "stays"'),
    "'refill' is set twice": toml(rest='[rulings]\nrefill = "never"\nRefill = "never"'),
    "deck must be a table of counts": vegas(rest="rulings.deck = 54"),
    "deck names one entry twice": vegas(rest="rulings.deck = {5k = 1, 5000 = 1}"),
    "format 2 is newer": toml(rest="format = 2\nclock = true"),
    "'format' must be at least 1": toml(rest="format = 0"),
    "'first' has slipped under [position]": toml(rest="[position]\nfirst = 1"),
    "'actions' has slipped under [rulings]": 'game = "ricochet"\n[rulings]\nactions = []',
    "'refill' belongs under a [rulings] header": toml(rest='refill = "never"'),
    "'expect' must be a table": toml(rest="expect = 3"),
    "the variants must be a list": toml(rest='variants = "phantom"'),
    "'players' must be a number or a list of names": toml(players='"Ann, Bo"'),
    "'players' must be a whole number, not True": toml(players="true"),
    "a player's name must be a text": toml(players="[1, 2]"),
    "cannot be empty": toml(players='["Ann", " \u200b"]'),
    "two players have one name": toml(players='["Ann", "ANN"]'),
    "holds a control character": toml(players=r'["Ann", "\u001b[2J"]'),
    "longer than 100 characters": toml(players=f'["Ann", "{"o" * 101}"]'),
    "number of players must be at most": toml(players=str([f"P{n}" for n in range(101)])),
    "'first' must be a seat's number or a player's name": toml(rest='first = "Cy"'),
    "action 2 must be a text in quotes": toml("pass", "3").replace('"3"', "3"),
    "action 2 (line 5): unknown action 'mvoe'; did you mean 'move'": toml("pass", "mvoe 0+3"),
    "action 1 (line 4): unknown player 'Anne'; did you mean 'Ann'": toml("Anne: roll 1 2"),
    "'players' has Ann and Bo": toml("Cy: roll 1 2"),
    "list the names in 'players'": toml("Ann: roll 1 2", players="2"),
    "there is no seat 2": toml("Seat 2: roll 1 2", players="2"),
    "unknown key in [expect]: 'green'": toml("pass", rest="[expect]\ngreen = [0, 0]"),
    "'greens' in [expect] must be a list": toml(rest="[expect]\ngreens = 0"),
    "did you mean 'ricochet.turn.pass'": toml(rest='[expect]\nrefused = "ricochet.turn.pas"'),
    "line 5, column 1); is a comma missing": toml("pass", "pass").replace('pass",', 'pass"'),
    "(at end of document); are all quotes": 'actions = ["pass"',
    "is each key given once?": toml(rest='game = "ricochet"'),
    "line 1, column 8); use straight quotes": "game = \u201cricochet\u201d",
    "such as a no-break space": 'game =\xa0"ricochet"',
    'an amount like "50k"': "bills = [50k]",
    "column 12); a text needs quotes": "players = [Ann, Bo]",
    "remove the Markdown fence": f"```toml\n{toml()}```",
    "not UTF-8 text (line 2)": toml(players='["Zoë", "Bo"]').encode("cp1252"),
    "if it is UTF-16": CLEAN.encode("utf-16"),
    "save it as UTF-8": toml().encode("utf-16-le"),
    "nested too deep": "x = " + "[" * 50_000,
    "more keys or numbers": "\n" + "'a' . " * 17 + "a = 1",
    "overlong number": "players = " + "9" * 5000,
    "than any game needs": "".join(f"[k{n}]\n" for n in range(50_001)),
    "cannot read 'deal 50k\u201d, \u201cdeal 60k'": vegas("deal 50k\u201d, \u201cdeal 60k"),
    "'won' in [expect] has over 2,000 values": vegas(rest=f"expect.won = {[[1] * 999] * 3}"),
    "'winners' has over 2,000 values": toml(rest=f"position.winners = {[0] * 2_001}"),
    "deck has over": vegas(rest="".join(f"rulings.deck.{n} = 0\n" for n in range(2_001))),
}


@pytest.mark.parametrize("cause", BAD)
def test_an_unusable_record_gets_one_line_that_names_the_cause(cause):
    said = unusable(lambda: replay(parse_record(BAD[cause])))
    assert (cause in said, "\n" in said, len(said) < 400) == (True, False, True)


def test_a_file_is_read_no_further_than_the_limit():
    file = io.BytesIO(b" " * 2 * MAX_BYTES)
    assert "too large: the limit is 2 MiB" in unusable(load_record, file)
    assert file.tell() == MAX_BYTES + 1
    assert parse_record(toml().ljust(MAX_BYTES, "#")) == parse_record(toml())


@for_each(
    "cause, call",
    ("name is empty", (load_record, "")),
    ("a path or an open file", (load_record, 3)),
    ("text or bytes", (parse_record, None)),
    ("must be a Record", (replay, "game.toml")),
    ("must be a Record", (save_record, "a.toml", RECORD)),
    ("must be a path", (save_record, RECORD, RECORD)),
    ("must be a Replay", (formats.report, RECORD, RECORD)),
    ("must be a Las Vegas or Ricochet State", (dumps, RECORD.setup())),
    ("must be a Las Vegas or Ricochet State", (Record.of, ["roll 1 2"], RECORD.start())),
    ("the actions must be a list", (Record.of, RECORD.start(), "roll 1 2")),
    ("action 1 must be a text", (Record.of, RECORD.start(), [(1, 2)])),
    ("2 players need as many names, not 1", (Record.of, RECORD.start(), [], ["Ann"])),
)
def test_a_wrong_argument_is_refused_with_the_cause(cause, call):
    assert cause in unusable(*call)


def test_no_slip_of_the_keys_gives_a_traceback():
    rest = '[rulings]\nrefill = "never"\n[position]\nchips = [[0, 13], [0]]\n[expect]\nturn = "Bo"'
    text, rng, read = toml("Ann: roll 1 3", "move 13+3", rest=rest), Random(1), 0
    slips = ["", "", *"\"'[]{}=.,#:\\\n\0 09-é", '"""', "true", "1e9", "00:00:00", "\ud800"]
    for _ in range(120):
        at = rng.randrange(len(text))
        try:
            record = parse_record(text[:at] + rng.choice(slips) + text[at + rng.randrange(3) :])
            read += "ok" in formats.report(record, replay(record))
        except (InputError, RuleViolation):
            continue
    assert 0 < read < 120


@pytest.mark.parametrize("name", SETUPS)
def test_a_whole_game_and_a_state_of_each_phase_read_back(name):
    states, actions = played(name)
    record = Record.of(states[0], actions)
    assert parse_record(record.text()) == record
    assert replay(record).state == states[-1]
    assert max(map(len, record.text().splitlines())) <= 100
    for state in samples(name):
        assert parse_record(Record.of(state, []).text()).start() == state
        assert (loaded := loads(dumps(state)), hash(loaded)) == (state, hash(state))


def test_any_text_number_or_null_can_be_written():
    names = ("Ann \u201cAce\u201d, \u201cJr\u201d", "O\u2019Neil, d\u2019Arc", "\xab Cy \xbb")
    record = Record(game="ricochet", players=3, names=names, actions=["\x7f\x1b\n'\"😀"])
    assert parse_record(record.text()) == record
    odd = {"odd key": {}, "a": [inf, -inf, nan, 1e30, True, None], "b": numpy.int64(3)}
    read = parse_record(Record(game="ricochet", players=2, expect=odd).text()).expect
    assert str(read) == "{'odd key': {}, 'a': [inf, -inf, nan, 1e+30, True, 'none'], 'b': 3}"


def test_saving_follows_a_link_and_keeps_the_permissions(tmp_path):
    file, link = tmp_path / "game.toml", tmp_path / "latest.toml"
    file.touch(0o600)
    link.symlink_to(file)
    save_record(RECORD, link)
    assert load_record(file) == RECORD
    assert (link.is_symlink(), stat.S_IMODE(file.stat().st_mode)) == (True, 0o600)


def full_disk(_):
    raise OSError(28, "No space left on device")


# A read-only mode would not stop root, so `access` is made to say no.
@for_each("call, fault", ("fsync", full_disk), ("access", lambda *_: False))
def test_a_failed_save_leaves_the_earlier_file_and_nothing_else(tmp_path, monkeypatch, call, fault):
    (file := tmp_path / "game.toml").write_text("earlier")
    monkeypatch.setattr(os, call, fault)
    with pytest.raises(OSError, match=r"(No space left|Permission denied).*game\.toml"):
        save_record(RECORD, file)
    assert (file.read_text(), list(tmp_path.iterdir())) == ("earlier", [file])
