"""What chance must do in any game: have exact odds, and follow them."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from math import log
from random import Random
from typing import SupportsFloat

from dicespec.core.chance import FACES
from dicespec.core.game import Action, Game, State
from dicespec.engine.assertions import Invariant, expect, require
from dicespec.engine.parts.oracle import Oracle

#: By Chernoff's bound, a fair count is this surprising less than once in 10**12 tries.
_SURPRISE = 29


def is_chance(state: State) -> bool:
    """Whether a deal or a roll comes next."""
    return state.expects in {"deal", "roll"}


def _clauses(game: Game, state: State) -> tuple[str, ...]:
    """Name the clauses that allow whatever chance does here."""
    return Oracle.at(state.setup).judge(state, game.sample(state, Random(0))).clauses


@Invariant
def a_live_game_has_something_to_do(game: Game, state: State) -> Iterable[str]:
    """Until the game is over there is a choice or a throw of chance to come, and never both."""
    clause, choice = state.phase.clause, state.expects == "choice"
    expect("whether there is a choice", bool(game.legal_actions(state)), choice, clause)
    outcome = next(iter(game.chance_outcomes(state)), None)
    expect("whether chance has an outcome", outcome is not None, is_chance(state), clause)
    return [clause]


@Invariant
def chance_outcomes_sum_to_one(game: Game, state: State, most: int = 2_000) -> Iterable[str]:
    """Each outcome is listed once, with the odds that the clauses give it, and they sum to 1.

    Of a roll with more outcomes than ``most``, only so many are checked, and not the sum.
    """
    if not is_chance(state):
        return ()
    oracle, clauses = Oracle.at(state.setup), _clauses(game, state)
    outcomes = list(islice(game.chance_outcomes(state), most + 1))
    expect("the number of different outcomes", len(dict(outcomes)), len(outcomes), *clauses)
    for action, odds in outcomes:
        if odds != (wanted := oracle.odds(state, action)) or not odds:
            expect(f"the odds of '{action}'", odds, wanted or "unlisted", *clauses)
    if len(outcomes) <= most:
        expect("the sum of the odds", sum(odds for _, odds in outcomes), 1, *clauses)
    return clauses


@Invariant
def sample_follows_the_odds(game: Game, state: State, draws: int = 12_000) -> Iterable[str]:
    """Each outcome, and each face of each kind of die, is drawn about as often as it should be."""
    if not is_chance(state):
        return ()
    oracle, clauses = Oracle.at(state.setup), _clauses(game, state)
    if state.expects == "deal":
        draws *= 4  # One bill in a deck is a small bias, and a deal is cheap to draw.
    rng, twin = Random(draws), Random(draws)
    drawn = [game.sample(state, rng) for _ in range(draws)]
    repeats = all(action == game.sample(state, twin) for action in drawn[:20])
    require(repeats, "sample does not draw from the caller's generator alone", *clauses)
    counts: Counter[Action] = Counter(drawn)
    listed = (action for action, _ in islice(game.chance_outcomes(state), 200))
    for action in dict.fromkeys([*listed, *(action for action, _ in counts.most_common(20))]):
        _plausible(f"'{action}'", counts[action], draws, oracle.odds(state, action), clauses)
    dice = Counter(die for action in drawn for die in oracle.faces(action))
    for kind in sorted({kind for kind, _ in dice}):
        thrown = sum(dice[kind, face] for face in FACES)
        for face in FACES:
            _plausible(f"a {kind} {face}", dice[kind, face], thrown, 1 / 6, clauses)
    return clauses


def _plausible(
    what: str, hits: int, tries: int, odds: SupportsFloat, clauses: tuple[str, ...]
) -> None:
    due = tries * float(odds)
    sides = [(seen, mean) for seen, mean in ((hits, due), (tries - hits, tries - due)) if seen]
    possible = all(mean for _, mean in sides)
    fair = possible and sum(n * log(n / mean) for n, mean in sides) < _SURPRISE
    require(fair, f"{what} came {hits:,} times in {tries:,}, not about {due:,.0f}", *clauses)
