"""The verdict on a record, its causes, and what it rests on."""

from pathlib import Path
from unittest.mock import patch

import pytest

from dicespec.core.catalogue import clauses
from dicespec.engine.kit import nearest
from dicespec.formats import parse_record, replay, report
from dicespec.formats.referee import MOST_REPLAYED
from tests.formats.games import board, toml, vegas
from tests.rows import for_each

EXAMPLES = Path(__file__).parents[2] / "examples" / "records"
DEALS = ["deal 50k"] * 6
ROLL = "roll 1 1 1 1 1 1 1 1"
ROUND = [*DEALS, ROLL, "place 1", "roll 2 2 2 2 2 2 2 2", "place 2"]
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
LONG = "[rulings]\ndeck = { 50k = 40 }"
OWN_LANE = '[rulings]\nlane = "swww wwww wwww g"'
SAME_SQUARE = '[rulings]\nblue-capture = "same-square"'
HOME, BLUE, RED = ("roll 1 2", "move 13+3"), ("roll 1 3", "move 0+4"), ("roll 2 4", "move 0+6")
WHITE = "roll 11111111 2w2w2w2w", "place 1", "roll 12222222 2w2w2w2w", "place 1"
KICK = "roll 122222 2k2k", "place 1", "roll 1k 222222 2k", "place 1"
SLOT = "roll 11112222", "slot 1"
STUCK = vegas(*ROUND, *["deal 60k", "deal 70k"] * 3, "Ann: roll 12345666")


def variant(name, *actions):
    return vegas(*actions, rest=f'variants = ["{name}"]\n')


def reported(text, tries=0):
    """The search for a value that cures a record is slow, so it is cut short unless wanted."""
    with patch("dicespec.formats.referee.MOST_REPLAYED", tries):
        return report(record := parse_record(text), replay(record))


def grounds(text):
    return {each["switch"]: each for each in reported(text, MOST_REPLAYED)["rests_on"]}


def rests_on(text):
    found = reported(text)["rests_on"]
    return {clause: each["message"] for each in found for clause in each["clauses"]}


def test_only_the_disputed_example_is_illegal(dicespec):
    statuses = {path.stem: dicespec("replay", path).status for path in EXAMPLES.glob("*.toml")}
    assert {name: status for name, status in statuses.items() if status} == {"lone-seven": 1}


def test_a_legal_record_is_told_drawn_and_continued(referee):
    text = toml("Ann: roll 2 4", "move 0+6", "Bo: roll 1 1")
    out, said = referee(text).out, referee(text, "--json").json
    assert "  2  Ann moves a chip by 6, from 0 to 6. [ricochet.move.total]\n" in out
    assert "POT 1" in out
    assert "Legal next for Bo: move 0+2, move 0+1 0+1, take-pot\n" in out
    assert (said["ok"], said["view"]["pot"], "error" in said) == (True, 1, False)
    assert said["legal"] == ["move 0+2", "move 0+1 0+1", "take-pot"]
    assert [event["action"] for event in said["events"]] == [1, 2, 2, 3]
    assert said["events"][2]["clause"] == "ricochet.red.pot"


def test_the_referee_stops_at_the_first_illegal_action(referee):
    text = toml("roll 3 4", "move 0+7", "take-pot")
    said = referee(text, "--json").json
    assert (said["ok"], len(said["events"]), said["view"]["roll"]) == (False, 1, "3 4")
    error = {"action": 2, "line": 5, "text": "move 0+7", "seat": 0, "player": "Ann"}
    error |= {"clause": "ricochet.move.seven", "basis": "stated"}
    assert said["error"] == {**error, "message": "a seven must be split between two chips"}


@for_each(
    "text, clause, player",
    (toml("Ann: roll 1 2", "Bo: move 0+3"), "ricochet.turn.order", "Bo"),
    (toml("Bo: roll 1 2", rest=""), "ricochet.setup.roll-off", "Bo"),
    (vegas("Bo: deal 50k"), "vegas.turn.order", "Bo"),
    (toml(*HOME, "Bo: roll 1 2", rest=WIN), "ricochet.end.five-greens", "Bo"),
    (toml(*HOME, "roll 1 2", rest=WIN), "ricochet.end.five-greens", None),
)
def test_playing_out_of_turn_or_after_the_end_breaks_a_rule(referee, text, clause, player):
    """[vegas.turn.order] and [ricochet.turn.order]."""
    error, last = reported(text)["error"], len(parse_record(text).actions)
    assert (error["action"], error["clause"], error["player"]) == (last, clause, player)
    assert ("The game is over.\n" in referee(text).out) == (WIN in text)


def test_half_a_split_is_completed_only_if_it_ends_the_match():
    """[ricochet.match.at-once]."""

    def verdict(move, *chips):
        return replay(parse_record(board("roll 1 3", move, chips=[list(chips), [0]])))

    assert str(verdict("move 13+3", 8, 13).steps[1].action) == "move 13+3 8+1"
    assert verdict("move 13+1", 8, 13).foul
    # There is no second chip, or it is frozen, or it is in PURPLE.
    assert all(verdict("move 13+3", *others, 13).foul for others in ([], [12], [9]))


def test_a_difference_from_expect_is_a_broken_rule(referee):
    expect = '[expect]\ncasinos.1.bills = ["60k"]\nturn = "Ann"\nroll = "none"'
    text = vegas("deal 50k", rest=expect)
    result, said = referee(text), "Not as [expect] says: casinos.1.bills is [50000], not [60000].\n"
    assert (result.status, said in result.out) == (1, True)
    difference = {"field": "casinos.1.bills", "expected": [60_000], "got": [50_000]}
    assert reported(text)["differences"] == [difference]
    for old, new, expected in [
        ("60k", "50k", []),
        ('"60k"', "50", ["casinos.1.bills is [50000], not [50] (did you mean 50k?)"]),
        ('.1.bills = ["60k"]', " = []", ["the number of casinos is 6, not 0"]),
    ]:
        assert [*map(str, replay(parse_record(text.replace(old, new))).differences)] == expected


@for_each(
    "expect, missed",
    ('legal = ["Move 0+4 0+3", "move 0+3, 0+4"]\nroll = "4-3"', []),
    ('legal = ["move 0+3 0+4"]\nroll_off.totals = []', ["legal", "roll_off"]),
    ("greens = [0]\npot = 9999\nfinisher = 0", ["greens", "pot", "finisher"]),
)
def test_expect_compares_what_is_meant(expect, missed):
    said = reported(toml("roll 3 4", rest=f"first = 0\n[expect]\n{expect}"))
    assert [difference["field"] for difference in said["differences"]] == missed


@for_each(
    "actions, players, refused, status",
    (["roll 3 4", "move 0+7"], 2, "ricochet.move.seven", 0),
    (["roll 3 4", "move 0+7", "pass"], 2, "ricochet.move.seven", 1),
    (["roll 3 4", "pass"], 2, "ricochet.move.seven", 1),
    (["roll 3 4"], 2, "ricochet.move.seven", 1),
    ([], 5, "ricochet.setup.players", 0),
    ([], 5, "ricochet.setup.chips", 1),
    (["roll 3 4"], 5, "ricochet.setup.players", 2),
)
def test_a_record_may_expect_a_refusal(referee, actions, players, refused, status):
    text = toml(*actions, players=players, rest=f'first = 0\n[expect]\nrefused = "{refused}"')
    result = referee(text, "--json")
    assert result.status == status
    assert result.json["ok"] == ("refused" in result.json) == (status == 0)


def test_a_name_is_never_markup(referee):
    out = referee(toml("roll 1 2", players='["[red]A[/]", ":smile:"]')).out
    assert ("[red]A[/] rolls 1 and 2." in out, ":smile:" in out) == (True, True)


@for_each(
    "text, causes",
    (STUCK, ["vegas.round.first-player", "vegas.turn.first"]),
    (vegas(*DEALS, "Bo: roll 1"), ["vegas.setup.first-player", "vegas.turn.first"]),
    (vegas(*ROUND[:7], "Bo: roll 1"), ["vegas.turn.choose"]),
    (vegas(*ROUND[:8], "Ann: roll 1"), ["vegas.turn.skip"]),
    (vegas(*DEALS, "roll 1 2 2 2 2 2 2 2", "place 1", "Ann: roll 1"), []),
    (variant("phantom", *DEALS, *WHITE, "Bo: roll 1"), ["vegas.phantom.white-hand"]),
    (variant("kickers", *DEALS, *KICK, "Ann: roll 1"), ["boulevard.kickers.must-kick"]),
    (toml("roll 1 2", "roll 3 4", "Ann: roll 1 2", rest=""), ["ricochet.setup.roll-off"]),
    (toml("roll 1 2", "roll 1 2", "Bo: roll 1 2", rest=""), ["ricochet.setup.roll-off-tie"]),
    (toml("roll 1 2", "roll 3 5", "move 0+8", rest=""), ["ricochet.setup.first-roll"]),
    (toml("roll 1 2", "move 0+3", rest=""), ["ricochet.setup.first"]),
    (toml("roll 1 2", "move 0+3", "Ann: roll 1 2"), []),
    (board("Bo: roll 1 2", chips=[[12], [0]]), ["ricochet.turn.no-chips"]),
    (board("roll 1 2", "pass", chips=[[3], [0]]), ["ricochet.white.no-waiting"]),
    (board("roll 1 2", "pass", chips=[[0, 3], [0]]), []),
    (board(*BLUE, "roll 1 2", "move 5+3", chips=[[0], [0, 5]]), ["ricochet.blue.capture"]),
    (toml(*RED, "roll 1 2", "move 0+3", "roll 1 2", "move 6+3"), ["ricochet.red.pot"]),
    (toml("roll 1 2", "move 99+3"), []),
)
def test_a_refusal_gives_its_causes(text, causes):
    said = reported(text)
    assert said["error"]["action"] == len(parse_record(text).actions)
    assert [cause["clause"] for cause in said["causes"]] == causes


@for_each(
    "text, switch, effect",
    (toml("roll 3 4", "pass", rest=LONE), "lone-seven", "action 2 would be illegal"),
    (toml("roll 3 4", rest=LONE), "lone-seven", "legal next would be different"),
    (toml("roll 1 2", "pass") + 'rulings.passing = "allowed"', "passing", "is allowed. With"),
    (toml(*HOME, rest=POT), "match-pot", "the table would be different"),
    (toml(*HOME, rest=POT + "[expect]\npot = 0"), "match-pot", "would be as [expect] says"),
    (toml(*HOME, "Ann: roll 1 1", rest=POT), "next-starter", "3 would be legal"),
    (board(chips=[[4], [5]], rest=SAME_SQUARE), "blue-capture", "could not start like this"),
    (vegas(*DEALS, "roll 1 2", rest="rulings.dice = 2"), "dice", "is 2. With 8, action 7"),
    (vegas("roll 1", "place 1", rest=TIED), "tie-break", "the winners would be different"),
    (vegas("deal 5k", rest="[rulings]\ndeck = { 5k = 1 }"), "deck", "1 would be illegal"),
    (vegas("deal 5k"), "deck", "says what that deck holds"),
    (vegas(*ROUND * 6, rest=LONG), "rounds", "To play so, set rounds = 6."),
    (vegas(*ROUND, rest="[expect]\nwinners = [0, 1]"), "rounds", "set rounds = 1."),
    (vegas(*DEALS, "roll 1 2 3 4 5 6 6"), "dice", "set dice = 7."),
    (vegas(*["deal 50k", "deal 60k"] * 4, "deal 70k", "deal 80k", ROLL), "minimum", "= 60000."),
    (vegas("deal 10k", *DEALS[1:], "deal 40k", ROLL), "deal-order", '= "one-each".'),
    (vegas(*ROUND, *DEALS, f"Ann: {ROLL}", rest=LONG), "first-player", '= "fixed".'),
    (toml(rest="[expect]\nreserve = [20, 20]"), "chips", "set chips = 25."),
    (board("roll 2 4", "pass", chips=[[13], [0]]), "overshoot", 'set overshoot = "optional".'),
    (toml("roll 1 2", "move 0+3"), "lane", "WOWPWG is reconstructed by this project"),
    (toml("roll 1 2", "move 0+3") + OWN_LANE, "lane", "SWWWWWWWWWWWG is set by the record."),
)
def test_a_switch_is_named_with_what_it_would_change(text, switch, effect):
    ground = grounds(text)[switch]
    assert effect in ground["message"]
    assert ground["reconstructed"] == ("reconstructed" in effect)


@for_each(
    "text, switches",
    (toml("roll 3 4", "move 0+7"), set()),
    (toml("roll 1 2", "roll 3 4", rest='[rulings]\nrefill = "never"'), set()),
    (toml("roll 1 2", "move 0+3"), {"lane"}),
    (toml("roll 1 2", "pass", rest="[position]\nchips = [[9], [0]]"), {"lane"}),
    (toml("roll 1 2", "move 13+3", rest=WIN), {"lane"}),
    (vegas(*DEALS, "place 1", rest='variants = ["phantom", "kickers"]'), set()),
    (vegas(*DEALS, rest="[rulings]\ndeck = { 50k = 30 }"), set()),
    (vegas(*ROUND, "deal 60k"), set()),
    (vegas(*DEALS, rest="[rulings]\nrounds = 2"), set()),
)
def test_what_makes_no_difference_is_not_named(text, switches):
    assert set(grounds(text)) - {None} == switches


def test_a_reconstructed_variant_is_named_once_it_has_come_into_play():
    assert not grounds(variant("bonus-cards", "deal 50k"))
    ground = grounds(variant("bonus-cards", *DEALS, "bonus-card 10k"))[None]
    assert ground["reconstructed"]
    assert "boulevard.bonus-cards.cards" in ground["clauses"]


DEALT = "[position]\ncasinos = [" + '{ bills = ["60k"] }, { bills = ["70k"] }, ' * 3 + "]\n"


@for_each(
    "text, advice",
    (toml(rest="[position]\nreserve = [20, 20]"), "could stand with chips = 25"),
    (vegas(rest="[position]\nround = 5"), "could stand with rounds = 5"),
    (vegas(rest=TIED.replace("[0, 8]", "[0, 9]")), "could stand with dice = 9"),
    (toml(rest="[position]\nreserve = [20, 19]"), "not 49 [ricochet.setup.chips]"),
    (vegas(rest=DEALT.replace("70k", "7k")), "has no $7,000 bill [vegas.setup.bills]"),
    (vegas(rest=DEALT.replace('k"', '"')), "(did you mean 60k?) [vegas.setup.bills]"),
    (vegas(rest=DEALT + "round = 2\nwon = [[40], []]"), "(did you mean 40k?)"),
    (vegas(rest=DEALT + "deck = [20]"), "(did you mean 20k?)"),
    (board(chips=[[6], []]), "reconstructed by this project) [ricochet.red.pot]"),
    (vegas(rest=DEALT + 'round = 2\nwon = [["40k"], []]\nmoney = [40, 0]'), "you mean 40k?"),
)
def test_an_impossible_position_gets_the_advice_that_fits(referee, text, advice):
    with patch("dicespec.formats.referee.nearest", lambda *given: nearest(*given)[:12]):  # Quicker.
        assert advice in referee(text).refusal


@for_each(
    "rulings, warning",
    ("deck = { 10 = 6, 20 = 8 }", "bills of $10, beside sums of thousands; did you mean 10k?"),
    ("deck = { 10k = 60, 20 = 8 }", "did you mean 20k?"),
    ("deck = 2018\nMinimum = 60", "the minimum is $60, beside sums of thousands"),
    ("deck = { 10 = 30, 20 = 30 }\nminimum = 50", ""),
)
def test_small_money_in_a_switch_is_played_with_a_warning(referee, rulings, warning):
    status, _, err = referee(vegas(rest=f"[rulings]\n{rulings}"), "--json")
    assert (status, err.count("\n"), warning in err) == (0, bool(warning), True)


RULINGS = [each for each in clauses().values() if each.basis == "ruling" and not each.switch]
RAINBOW = variant("rainbow-bills", "deal rainbow", *DEALS, "roll 33333333", "place 3", *ROUND[8:])
#: For the rulings whose example in the rulebook would come out the same under another reading.
DECIDING = {
    "boulevard.rainbow-bills.order": RAINBOW.replace("\n]", '"deal 60k"]'),
    "boulevard.rainbow-bills.leave": RAINBOW.replace("\n]", '"deal rainbow",' * 5 + "]")
    + "rulings.deck = { 50k = 6 }",
    "ricochet.setup.first": toml("move 0+3", rest=""),
    "vegas.setup.first-player": vegas("Bo: deal 50k"),
}


@pytest.mark.parametrize("clause", RULINGS, ids=lambda clause: clause.id)
def test_every_ruling_without_a_switch_is_named_where_it_decides(clause):
    assert clause.title in rests_on(DECIDING.get(clause.id, clause.examples[0]))[clause.id]


@for_each(
    "clause, text",
    ("ricochet.end.in-play", board(*HOME, chips=[[13], [0]], rest="greens = [4, 0]")),
    ("ricochet.end.start-chips", board(*HOME, chips=[[13], [0, 4]], rest="greens = [4, 0]")),
    ("ricochet.match.in-play", board(*HOME, chips=[[13], [4, 9]])),
    ("ricochet.match.at-once", board("roll 1 3", "move 13+3 0+1", chips=[[0, 13], [0]])),
    ("ricochet.move.order", board("roll 1 3", "move 13+3 0+1", chips=[[0, 13], [0]])),
    ("ricochet.move.landing", board("roll 4 4", "move 0+8", chips=[[0], [0]])),
    ("ricochet.blue.own", board("roll 1 3", "move 0+4", chips=[[0, 0], [0]])),
    ("ricochet.blue.reserve", board("roll 1 3", "move 0+4", chips=[[0] * 5, [5]])),
    ("ricochet.purple.when", board("roll 1 2", "move 0+1 8+2", chips=[[0, 8], [0]])),
    ("boulevard.kickers.targets", variant("kickers", *DEALS, "roll 1k1k222222", "place 1")),
    ("boulevard.slot-machine.white", variant("slot-machine", *DEALS, "deal 60k", *SLOT)),
)
def test_a_ruling_that_made_no_difference_is_not_named(clause, text):
    assert replay(parse_record(text)).ok
    assert clause not in rests_on(text)


def test_the_command_shows_the_first_action_that_a_ruling_decided(referee):
    message = 'The ruling "It goes at once" has no switch, and decided action 2 and 2 more.'
    assert f"- {message}" in referee(toml(*RED * 3)).out
