"""What chance must do in either game: have exact odds, and follow them."""

from collections import Counter
from itertools import islice
from math import log
from random import Random
from typing import SupportsFloat

from dicespec import las_vegas
from dicespec.core.chance import FACES
from dicespec.core.game import Action, Game, State
from dicespec.verification.claims import Checks, Invariant, expect, require
from dicespec.verification.rulebooks import rulebook_at

#: By Chernoff's bound, a fair count is this surprising less than once in 10**12 tries.
_SURPRISE = 29


def _clauses(game: Game, state: State) -> list[str]:
    """Name the clauses that allow whatever chance does here."""
    return rulebook_at(state).judge(state, game.sample(state, Random(0))).clauses


@Invariant
def a_live_game_has_something_to_do(game: Game, state: State) -> Checks:
    """Until the game is over there is a choice or a throw of chance to come, and never both."""
    clause = state.phase.clause
    choice, chance = state.expects == "choice", state.expects in {"deal", "roll"}
    yield expect("whether there is a choice", bool(game.legal_actions(state)), choice, clause)
    outcome = next(iter(game.chance_outcomes(state)), None)
    yield expect("whether chance has an outcome", outcome is not None, chance, clause)


@Invariant
def chance_outcomes_sum_to_one(game: Game, state: State, most: int = 2_000) -> Checks:
    """Each outcome is listed once, with the odds that the clauses give it, and they sum to 1.

    Of a roll with more outcomes than ``most``, only so many are checked, and not the sum.
    """
    if state.expects not in {"deal", "roll"}:
        return
    book, clauses = rulebook_at(state), _clauses(game, state)
    outcomes = list(islice(game.chance_outcomes(state), most + 1))
    yield expect("the number of different outcomes", len(dict(outcomes)), len(outcomes), *clauses)
    for action, odds in outcomes:
        if odds != (wanted := book.odds(state, action)) or not odds:
            yield expect(f"the odds of '{action}'", odds, wanted or "unlisted", *clauses)
    if len(outcomes) <= most:
        yield expect("the sum of the odds", sum(odds for _, odds in outcomes), 1, *clauses)


@Invariant
def sample_follows_the_odds(game: Game, state: State, draws: int = 12_000) -> Checks:
    """Each outcome, and each face of each kind of die, is drawn about as often as it should be."""
    if state.expects not in {"deal", "roll"}:
        return
    book, clauses = rulebook_at(state), _clauses(game, state)
    if state.expects == "deal":
        draws *= 4  # One bill in a deck is a small bias, and a deal is cheap to draw.
    rng, twin = Random(draws), Random(draws)
    drawn = [game.sample(state, rng) for _ in range(draws)]
    repeats = all(action == game.sample(state, twin) for action in drawn[:20])
    yield require(repeats, "sample does not draw from the caller's generator alone", *clauses)

    counts: Counter[Action] = Counter(drawn)
    listed = (action for action, _ in islice(game.chance_outcomes(state), 200))
    for action in dict.fromkeys([*listed, *(action for action, _ in counts.most_common(20))]):
        yield from _plausible(
            f"'{action}'", counts[action], draws, book.odds(state, action), clauses
        )
    dice = Counter(die for roll in drawn if isinstance(roll, las_vegas.Roll) for die in roll.dice)
    for kind in sorted({die.kind for die in dice}):
        thrown = [las_vegas.Die(face, kind) for face in FACES]
        for die in thrown:
            yield from _plausible(
                f"a {die}", dice[die], sum(map(dice.__getitem__, thrown)), 1 / 6, clauses
            )


def _plausible(what: str, hits: int, tries: int, odds: SupportsFloat, clauses: list[str]) -> Checks:
    due = tries * float(odds)
    sides = [(seen, mean) for seen, mean in ((hits, due), (tries - hits, tries - due)) if seen]
    fair = (
        all(mean for _, mean in sides) and sum(n * log(n / mean) for n, mean in sides) < _SURPRISE
    )
    yield require(fair, f"{what} came {hits:,} times in {tries:,}, not about {due:,.0f}", *clauses)
