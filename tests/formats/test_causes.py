"""A refusal points to the clause behind it, as well as to the one that it breaks."""

import json

import pytest

from dicespec.formats import parse_record, replay, report
from tests.formats.games import toml

DEALS = ["deal 60k"] * 3 + ["deal 70k"] * 3
ROUND = [*["deal 50k"] * 6, "roll 1 1 1 1 1 1 1 1", "place 1", "roll 2 2 2 2 2 2 2 2", "place 2"]
STUCK = toml(*ROUND, *DEALS, "Ann: roll 1 2 3 4 5 6 6 6", game="las-vegas")


def vegas(*actions, rest=""):
    return toml(*DEALS, *actions, game="las-vegas", rest=rest)


def ricochet(*actions, chips):
    return toml(*actions, rest=f"[position]\nchips = {chips}")


@pytest.mark.parametrize(
    ("text", "causes"),
    [
        (STUCK, ["vegas.round.first-player", "vegas.turn.first"]),
        (vegas("Bo: roll 1"), ["vegas.setup.first-player", "vegas.turn.first"]),
        (vegas(ROUND[6], "Bo: roll 1"), ["vegas.turn.choose"]),
        (vegas(*ROUND[6:8], "Ann: roll 1"), ["vegas.turn.skip"]),
        (vegas("roll 1 2 2 2 2 2 2 2", "place 1", "Ann: roll 1"), []),
        (
            vegas(
                *("roll 1 1 1 1 1 1 1 1 2w 2w 2w 2w", "place 1"),
                *("roll 1 2 2 2 2 2 2 2 2w 2w 2w 2w", "place 1", "Bo: roll 1"),
                rest='variants = ["phantom"]',
            ),
            ["vegas.phantom.white-hand"],
        ),
        (
            vegas(
                *("roll 1 2 2 2 2 2 2k 2k", "place 1", "roll 1k 2 2 2 2 2 2 2k", "place 1"),
                "Ann: roll 1",
                rest='variants = ["kickers"]',
            ),
            ["boulevard.kickers.must-kick"],
        ),
        (toml("roll 1 2", "roll 3 4", "Ann: roll 1 2", rest=""), ["ricochet.setup.roll-off"]),
        (toml("roll 1 2", "roll 1 2", "Bo: roll 1 2", rest=""), ["ricochet.setup.roll-off-tie"]),
        (toml("roll 1 2", "roll 3 5", "move 0+8", rest=""), ["ricochet.setup.first-roll"]),
        (toml("roll 1 2", "move 0+3", rest=""), ["ricochet.setup.first"]),
        (toml("roll 1 2", "move 0+3", "Ann: roll 1 2"), []),
        (
            ricochet("roll 1 2", "move 13+3", "Ann: roll 1 2", chips=[[13], [0]]),
            ["ricochet.match.starter"],
        ),
        (ricochet("Bo: roll 1 2", chips=[[12], [0]]), ["ricochet.turn.no-chips"]),
        (ricochet("roll 1 2", "pass", chips=[[3], [0]]), ["ricochet.white.no-waiting"]),
        (ricochet("roll 1 2", "pass", chips=[[0, 3], [0]]), []),
        (
            ricochet("roll 1 3", "move 0+4", "roll 1 2", "move 5+3", chips=[[0], [0, 5]]),
            ["ricochet.blue.capture"],
        ),
        (
            toml("roll 2 4", "move 0+6", "roll 1 2", "move 0+3", "roll 1 2", "move 6+3"),
            ["ricochet.red.pot"],
        ),
        (toml("roll 1 2", "move 99+3"), []),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_a_refusal_gives_its_causes(text, causes):
    record = parse_record(text)
    said = report(record, replay(record))
    assert said["error"]["action"] == len(record.actions)
    assert [cause["clause"] for cause in said["causes"]] == causes


def test_the_command_shows_a_cause_and_keeps_the_clause_that_was_broken(referee):
    message = "Bo holds the First Player card in round 2."
    assert f"Cause: {message} [vegas.round.first-player]" in referee(STUCK).out
    said = json.loads(referee(STUCK, "--json").out)
    assert said["error"]["clause"] == "vegas.turn.order"
    cause = {"clause": "vegas.round.first-player", "basis": "stated", "message": message}
    assert said["causes"][0] == cause
