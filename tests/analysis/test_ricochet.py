"""Ricochet's batch and its race solver are copies of the rules, so they are held to ``apply``."""

from random import Random

import numpy as np
import pytest

from dicespec.analysis import odds
from dicespec.analysis.study import Study
from dicespec.engine.kit import shares
from dicespec.kits.ricochet import KIT, playouts
from dicespec.kits.ricochet.values import promise
from dicespec.ricochet import Roll, Section, Setup, apply, legal_actions, start
from dicespec.ricochet.state import ROLLING, changed
from tests.playing import after
from tests.ricochet.boards import board
from tests.tables import LONGEST_LANE

SHORT = "SWBRPOWPWRWOG"


def boards(setup, seeds):
    return [
        lay_out(setup, Random(seed)) for lay_out in KIT.positions.edges for seed in range(seeds)
    ]


def followed(states, games, seat, rolls):
    """Play a turn of a batch. Each game must be where a choice that the policy likes best leads."""
    games.turn(seat, rolls)
    columns, following = {number: n for n, number in enumerate(games.numbers)}, {}
    for (number, state), roll in zip(states.items(), rolls, strict=True):
        rolled, _ = apply(state, Roll(*playouts.ROLLS[roll]))
        worths = {choice: promise(rolled, choice) for choice in legal_actions(rolled)}
        ends = [apply(rolled, c)[0] for c in worths if worths[c] == max(worths.values())]
        if (n := columns.get(number)) is None:
            assert games.shares[:, number].tolist() in [shares(end) for end in ends if end.is_over]
            continue
        chips = (playouts.CHIPS[at] for at in games.at[:, n])
        sections = map(Section, chips, games.greens[:, n].tolist(), games.reserve[:, n].tolist())
        turn, pot = (seat + 1) % len(games.at), int(games.pot[n])
        following[number] = changed(state, turn=turn, sections=tuple(sections), pot=pot)
        assert following[number] in ends
    return following


@pytest.mark.parametrize("setup", [Setup(2), Setup(3, chips=5), Setup(4)], ids=["2", "3", "4"])
def test_each_turn_and_each_result_is_as_apply_has_it(setup):
    tables = [changed(at, turn=0, phase=ROLLING) for at in boards(setup, 10) if not at.is_over]
    states, games, dice = (
        dict(enumerate(tables)),
        playouts.Games(tables, 1),
        np.random.default_rng(0),
    )
    while states:
        seat = next(iter(states.values())).turn
        states = followed(states, games, seat, dice.integers(21, size=len(states)))


def test_dice_are_fair_and_never_come_again_and_only_the_tables_share_them(monkeypatch):
    thrown, turn = [], playouts.Games.turn
    monkeypatch.setattr(
        playouts.Games, "turn", lambda *given: thrown.append(given[2]) or turn(*given)
    )
    one, other = playouts.play_out([board([0] * 5, [0] * 5)] * 2, 2_000, 0)
    rolls = np.array([each[:2_000] for each in thrown if len(each) == 4_000])
    ways = [2 - (low == high) for low, high in playouts.ROLLS]
    assert (one == other).all()
    assert np.bincount(rolls.flat) / rolls.size * 36 == pytest.approx(ways, abs=0.12)
    assert (rolls[:, None] == rolls).mean(axis=2)[np.triu_indices(len(rolls), 1)].max() < 0.08


def test_the_winner_of_a_roll_off_takes_the_first_turn():
    won = playouts.play_out([after(start(Setup(3)), "roll 1 1", "roll 6 6")], 50, 0)
    first = playouts.play_out([start(Setup(3, first=0))], 50, 0)
    assert (won == np.roll(first, 1, axis=2)).all(axis=2).mean() > 0.9  # Seat 2 may throw 6 6 too.


@pytest.mark.parametrize("switch", KIT.switches)
def test_only_the_rules_that_it_copies_are_batched(switch):
    for value in KIT.other_values(switch):
        state = start(Setup(2, **{switch.replace("-", "_"): value}))
        assert bool(KIT.values.goals["win"].batch(state)) == (switch == "chips")


@pytest.mark.parametrize(
    "setup",
    [
        Setup(2, overshoot="total-only"),
        Setup(3, lane=SHORT, passing="allowed", lone_seven="use-total", chips=7),
        Setup(2, lane=SHORT, overshoot="optional", pot_in_purple="must-move"),
        Setup(4, lane=LONGEST_LANE, blue_capture="same-square", dead_match="stall"),
    ],
)
def test_a_race_is_as_the_search_finds(setup):
    for state in (at for at in boards(setup, 1) if not at.is_over):
        turns = 3 if len(state.sections[state.turn].chips) < 2 else 2
        searched = Study(state, goal="race", turns=turns).search(10**6)[0][state.turn]
        assert odds(state, turns=turns).value == pytest.approx(searched, abs=1e-12)


def test_a_race_by_hand():
    # Three from home, only 1 2 will do. With a second chip, so will any roll with a 3.
    assert odds(board([13]), turns=1).value == pytest.approx(2 / 36)
    assert odds(board([0, 13]), turns=1).value == pytest.approx(13 / 36)
    assert odds(board([13], pot=2), turns=3).value == odds(board([13]), turns=3).value
    assert odds(after(board([0], [12]), "roll 6 6"), turns=12).value == 0  # The match is void.
