import io
import sys
from pathlib import Path

import pytest

from dicespec.formats import Record, parse_record, replay
from tests.formats.games import toml

EXAMPLES = Path(__file__).parents[2] / "examples" / "records"
DEALS = ["deal 50k"] * 6


def board(chips, more=""):
    return f"[position]\nchips = [{chips}, [0]]\n{more}"


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.name)
def test_only_the_disputed_example_is_illegal(dicespec, path):
    assert dicespec("replay", path).status == (path.stem == "lone-seven")


def test_a_legal_record_is_told_drawn_and_continued(referee):
    text = toml("Ann: roll 2 4", "move 0+6", "Bo: roll 1 1")
    out, said = referee(text).out, referee(text, "--json").json
    assert "  2  Ann moves a chip by 6, from 0 to 6. [ricochet.move.total]\n" in out
    assert "POT 1" in out
    assert "Legal next for Bo: move 0+2, move 0+1 0+1, take-pot\n" in out
    assert (said["ok"], said["view"]["pot"], "error" in said) == (True, 1, False)
    assert said["legal"] == ["move 0+2", "move 0+1 0+1", "take-pot"]
    assert [(event["action"], event["clause"]) for event in said["events"]] == [
        (1, "ricochet.turn.roll"),
        (2, "ricochet.move.total"),
        (2, "ricochet.red.pot"),
        (3, "ricochet.turn.roll"),
    ]


def test_the_referee_stops_at_the_first_illegal_action(referee):
    text = toml("roll 3 4", "move 0+7", "take-pot")
    result, said = referee(text), referee(text, "--json").json
    assert result.status == 1
    assert "Illegal: action 2 (line 5), 'move 0+7' by Ann: a seven must be split" in result.out
    assert "Legal instead for Ann: move 0+3 0+4, move 0+4 0+3\n" in result.out
    assert (said["ok"], len(said["events"]), said["view"]["roll"]) == (False, 1, "3 4")
    assert said["error"] == {
        "action": 2,
        "line": 5,
        "text": "move 0+7",
        "seat": 0,
        "player": "Ann",
        "clause": "ricochet.move.seven",
        "basis": "stated",
        "message": "a seven must be split between two chips",
    }


@pytest.mark.parametrize(
    ("text", "clause"),
    [
        (toml("Bo: roll 1 2"), "ricochet.turn.order"),
        (toml("Ann: roll 1 2", "Bo: move 0+3"), "ricochet.turn.order"),
        (toml("Seat 1: roll 1 2", players="2"), "ricochet.turn.order"),
        (toml("Bo: roll 1 2", rest=""), "ricochet.setup.roll-off"),
        (toml("Bo: deal 50k", game="las-vegas"), "vegas.turn.order"),
        (toml(*DEALS, "Bo: roll 1 1 1 1 1 1 1 1", game="las-vegas"), "vegas.turn.order"),
    ],
)
def test_playing_out_of_turn_breaks_a_rule(text, clause):
    """[vegas.turn.order] and [ricochet.turn.order]."""
    record = parse_record(text)
    foul = replay(record).foul
    assert (foul.number, foul.clause, foul.seat) == (len(record.actions), clause, 1)


@pytest.mark.parametrize(("action", "player"), [("Bo: roll 1 2", "Bo"), ("roll 1 2", None)])
def test_nobody_is_on_turn_after_the_end(referee, action, player):
    text = toml("roll 1 2", "move 13+3", action, rest=board([13], "greens = [4, 0]"))
    error = referee(text, "--json").json["error"]
    assert (error["clause"], error["player"]) == ("ricochet.end.five-greens", player)
    assert "The game is over.\n" in referee(text).out


def test_the_second_die_may_be_left_off_when_the_first_ends_the_match():
    """[ricochet.match.at-once]."""
    short, full = (
        replay(parse_record(toml("roll 1 3", move, rest=board([8, 13]))))
        for move in ("move 13+3", "move 13+3 8+1")
    )
    assert short.ok
    assert short == full


@pytest.mark.parametrize(
    ("chips", "move"),
    [([8, 13], "move 13+1"), ([13], "move 13+3"), ([12, 13], "move 13+3"), ([9, 13], "move 13+3")],
    ids=["the match goes on", "no second chip", "a frozen second chip", "a chip in PURPLE"],
)
def test_no_other_half_split_is_completed(chips, move):
    assert replay(parse_record(toml("roll 1 3", move, rest=board(chips)))).foul.number == 2


def test_a_difference_from_expect_is_a_broken_rule(referee):
    expect = '[expect]\ncasinos.2.bills = ["60k"]\nturn = "Ann"\nroll = "none"\nlegal = []'
    text = toml(*DEALS, game="las-vegas", rest=expect)
    result = referee(text)
    assert result.status == 1
    assert "Not as [expect] says: casinos.2.bills is [50000], not [60000].\n" in result.out
    assert referee(text, "--json").json["differences"] == [
        {"field": "casinos.2.bills", "expected": [60_000], "got": [50_000]}
    ]
    assert referee(text.replace("60k", "50k")).status == 0
    assert (
        "number of casinos is 6, not 0" in referee(text.replace('.2.bills = ["60k"]', " = []")).out
    )


@pytest.mark.parametrize(
    ("expect", "fields"),
    [
        ('legal = ["Move 0+4 0+3", "move 0+3, 0+4"]\nroll = "4-3"', []),
        ('legal = ["move 0+3 0+4"]', ["legal"]),
        ("greens = [0]\npot = 9999\nfinisher = 0", ["greens", "pot", "finisher"]),
        ("roll_off.totals = []", ["roll_off"]),
    ],
)
def test_expect_compares_what_is_meant(expect, fields):
    verdict = replay(parse_record(toml("roll 3 4", rest=f"first = 0\n[expect]\n{expect}")))
    assert [difference.field for difference in verdict.differences] == fields


@pytest.mark.parametrize(
    ("actions", "players", "refused", "status"),
    [
        (["roll 3 4", "move 0+7"], 2, "ricochet.move.seven", 0),
        (["roll 3 4", "move 0+7", "pass"], 2, "ricochet.move.seven", 1),
        (["roll 3 4", "pass"], 2, "ricochet.move.seven", 1),
        (["roll 3 4"], 2, "ricochet.move.seven", 1),
        ([], 5, "ricochet.setup.players", 0),
        ([], 5, "ricochet.setup.chips", 1),
        (["roll 3 4"], 5, "ricochet.setup.players", 2),
    ],
)
def test_a_record_may_expect_its_last_step_to_be_refused(
    referee, actions, players, refused, status
):
    text = toml(*actions, players=players, rest=f'first = 0\n[expect]\nrefused = "{refused}"')
    assert referee(text).status == status
    said = referee(text, "--json").json
    assert said["ok"] == ("refused" in said) == (status == 0)


def test_a_game_resumes_from_its_replay():
    record = parse_record(toml("Ann: roll 1 3", "move 13+3", rest=board([8, 13])))
    actions = [step.action for step in replay(record).steps]
    resumed = Record.of(record.start(), [*actions, "roll 2 2"], record.names)
    assert resumed.actions == ("roll 1 3", "move 13+3 8+1", "roll 2 2")
    assert replay(parse_record(resumed.text())).ok


def test_a_dash_reads_standard_input(dicespec, monkeypatch):
    piped = io.TextIOWrapper(io.BytesIO(toml("roll 1 2").encode("utf-16")))
    monkeypatch.setattr(sys, "stdin", piped)
    assert dicespec("replay", "-", "--json").json["view"]["roll"] == "1 2"


def test_a_name_is_never_taken_for_markup(referee):
    out = referee(toml("roll 1 2", players='["[red]A[/]", ":smile:"]')).out
    assert "[red]A[/] rolls 1 and 2." in out
    assert ":smile:" in out
