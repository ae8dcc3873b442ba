"""A game in progress, which remembers every table so that it can go back."""

from collections.abc import Iterable, Sequence
from random import Random

from dicespec.core.game import Action, Event, State
from dicespec.engine.text import player_names
from dicespec.formats import Record
from dicespec.games import game_of
from dicespec.play.bots import ask, find_bot
from dicespec.play.table.seats import HUMAN, Seat


class Session:
    """The seats, the first table, and each action since with the table that it led to."""

    def __init__(
        self, start: State, seats: Sequence[Seat], seed: int, played: Iterable[Action] = ()
    ) -> None:
        self.game = game_of(start.setup)
        self.names = player_names(map(str, seats))
        self.seed = seed
        self._bots = [None if seat.player == HUMAN else find_bot(seat.player) for seat in seats]
        self._start = start
        self._history: list[tuple[Action, State]] = []
        for action in played:
            self.play(action)

    @property
    def state(self) -> State:
        """The table now."""
        return self._table_after(len(self._history))

    def _table_after(self, actions: int) -> State:
        return self._history[actions - 1][1] if actions else self._start

    def awaits_person(self, state: State) -> bool:
        """Whether a person must choose at this table."""
        return state.expects == "choice" and self._bots[state.turn] is None

    def play(self, action: Action) -> Sequence[Event]:
        """Play an action, or raise ``RuleViolation`` and change nothing."""
        state, events = self.game.apply(self.state, action)
        self._history.append((action, state))
        return events

    def automatic(self) -> Action:
        """Return what chance or a bot does next."""
        # Each action has its own seed, so undoing a choice does not buy another roll.
        state, rng = self.state, Random(f"{self.seed} {len(self._history)}")
        bot = self._bots[state.turn]
        if state.expects == "choice" and bot is not None:
            return ask(bot, state, rng)
        return self.game.sample(state, rng)

    def undo(self) -> Action | None:
        """Take back the last choice that a person made, and all since. Return it, if any."""
        for count in reversed(range(len(self._history))):
            if self.awaits_person(self._table_after(count)):
                undone, _ = self._history[count]
                del self._history[count:]
                return undone
        return None

    def record(self) -> Record:
        """Write the game down."""
        return Record.of(self._start, [action for action, _ in self._history], self.names)
