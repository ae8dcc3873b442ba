"""What a simulation is to play, and the playing of a batch of its games in any process."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import NamedTuple, Self

from attrs import Factory, define, frozen

from dicespec.core.game import State
from dicespec.engine.parts.bots import Bots
from dicespec.games import game_at
from dicespec.play.bots import Bot, ask, bot_name, find_bot
from dicespec.play.outcomes import Outcome


@define
class Tally:
    """Running counts. They are whole numbers, so they add up alike in any order."""

    games: int = 0
    winners: Counter[tuple[int, ...]] = Factory(Counter)
    winning_bots: Counter[tuple[int, ...]] = Factory(Counter)
    lengths: Counter[int] = Factory(Counter)
    fired: Counter[str] = Factory(Counter)
    fired_in: Counter[str] = Factory(Counter)

    def count(self, game: Outcome, seating: Sequence[int], clauses: Counter[str]) -> None:
        """Count one game, finished or not."""
        self.games += 1
        self.fired.update(clauses)
        self.fired_in.update(clauses.keys())
        if game.finished:
            self.winners[game.winners] += 1
            self.winning_bots[tuple(seating[seat] for seat in game.winners)] += 1
            self.lengths[game.turns] += 1

    def add(self, other: Self) -> None:
        """Count another tally's games too."""
        self.games += other.games
        self.winners += other.winners
        self.winning_bots += other.winning_bots
        self.lengths += other.lengths
        self.fired += other.fired
        self.fired_in += other.fired_in


class Batch(NamedTuple):
    """Some games under one reading."""

    tally: Tally
    outcomes: list[Outcome]


@frozen
class Experiment:
    """``tables`` holds the table that play starts from, under one reading or under two."""

    tables: tuple[State, ...]
    bots: tuple[Bot | str, ...]
    rotate: bool
    seed: int
    max_turns: int

    def seating(self, number: int) -> list[int]:
        """Say which of the bots has each seat in a game. In rotation, each moves on one a game."""
        seats = len(self.bots)
        return [(seat - number * self.rotate) % seats for seat in range(seats)]

    def play(self, numbers: range) -> list[Batch]:
        """Play these games under each reading."""
        return [self._batch(reading, numbers) for reading in range(len(self.tables))]

    def _batch(self, reading: int, numbers: range) -> Batch:
        table, batch = self.tables[reading], Batch(Tally(), [])
        bots, names = list(map(find_bot, self.bots)), list(map(bot_name, self.bots))
        for number in numbers:
            seating = self.seating(number)
            last, turns, clauses = self._game(table, [bots[bot] for bot in seating], number)
            outcome = Outcome(
                seed=self.seed,
                number=number,
                against=reading > 0,
                finished=last.is_over,
                winners=last.winners,
                turns=turns,
                scores=Bots.at(table.setup).scores(last),
                bots=tuple(names[bot] for bot in seating),
            )
            batch.tally.count(outcome, seating, clauses)
            batch.outcomes.append(outcome)
        return batch

    def _game(self, state: State, bots: list[Bot], number: int) -> tuple[State, int, Counter[str]]:
        # A game has chance of its own, so it does not matter where or when it is played.
        dice, choosing = Random(f"dice {self.seed} {number}"), Random(f"bots {self.seed} {number}")
        game, turns, clauses = game_at(state), 0, list[str]()
        while (expects := state.expects) is not None:
            if expects != "choice":
                action = game.sample(state, dice)
            elif turns < self.max_turns:
                action, turns = ask(bots[state.turn], state, choosing), turns + 1
            else:
                break
            state, events = game.apply(state, action)
            clauses += [event.clause for event in events]
        return state, turns, Counter(clauses)
