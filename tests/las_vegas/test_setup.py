import copy
import pickle
import re
import subprocess
import sys
from collections import Counter

import pytest
from attrs import evolve

from dicespec import las_vegas
from dicespec.las_vegas import Casino, Setup
from dicespec.las_vegas.game import check_position
from tests.las_vegas.tables import DEAL, k, last_die, opening, table
from tests.playing import after, seen, told, unusable, violation


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_two_to_five_sit_down_with_eight_dice_at_six_empty_casinos(players):
    """[vegas.setup.players] [vegas.setup.dice] [vegas.setup.casinos] [vegas.setup.seats]"""
    empty = {"bills": [], "dice": [0] * players, "white": 0}
    state = opening(players)
    assert seen(state, "round", "turn", "expects", "winners") == (1, 0, "deal", [])
    assert seen(state, "hands", "casinos", "won") == ([8] * players, [empty] * 6, [[]] * players)


@pytest.mark.parametrize("players", [0, 1, 6])
def test_other_numbers_cannot_play(players):
    said = violation(Setup, players)
    assert said == f"this game is for 2 to 5 players, not {players} [vegas.setup.players]"


def test_the_deck_is_54_bills_or_that_of_a_named_box():
    """[vegas.setup.bills] [vegas.setup.deck] [vegas.setup.deck]"""
    deck = opening().deck
    assert (len(deck), sum(deck)) == (54, 2_500_000)
    assert [Counter(deck)[10_000 * n] for n in range(1, 10)] == [6, 8, 8, 6, 6, 5, 5, 5, 5]
    assert Setup(2, deck="2012") == Setup(2)
    for year in ("2018", 2018):
        counts = 5, 7, 7, 5, 6, 5, 5, 4, 4
        assert Setup(2, deck=year).deck == tuple(zip(k(*range(10, 100, 10)), counts, strict=True))
    said = unusable(Setup, 2, deck="old")
    assert said == "the deck must be a table of counts, or the year 2012 or 2018, not 'old'"


def test_the_first_player_card_goes_to_any_seat_and_may_stay_put():
    """[vegas.round.first-player]"""
    assert seen(after(opening(3, first=2), *DEAL), "turn", "expects") == (2, "roll")
    for seat in (-1, 3):
        said = violation(Setup, 3, first=seat)
        assert said == f"there is no seat {seat} to start the game [vegas.setup.first-player]"
    state = last_die(3, round=2, rulings={"first-player": "fixed"})
    said = told(state, "place 6")[-1]
    assert said == "Seat 0 keeps the First Player card for round 3. [vegas.round.first-player]"
    assert opening(3, first=2, first_player="fixed").first_player == 2
    assert after(state, "place 6", *DEAL).turn == 0


def test_a_set_up_is_the_same_however_it_is_written():
    setup = Setup(2, deck={"50000": 2, 1: 1, 20_000: 0})
    assert setup == Setup(2, deck=((1, 1), (50_000, 2)))
    assert setup.deck == ((1, 1), (50_000, 2))
    assert las_vegas.start(setup).deck == (50_000, 50_000, 1)
    assert Setup(2, action_deck={"take-back": 2, "reroll": 0}).action_deck == (("take-back", 2),)
    assert Setup(2, ["phantom", "kickers", "phantom"]).variants == ("kickers", "phantom")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"players": True}, "players must be a whole number, not True"),
        ({"first": "0"}, "first must be a whole number, not '0'"),
        ({"variants": "phantom"}, "variants must be a list, not 'phantom'"),
        ({"variants": ["fantom"]}, "unknown variant 'fantom'; did you mean 'phantom'?"),
        ({"tie_break": "?"}, "unknown tie-break value '?'; choose from 'most-bills', 'shared'"),
        ({"first_player": "?"}, "unknown first-player value '?'; choose from 'rotates', 'fixed'"),
        ({"deal_order": "?"}, "unknown deal-order value '?'; choose from 'by-casino', 'one-each'"),
        ({"deck": [10]}, "the deck must be a table of counts, not [10]"),
        ({"deck": (10,)}, "the deck must be a table of counts, not (10,)"),
        ({"deck": ((1, 2, 3),)}, "the deck must be a table of counts, not ((1, 2, 3),)"),
        ({"deck": {}}, "the size of the deck must be at least 1, not 0"),
        ({"deck": {10: 1_001}}, "the size of the deck must be at most 1,000, not 1001"),
        ({"deck": {10: -1}}, "a count in the deck must be at least 0, not -1"),
        ({"deck": {0: 1}}, "a bill must be at least 1, not 0"),
        ({"deck": {"ten": 1}}, "a bill must be a whole number, not 'ten'"),
        ({"deck": {"9" * 19: 1}}, f"a bill must be at most 1,000,000,000,000, not {'9' * 19}"),
        ({"deck": {"9" * 20: 1}}, f"a bill must be a whole number, not '{'9' * 20}'"),
        ({"deck": {10: 1, "10": 1}}, "the deck names one bill twice"),
        ({"action_deck": {"rerol": 5}}, "unknown action card 'rerol'; did you mean 'reroll'?"),
        ({"action_deck": 5}, "the action deck must be a table of counts, not 5"),
    ],
)
def test_a_meaningless_set_up_is_refused_with_the_cause(keywords, message):
    assert unusable(Setup, **{"players": 2, **keywords}) == message


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_states_copy_pickle_and_hash(clone):
    state = after(opening(3, "phantom", "kickers", first=1, tie_break="shared"), *DEAL)
    assert clone(state) == state
    assert hash(clone(state)) == hash(state)
    assert "ruleset" not in repr(state)


def test_the_base_game_loads_only_what_it_needs_and_can_still_be_printed():
    code = "import sys, dicespec; g = dicespec.las_vegas; state = g.start(g.Setup(4)); "
    code += "print(*sys.modules); print(state)"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    loaded, picture = printed.split("\n", 1)
    assert not re.search("boulevard|ricochet|formats|hypothesis|rich|typer", loaded)
    assert picture == f"{opening(4)}\n"


def piles(state):
    return [[bill // 1_000 for bill in casino.bills] for casino in state.casinos]


@pytest.mark.parametrize(
    ("switch", "low", "high"),
    [("rounds", 1, 20), ("dice", 1, 12), ("openers", 1, 2), ("own_dice", 1, 8)],
)
def test_a_number_out_of_range_is_refused_with_its_range(switch, low, high):
    name = switch.replace("_", "-")
    for value in (low, high):
        assert getattr(Setup(2, **{switch: value}), switch) == value
    for value in (low - 1, high + 1):
        message = f"{name} must be from {low} to {high}, not {value}"
        assert unusable(Setup, 2, **{switch: value}) == message
    for value in (False, "2", 2.0):
        message = f"{name} must be a whole number, not {value!r}"
        assert unusable(Setup, 2, **{switch: value}) == message


@pytest.mark.parametrize("rounds", [1, 5])
def test_the_game_ends_after_its_rounds(rounds):
    """[vegas.end.four-rounds]"""
    rulings = {"rounds": rounds}
    assert after(last_die(round=rounds, rulings=rulings), "place 6").is_over
    assert violation(table, round=rounds + 1, rulings=rulings).startswith("there is no round")
    assert not after(last_die(round=rounds, rulings={"rounds": 6}), "place 6").is_over


def test_every_colour_but_white_has_so_many_dice():
    """[vegas.setup.dice]"""
    assert seen(opening(2, "phantom", dice=7), "hands", "white") == ([7, 7], [4, 4])
    assert seen(opening(1, "solitaire", dice=3), "hands", "rival_hands") == ([3], [3] * 5)


def test_a_hand_must_have_room_for_its_kinds_of_dice():
    """[boulevard.kickers.hand]"""
    assert seen(opening(2, "large-dice", "kickers", dice=3), "hands", "kickers") == ([3, 3], [2, 2])
    said = violation(Setup, 2, ["large-dice", "kickers"], dice=2)
    assert said == "these variants need 3 dice each, not 2 [boulevard.kickers.hand]"
    said = violation(table, 2, "large-dice", at={1: {"dice": [1, 0]}}, rulings={"dice": 1})
    assert said == "seat 0 has 0 of the plain dice, not 1 [vegas.setup.dice]"


def test_the_minimum_is_any_amount():
    """[vegas.deal.minimum]"""
    state = after(opening(minimum=60_000), "deal 50k", "deal 10k", "deal 60k")
    assert piles(state)[:3] == [[50, 10], [60], []]
    assert Setup(2, minimum=1).minimum == 1
    assert unusable(Setup, 2, minimum=0) == "minimum must be at least 1, not 0"
    assert violation(Setup, 2, ["scaled-minimum"], minimum=30_000) == (
        "scaled-minimum sets the minimum itself, so the switch cannot "
        "[boulevard.scaled-minimum.amount]"
    )


def test_each_casino_may_get_one_bill_before_any_is_topped_up():
    """[vegas.deal.order]"""
    state = opening(deal_order="one-each")
    for bill in (20, 60, 10, 80, 90, 30, 10, 30, 40, 20):
        check_position(state := after(state, f"deal {bill}k"))
    assert piles(state) == [[30, 20, 10], [60], [40, 10], [80], [90], [30, 20]]
    assert state.expects == "roll"


@pytest.mark.parametrize(
    ("dealt", "refusal"),
    [
        ([[20, 10], [], [], [], [], []], "casino 1 was dealt out of turn, while casino 2 had no"),
        ([[20], [], [60], [], [], []], "casino 3 was dealt out of turn, while casino 2 had no"),
        ([[20], [40, 10], [60], [60], [60], [60]], "casino 2 was dealt while casino 1 was under"),
    ],
)
def test_piles_that_one_each_could_not_deal_are_refused(dealt, refusal):
    state = opening(deal_order="one-each")
    deck = Counter(state.deck) - Counter(bill for pile in dealt for bill in k(*pile))
    casinos = tuple(Casino(tuple(k(*pile))) for pile in dealt)
    said = violation(check_position, evolve(state, casinos=casinos, deck=tuple(deck.elements())))
    assert said.startswith(refusal)
    assert said.endswith("bill [vegas.deal.order]" if "turn" in refusal else "[vegas.deal.minimum]")


def test_a_variant_adds_to_the_hooks_of_the_others():
    variants = las_vegas.VARIANTS[2:]
    for hook in ("openings", "after_placing", "after_payout", "checks", "extras", "spendable"):
        apart = sum((getattr(Setup(2, [name]).ruleset, hook) for name in variants), ())
        assert getattr(Setup(2, variants).ruleset, hook) == apart
