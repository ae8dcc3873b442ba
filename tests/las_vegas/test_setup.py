import copy
import pickle
import subprocess
import sys
from collections import Counter
from inspect import getfullargspec

import pytest

from dicespec import las_vegas
from dicespec.las_vegas import Setup
from tests.las_vegas.tables import DEAL, opening
from tests.playing import after, seen, unusable, violation


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_two_to_five_sit_down_with_eight_dice_at_six_empty_casinos(players):
    """[vegas.setup.players] [vegas.setup.dice] [vegas.setup.casinos] [vegas.setup.seats]"""
    empty = {"bills": [], "dice": [0] * players, "white": 0}
    state = opening(players)
    assert seen(state, "round", "turn", "expects", "winners") == (1, 0, "deal", [])
    assert seen(state, "hands", "casinos", "won") == ([8] * players, [empty] * 6, [[]] * players)


@pytest.mark.parametrize("players", [0, 1, 6])
def test_other_numbers_cannot_play(players):
    assert violation(Setup, players) == (
        f"this game is for 2 to 5 players, not {players} [vegas.setup.players]"
    )


def test_the_deck_is_54_bills_worth_two_and_a_half_million():
    """[vegas.setup.bills] [vegas.setup.deck]"""
    deck = opening().deck
    assert (len(deck), sum(deck)) == (54, 2_500_000)
    assert [Counter(deck)[10_000 * n] for n in range(1, 10)] == [6, 8, 8, 6, 6, 5, 5, 5, 5]


def test_any_seat_may_be_named_first():
    assert seen(after(opening(3, first=2), *DEAL), "turn", "expects") == (2, "roll")
    for seat in (-1, 3):
        assert violation(Setup, 3, first=seat) == (
            f"there is no seat {seat} to start the game [vegas.setup.first-player]"
        )


def test_a_house_deck_is_the_same_however_it_is_written():
    setup = Setup(2, deck={"50000": 2, 1: 1, 20_000: 0})
    assert setup == Setup(2, deck=((1, 1), (50_000, 2)))
    assert setup.deck == ((1, 1), (50_000, 2))
    assert las_vegas.start(setup).deck == (50_000, 50_000, 1)
    assert Setup(2, action_deck={"take-back": 2, "reroll": 0}).action_deck == (("take-back", 2),)


def test_variants_are_a_set():
    assert Setup(2, ["phantom", "kickers", "phantom"]).variants == ("kickers", "phantom")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"players": True}, "players must be a whole number, not True"),
        ({"first": "0"}, "first must be a whole number, not '0'"),
        ({"variants": "phantom"}, "variants must be a list, not 'phantom'"),
        ({"variants": ["fantom"]}, "unknown variant 'fantom'; did you mean 'phantom'?"),
        (
            {"tie_break": "most"},
            "unknown tie-break value 'most'; choose from 'most-bills', 'shared'",
        ),
        ({"first_player": "?"}, "unknown first-player value '?'; choose from 'rotates', 'fixed'"),
        ({"deal_order": "?"}, "unknown deal-order value '?'; choose from 'by-casino', 'one-each'"),
        (
            {"spare_white": "?"},
            "unknown spare-white value '?'; choose from 'rolled-first', 'left-out'",
        ),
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


def test_switches_are_keywords_only():
    assert getfullargspec(Setup).args == ["self", "players", "variants"]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_states_copy_pickle_and_hash(clone):
    state = after(opening(3, "phantom", "kickers", first=1, tie_break="shared"), *DEAL)
    assert clone(state) == state
    assert hash(clone(state)) == hash(state)
    assert "ruleset" not in repr(state)


def test_the_base_game_loads_nothing_that_it_does_not_need():
    code = "import sys, dicespec.las_vegas as g; g.start(g.Setup(4)); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    for unneeded in ("boulevard", "ricochet", "formats", "hypothesis", "rich", "typer"):
        assert unneeded not in loaded
