"""What a simulation is to play, and the playing of its games in any process."""

from collections import Counter
from random import Random
from typing import NamedTuple

from attrs import frozen

from dicespec.core.game import State
from dicespec.games import game_at
from dicespec.kits import kit_for
from dicespec.play.bots import Bot, ask, bot_name, find_bot
from dicespec.play.outcomes import Outcome


class Played(NamedTuple):
    """How a game ended, which of the experiment's bots won it, and how often each clause fired."""

    outcome: Outcome
    winning_bots: tuple[int, ...]
    clauses: Counter[str]


@frozen
class Experiment:
    """``tables`` holds the table that play starts from, under one reading or under two."""

    tables: tuple[State, ...]
    bots: tuple[Bot | str, ...]
    rotate: bool
    seed: int
    max_turns: int

    def play(self, numbers: range) -> list[list[Played]]:
        """Play these games under the first reading, and then under any other."""
        bots, readings = list(map(find_bot, self.bots)), range(len(self.tables))
        return [[self._game(reading, number, bots) for number in numbers] for reading in readings]

    def _game(self, reading: int, number: int, bots: list[Bot]) -> Played:
        # In a rotation, each bot moves on one seat a game.
        seating = [(seat - number * self.rotate) % len(bots) for seat in range(len(bots))]
        # A game has chance of its own, so it does not matter where or when it is played.
        dice, choosing = Random(f"dice {self.seed} {number}"), Random(f"bots {self.seed} {number}")
        state = self.tables[reading]
        game, turns, clauses = game_at(state), 0, list[str]()
        while (expects := state.expects) is not None:
            if expects != "choice":
                action = game.sample(state, dice)
            elif turns < self.max_turns:
                action, turns = ask(bots[seating[state.turn]], state, choosing), turns + 1
            else:
                break
            state, events = game.apply(state, action)
            clauses += [event.clause for event in events]
        outcome = Outcome(
            seed=self.seed,
            number=number,
            against=reading > 0,
            finished=state.is_over,
            winners=state.winners,
            turns=turns,
            scores=kit_for(state.setup).bots.scores(state),
            bots=tuple(bot_name(self.bots[bot]) for bot in seating),
        )
        return Played(outcome, tuple(seating[seat] for seat in state.winners), Counter(clauses))
