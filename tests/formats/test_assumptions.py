"""A verdict says what it rests on, and nothing that it does not."""

import pytest

from dicespec.formats import parse_record, replay, report
from tests.formats.games import toml

DEALS = ["deal 50k"] * 6
LONE = "[position]\nchips = [[0], [0]]\n"
WIN = "[position]\nchips = [[13], [0]]\ngreens = [4, 0]\n"
POT = "[position]\nchips = [[13], [0]]\nreserve = [19, 18]\npot = 1\n"
TIED = """
[position]
round = 4
turn = 0
casinos = [{ bills = ["50k"], dice = [7, 0] }, { bills = ["50k"], dice = [0, 8] },
    { bills = ["60k"] }, { bills = ["60k"] }, { bills = ["60k"] }, { bills = ["60k"] }]
won = [["90k"], ["70k", "20k"]]
"""


def vegas(*actions, rest=""):
    return toml(*actions, game="las-vegas", rest=rest)


def grounds(text):
    record = parse_record(text)
    return {each["switch"]: each for each in report(record, replay(record))["rests_on"]}


@pytest.mark.parametrize(
    ("text", "switch", "effect"),
    [
        (
            toml("roll 3 4", "move 0+7", rest=LONE),
            "lone-seven",
            "use-total, action 2 would be legal",
        ),
        (toml("roll 3 4", "pass", rest=LONE), "lone-seven", "action 2 would be illegal"),
        (toml("roll 3 4", rest=LONE), "lone-seven", "legal next would be different"),
        (toml("roll 1 2", "pass"), "passing", "action 2 would be legal"),
        (
            toml("roll 1 2", "pass", rest='first = 0\n[rulings]\npassing = "allowed"'),
            "passing",
            "is allowed. With when-stuck, action 2 would be illegal",
        ),
        (toml("roll 1 2", "move 13+3", rest=POT), "match-pot", "the table would be different"),
        (
            toml("roll 1 2", "move 13+3", rest=POT + "[expect]\npot = 0"),
            "match-pot",
            "would be as [expect] says",
        ),
        (
            toml("roll 1 2", "move 13+3", "Ann: roll 1 1", rest=POT),
            "next-starter",
            "3 would be legal",
        ),
        (
            toml(rest='[rulings]\nblue-capture = "same-square"\n[position]\nchips = [[4], [5]]'),
            "blue-capture",
            "could not start like this",
        ),
        (vegas("roll 1", "place 1", rest=TIED), "tie-break", "the winners would be different"),
        (vegas("deal 5k", rest="[rulings]\ndeck = { 5k = 1 }"), "deck", "1 would be illegal"),
        (vegas("deal 5k"), "deck", "says what that deck holds"),
    ],
)
def test_a_switch_is_named_with_what_it_would_change(text, switch, effect):
    assert effect in grounds(text)[switch]["message"]


@pytest.mark.parametrize(
    ("text", "switches"),
    [
        (toml("roll 3 4", "move 0+7"), set()),
        (toml("roll 1 2", "roll 3 4", rest='[rulings]\nrefill = "never"'), set()),
        (toml("roll 1 2", "move 0+3"), {"lane"}),
        (toml("roll 1 2", "pass", rest="[position]\nchips = [[9], [0]]"), {"lane"}),
        (toml("roll 1 2", "move 13+3", rest=WIN), {"lane"}),
        (vegas(*DEALS, "place 1", rest='variants = ["phantom", "kickers"]'), set()),
        (vegas(*DEALS, rest="[rulings]\ndeck = { 50k = 30 }"), set()),
        (vegas("deal 50k", rest='variants = ["bonus-cards"]'), set()),
    ],
)
def test_what_makes_no_difference_is_not_named(text, switches):
    assert set(grounds(text)) == switches


def test_only_the_default_lane_is_called_reconstructed(referee):
    text = toml("roll 1 2", "move 0+3")
    assert "SWWWBBRWWPPWOWPWG is reconstructed by this project" in referee(text).out
    assert grounds(text)["lane"]["reconstructed"]
    own = text + '[rulings]\nlane = "swww wwww wwww g"'
    assert "reconstructed" not in referee(own).out
    assert grounds(own)["lane"]["message"] == "The lane SWWWWWWWWWWWG is set by the record."


def test_a_reconstructed_variant_is_named_once_it_has_come_into_play():
    ground = grounds(vegas(*DEALS, "bonus-card 10k", rest='variants = ["bonus-cards"]'))[None]
    assert ground["reconstructed"]
    assert "boulevard.bonus-cards.cards" in ground["clauses"]
