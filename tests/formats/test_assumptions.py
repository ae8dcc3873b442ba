"""A verdict says what it rests on, and nothing that it does not."""

import pytest

from dicespec.formats import parse_record, replay, report
from tests.formats.games import toml

DEALS = ["deal 50k"] * 6
ROUND = [*DEALS, "roll 1 1 1 1 1 1 1 1", "place 1", "roll 2 2 2 2 2 2 2 2", "place 2"]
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
        (vegas(*ROUND, "deal 60k"), set()),
    ],
)
def test_what_makes_no_difference_is_not_named(text, switches):
    assert set(grounds(text)) - {None} == switches


def test_only_the_default_lane_is_called_reconstructed(referee):
    text = toml("roll 1 2", "move 0+3")
    assert "SWWWBBRWWPPWOWPWG is reconstructed by this project" in referee(text).out
    assert grounds(text)["lane"]["reconstructed"]
    own = text + '[rulings]\nlane = "swww wwww wwww g"'
    assert "reconstructed" not in referee(own).out
    assert grounds(own)["lane"]["message"] == "The lane SWWWWWWWWWWWG is set by the record."


def test_a_reconstructed_variant_is_named_once_it_has_come_into_play():
    assert not grounds(vegas("deal 50k", rest='variants = ["bonus-cards"]'))
    ground = grounds(vegas(*DEALS, "bonus-card 10k", rest='variants = ["bonus-cards"]'))[None]
    assert ground["reconstructed"]
    assert "boulevard.bonus-cards.cards" in ground["clauses"]


LONG = "[rulings]\ndeck = { 50k = 40 }"


@pytest.mark.parametrize(
    ("text", "setting"),
    [
        (vegas(*ROUND * 4, "deal 50k", rest=LONG), "rounds = 5"),
        (vegas(*ROUND * 6, rest=LONG), "rounds = 6"),
        (vegas(*ROUND, rest="[expect]\nwinners = [0, 1]"), "rounds = 1"),
        (vegas(*DEALS, "roll 1 2 3 4 5 6 6"), "dice = 7"),
        (vegas(*DEALS, "roll 1 2 3 4 5 6 6 6", rest="[rulings]\ndice = 7"), "dice = 8"),
        (vegas(*["deal 50k", "deal 60k"] * 4, "deal 70k", "deal 80k", ROUND[6]), "minimum = 60000"),
        (
            vegas("deal 10k", *DEALS[1:], "deal 10k", "deal 30k", ROUND[6]),
            'deal-order = "one-each"',
        ),
        (vegas(*ROUND, *DEALS, f"Ann: {ROUND[6]}", rest=LONG), 'first-player = "fixed"'),
        (toml(rest="[expect]\nreserve = [20, 20]"), "chips = 25"),
        (toml("roll 2 4", "pass", rest=LONE.replace("[0],", "[13],")), 'overshoot = "optional"'),
    ],
)
def test_a_value_that_would_cure_the_record_is_given(text, setting):
    assert f"To play so, set {setting}." in grounds(text)[setting.split()[0]]["message"]


def test_a_number_that_the_record_sets_is_named_where_it_matters():
    message = grounds(vegas(*DEALS, "roll 1 2", rest="[rulings]\ndice = 2"))["dice"]["message"]
    assert message == "The switch dice is 2. With 8, action 7 would be illegal."
    assert not grounds(vegas(*DEALS, rest="[rulings]\nrounds = 2"))


@pytest.mark.parametrize(
    ("text", "setting"),
    [
        (toml(rest="[position]\nreserve = [20, 20]"), "chips = 25"),
        (vegas(rest="[position]\nround = 5"), "rounds = 5"),
        (vegas(rest=TIED.replace("[0, 8]", "[0, 9]")), "dice = 9"),
    ],
)
def test_an_impossible_position_is_told_which_setting_allows_it(refusal, text, setting):
    assert f"the position could stand with {setting}" in refusal(text)


def test_a_position_that_no_setting_allows_is_told_of_none(refusal):
    assert "could stand" not in refusal(toml(rest="[position]\nreserve = [20, 19]"))
