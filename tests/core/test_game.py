from collections import Counter
from fractions import Fraction
from inspect import getfullargspec, isclass
from itertools import product
from random import Random
from types import SimpleNamespace
from typing import get_args

import pytest
from rich.console import Console

import dicespec
from dicespec import las_vegas, ricochet
from dicespec.core.chance import Draw, Odds, throws
from dicespec.core.checks import switches
from dicespec.games import game_named, game_of
from dicespec.las_vegas import boulevard
from dicespec.las_vegas.events import Cancelled, Placed
from dicespec.play import pictures
from tests.playing import unusable, violation


def test_events_use_the_players_names():
    (event,) = las_vegas.score_casino([], [0, 2], 2).events
    assert event.describe(["Ann", "Bo"]) == "Bo and White tie at casino 1 and win nothing there."
    (event,) = las_vegas.score_casino([], [1, 1, 1]).events
    assert str(event).startswith("Seat 0, Seat 1 and Seat 2 tie")
    assert unusable(event.describe, "Ann") == "the names must be a list, not 'Ann'"
    assert f"{las_vegas.WHITE:>6}" == " white"


def test_a_game_is_found_by_its_name_or_its_set_up():
    names = [(game.NAME, *game.BOOKS) for game in (las_vegas, ricochet)]
    assert names == [("las-vegas", "vegas", "boulevard"), ("ricochet", "ricochet")]
    assert ricochet.VARIANTS == ()
    assert game_named("ricochet") is game_of(ricochet.Setup(2)) is ricochet
    assert unusable(game_of, 2) == "the set-up must be a Las Vegas or Ricochet Setup, not 2"


@pytest.mark.parametrize("module", [dicespec, las_vegas, boulevard, ricochet])
def test_every_public_name_exists(module):
    assert all(hasattr(module, name) for name in module.__all__)
    with pytest.raises(AttributeError, match=f"^module '{module.__name__}' has no attribute 'x'$"):
        _ = module.x


def at_a_choice(game):
    state, rng = game.start(game.Setup(2)), Random(1)
    while game.chance_outcomes(state):
        state, _ = game.apply(state, game.sample(state, rng))
    return state


@pytest.mark.parametrize("game", [las_vegas, ricochet])
def test_at_a_choice_chance_has_no_outcomes_and_cannot_be_sampled(game):
    state = at_a_choice(game)
    assert (state.expects, next(game.chance_outcomes(state), None)) == ("choice", None)
    due = f"chance decides nothing now: {state.phase.awaits} [{state.phase.clause}]"
    assert violation(game.sample, state, Random(1)) == due


@pytest.mark.parametrize(("game", "title"), [(las_vegas, "Las Vegas"), (ricochet, "Ricochet")])
def test_an_argument_of_the_wrong_type_is_named(game, title):
    state, no_state = game.start(game.Setup(2)), f"the state must be a {title} State, not 1"
    assert unusable(game.start, 4) == f"the set-up must be a {title} Setup, not 4"
    assert unusable(game.legal_actions, 1) == unusable(game.chance_outcomes, 1) == no_state
    assert unusable(game.sample, 1, Random(1)) == unusable(game.apply, 1, game.Pass()) == no_state
    assert unusable(game.sample, state, 7) == "rng must be a random.Random, not 7"
    foreign = (ricochet if game is las_vegas else las_vegas).Pass()
    for now in (state, at_a_choice(game)):
        said = unusable(game.apply, now, foreign)
        assert said == f"the action must be a {title} action, not Pass()"


@pytest.mark.parametrize("game", [las_vegas, ricochet])
def test_a_state_draws_itself_for_print_rich_and_notebooks(game):
    state = game.start(game.Setup(2))
    assert str(state) == pictures.text(state)
    assert state._repr_svg_() == pictures.svg(state)
    printed = []
    state._repr_pretty_(SimpleNamespace(text=printed.append), False)
    assert printed == [pictures.text(state)]
    console = Console(width=100)
    assert list(console.render(state)) == list(console.render(pictures.terminal(state)))


def test_the_unions_hold_what_the_rules_can_offer():
    setups = [las_vegas.Setup(2, las_vegas.VARIANTS[2:]), las_vegas.Setup(1, ["solitaire"])]
    rules = [rule for setup in setups for rule in setup.ruleset.table]
    assert set(get_args(las_vegas.Choice)) == {rule.action for rule in rules if rule.options}
    assert set(get_args(las_vegas.Chance)) == {rule.action for rule in rules if rule.odds}
    public = [getattr(ricochet, name) for name in ricochet.__all__]
    actions = {kind for kind in public if isclass(kind) and ricochet.Action in kind.__bases__}
    assert set(get_args(ricochet.Choice)) == actions - {ricochet.Roll}
    assert ricochet.Chance is ricochet.Roll


@pytest.mark.parametrize("chance", [Odds({"A": 1, "B": 3, "C": 2}), Draw("abbbcc", str.upper)])
def test_sampling_follows_the_exact_odds(chance):
    assert dict(chance.outcomes()) == {k: Fraction("ABBBCC".count(k), 6) for k in "ABC"}
    rng = SimpleNamespace(random=[(step + 0.5) / 60 for step in range(60)].pop)
    assert Counter(chance.sample(rng) for _ in range(60)) == {"A": 10, "B": 30, "C": 20}


@pytest.mark.parametrize("dice", [1, 2, 4])
def test_throws_counts_every_way_for_the_dice_to_fall(dice):
    got = throws(dice)
    assert got == Counter(tuple(sorted(faces)) for faces in product(range(1, 7), repeat=dice))
    assert all(type(ways) is int for ways in throws(dice).values())


def test_the_switches_are_the_keywords_of_a_set_up_as_the_spec_spells_them():
    for game in (las_vegas, ricochet):
        signature = getfullargspec(game.Setup)
        assert signature.args == ["self", "players", "variants"]
        spelt = [name.replace("_", "-") for name in signature.kwonlyargs]
        assert spelt == ["first", *switches(game.Setup)]


def test_an_event_is_json_with_its_clause_its_sentence_and_its_fields():
    assert Cancelled(3, (las_vegas.WHITE, 1)).to_dict(["Ann", "Bo"]) == {
        "event": "Cancelled",
        "clause": "vegas.payout.ties",
        "message": "White and Bo tie at casino 3 and win nothing there.",
        "casino": 3,
        "colours": ["white", 1],
    }
    dice = las_vegas.Die(6), las_vegas.Die(6, las_vegas.WHITE_DIE)
    assert Placed(0, 6, dice).to_dict()["dice"] == ["6", "6w"]
