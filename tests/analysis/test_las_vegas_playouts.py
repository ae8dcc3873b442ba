"""Las Vegas's batch is a copy of the rules and the policy, so it is held to both."""

from collections import defaultdict
from itertools import combinations, product

import numpy as np
import pytest
from attrs import evolve

from dicespec.engine.kit import shares
from dicespec.kits.las_vegas import playouts
from dicespec.kits.las_vegas.values import VALUES
from dicespec.las_vegas import VARIANTS, Deal, Roll, Setup, apply, legal_actions, start
from dicespec.las_vegas.deal import short_casino
from dicespec.las_vegas.dice import PLAIN, WHITE, WHITE_DIE, Die
from tests.tables import SETUPS, choosing, dealt, random_game

BATCHED = {
    "two": Setup(2),
    "four": Setup(4, first=2, deck="2018"),
    "spare-dice": Setup(3, ["phantom"], rounds=2),
    "no-spares": Setup(3, ["phantom"], rounds=2, spare_white="left-out", deal_order="one-each"),
    "most-white": Setup(5, ["phantom", "extra-dice", "big-bills"], rounds=2, first_player="fixed"),
    "eight": Setup(8, ["extra-dice", "scaled-minimum"], rounds=1, deck={10_000: 90, 90_000: 6}),
    "most-dice": Setup(2, ["phantom"], dice=12, rounds=1, deck={1: 9, 10**12: 9}, minimum=3),
    "level": Setup(3, dice=2, rounds=2, deck={25_000: 9, 50_000: 12}),
    "shared": Setup(3, dice=2, rounds=2, deck={25_000: 9, 50_000: 12}, tie_break="shared"),
}


def watched(monkeypatch, tables, count, seed):
    """Play out. Return each round's turns, as (seat, roll, bets before, bets after), and points."""
    rounds, totals, place = defaultdict(list), [], playouts.Round.place

    def noting(round, seat, roll):
        before = round.bets.copy()
        place(round, seat, roll)
        rounds[round].append((seat, roll, before, round.bets.copy()))

    playouts._to_come.cache_clear()
    with monkeypatch.context() as patch:
        patch.setattr(playouts.Round, "place", noting)
        patch.setattr(playouts, "_shares", lambda now, later: totals.append(now + later) or now)
        playouts.play_out(tables, count, seed)
    return list(rounds.values()), totals


def roll_of(counts, kinds=(PLAIN, WHITE_DIE)):
    dice = product(kinds[: len(counts)], range(1, 7))
    return Roll([Die(f, kind) for (kind, f), n in zip(dice, counts.flat) for _ in range(n)])  # noqa: B905


def dealt_from(state, deck):
    """Deal the piles that come of filling one casino at a time, in the set-up's own order."""
    twin = evolve(state, setup=evolve(state.setup, deal_order="by-casino"))
    piles = defaultdict(list)
    while twin.expects == "deal":
        piles[short_casino(twin)].append(deal := Deal(next(deck)))
        twin, _ = apply(twin, deal)
    while state.expects == "deal":
        state, _ = apply(state, piles[short_casino(state)].pop(0))
    return state


def replayed(state, rounds, deck, game):
    """Play one game of a batch through ``apply``, and compare the casinos after each turn."""
    colours = [*range(state.setup.players), WHITE]
    for turns in rounds:
        state, number = dealt_from(state, deck), state.round
        at = game % turns[0][2].shape[-1]  # The tables share the rounds to come.
        if state.phase.clause == "vegas.phantom.spare":
            state, _ = apply(state, roll_of(turns[0][2][-1:, :, at], [WHITE_DIE]))
        for seat, roll, _, bets in (turn for turn in turns if turn[1][..., at].any()):
            assert (state.turn, state.round) == (seat, number)
            state, _ = apply(state, roll_of(roll[..., at]))
            state, _ = apply(state, VALUES.policy(state, legal_actions(state)))
            if state.round == number and not state.is_over:
                placed = [[casino.count(colour) for casino in state.casinos] for colour in colours]
                assert bets[..., at].tolist() == placed[: len(bets)]
    return state


@pytest.mark.parametrize("name", BATCHED)
def test_each_turn_and_each_result_is_as_apply_has_it_on_the_same_dice(name, monkeypatch):
    setup, count = BATCHED[name], 40 if BATCHED[name].dice == 2 else 3
    states = [state for state in random_game(setup) if state.expects in {"deal", "roll"}]
    of_each_phase = {type(state.phase): [state] for state in states[: len(states) * 3 // 4]}
    at = next(state for state in choosing(setup) if len(legal_actions(state)) > 1)
    choices = [apply(at, choice)[0] for choice in legal_actions(at)]
    for seed, tables in enumerate([states[:1], states[3:4], *of_each_phase.values(), choices]):
        rounds, totals = watched(monkeypatch, tables, count, seed)
        decks = playouts.shuffled(tables[0], count, seed)
        for (number, table), game in product(enumerate(tables), range(count)):
            deck = (table.deck[index] for index in decks[game])
            end, points = replayed(table, rounds, deck, number * count + game), totals[number]
            assert tuple(points[:, game] // 1024) == end.money
            assert playouts._shares(points, 0 * points)[:, game].tolist() == shares(end)


def test_dice_and_deals_are_fair_and_only_the_tables_share_them(monkeypatch):
    rounds, _ = watched(monkeypatch, [dealt([1, 0]), dealt([0, 0], [1, 0])], 1_000, 0)
    for _, roll, _, _ in rounds[0][:2]:
        assert (roll[..., :1_000] == roll[..., 1_000:]).all()
    rolls = [roll[0] for turns in rounds[1:] for _, roll, _, _ in turns[:2]]
    assert np.mean(rolls, axis=(0, 2)) == pytest.approx([8 / 6] * 6, abs=0.05)
    assert np.var(rolls, axis=(0, 2)) == pytest.approx([8 * 5 / 36] * 6, abs=0.08)
    assert all(abs(np.corrcoef(one[0], two[0])[0, 1]) < 0.12 for one, two in combinations(rolls, 2))
    assert playouts.shuffled(start(Setup(2)), 4_000, 0).mean(axis=0) == pytest.approx(26.5, abs=1)


def test_joining_the_parts_is_unbiased_and_the_spread_gives_the_error():
    draw = np.random.default_rng(0).integers
    parts = ((draw([[1], [0]], [[6], [5]], (2, 200)), draw(0, 9, (2, 200))) for _ in range(400))
    results = np.array([playouts._shares(*each)[0] for each in parts])
    leads = [1 + a - b + c - d for a, b, c, d in product(range(5), range(5), range(9), range(9))]
    assert results.mean() == pytest.approx((1 + np.sign(leads).mean()) / 2, abs=0.004)
    assert 0.95 < results.std(axis=1).mean() / 200**0.5 / results.mean(axis=1).std() < 1.2


def test_only_known_variants_and_a_deck_that_lasts_are_batched():
    batch = VALUES.goals["win"].batch
    batched = {name for name in VARIANTS if batch(start(SETUPS[name]))}
    assert batched == {"big-bills", "extra-dice", "phantom", "scaled-minimum"}
    assert batch(start(Setup(2, rounds=1, deck={50_000: 6})))
    assert not batch(start(Setup(2, rounds=2, deck={50_000: 11, 10_000: 4})))
