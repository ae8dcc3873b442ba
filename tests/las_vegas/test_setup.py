import copy
import pickle
import re
import subprocess
import sys
from collections import Counter

from attrs import evolve

from dicespec import las_vegas
from dicespec.las_vegas import Casino, Setup
from dicespec.las_vegas.game import check_position
from tests.las_vegas.tables import DEAL, k, last_die, opening, table
from tests.playing import after, seen, told, violation
from tests.rows import for_each


@for_each("players", 2, 3, 4, 5)
def test_two_to_five_sit_down_with_eight_dice_at_six_empty_casinos(players):
    """[vegas.setup.players] [vegas.setup.dice] [vegas.setup.casinos] [vegas.setup.seats]"""
    empty = {"bills": [], "dice": [0] * players, "white": 0}
    state = opening(players)
    assert seen(state, "round", "turn", "expects", "winners") == (1, 0, "deal", [])
    assert seen(state, "hands", "casinos", "won") == ([8] * players, [empty] * 6, [[]] * players)


@for_each(
    "variants, counts, said",
    ("", [0, 1, 6], "this game is for 2 to 5 players, not {} [vegas.setup.players]"),
    ("phantom", [0, 1, 5], "phantom is for 2 to 4 players, not {} [vegas.phantom.players]"),
    ("solo", [0, 2], "this game is for one player, not {} [vegas.solo.players]"),
    ("solitaire", [0, 2], "this game is for one player, not {} [boulevard.solitaire.players]"),
)
def test_other_numbers_cannot_play(variants, counts, said):
    assert [violation(Setup, n, variants.split()) for n in counts] == [*map(said.format, counts)]


def test_the_deck_is_54_bills_or_that_of_a_named_box():
    """[vegas.setup.bills] [vegas.setup.deck]"""
    deck = opening().deck
    assert (len(deck), sum(deck)) == (54, 2_500_000)
    assert [Counter(deck)[10_000 * n] for n in range(1, 10)] == [6, 8, 8, 6, 6, 5, 5, 5, 5]
    assert Setup(2, deck="2012") == Setup(2)
    for year in ("2018", 2018):
        counts = 5, 7, 7, 5, 6, 5, 5, 4, 4
        assert Setup(2, deck=year).deck == tuple(zip(k(*range(10, 100, 10)), counts, strict=True))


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


@for_each("clone", copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x)))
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


@for_each("rounds", 1, 5)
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


@for_each(
    "dealt, refusal",
    ([[20, 10], [], [], [], [], []], "casino 1 was dealt out of turn, while casino 2 had no"),
    ([[20], [], [60], [], [], []], "casino 3 was dealt out of turn, while casino 2 had no"),
    ([[20], [40, 10], [60], [60], [60], [60]], "casino 2 was dealt while casino 1 was under"),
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
