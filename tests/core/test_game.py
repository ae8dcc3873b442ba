from random import Random

import pytest

import dicespec
from dicespec import las_vegas, ricochet
from dicespec.core.checks import switches
from dicespec.games import game_named, game_of
from dicespec.las_vegas import boulevard
from tests.playing import unusable


def test_events_use_the_players_names():
    (event,) = las_vegas.score_casino([], [0, 2], 2).events
    assert event.describe(["Ann", "Bo"]) == "Bo and White tie at casino 1 and win nothing there."
    (event,) = las_vegas.score_casino([], [1, 1, 1]).events
    assert str(event).startswith("Seat 0, Seat 1 and Seat 2 tie")


def test_the_switches_go_by_the_specs_names():
    assert list(switches(las_vegas.Setup)) == [
        *("tie-break", "spare-white", "deck", "action-deck", "rounds", "dice", "minimum"),
        *("first-player", "deal-order", "openers", "own-dice"),
    ]


def test_a_game_is_found_by_its_name_or_its_set_up():
    assert game_named("ricochet") is game_of(ricochet.Setup(2)) is ricochet
    assert unusable(game_of, 2) == "the set-up must be a Las Vegas or Ricochet Setup, not 2"


@pytest.mark.parametrize("module", [dicespec, las_vegas, boulevard, ricochet])
def test_every_public_name_exists(module):
    assert all(hasattr(module, name) for name in module.__all__)
    assert not hasattr(module, "chess")


def test_a_named_number_is_formatted_as_its_name():
    assert f"{las_vegas.WHITE:>6}" == " white"


@pytest.mark.parametrize("game", [las_vegas, ricochet])
def test_the_outcomes_are_true_exactly_when_chance_is_next(game):
    state, rng = game.start(game.Setup(2)), Random(1)
    while game.chance_outcomes(state):
        state, _ = game.apply(state, game.sample(state, rng))
    assert (state.expects, next(game.chance_outcomes(state), None)) == ("choice", None)
