"""Follow one game of a log, and take up another reading where that explains a fault."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

from attrs import evolve

from dicespec.conformance.logs.entries import Entry
from dicespec.conformance.logs.verdicts import Verdict, judge
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Setup, State
from dicespec.core.switches import readings, switches
from dicespec.engine.parts.logs import Logs
from dicespec.engine.step import Step
from dicespec.games import game_of

#: The entries that are kept to play again. This bounds the memory, and the time for each line.
_KEPT = 600
#: So few entries are always worth playing again, and so often for each kind of fault.
_FEW, _TRIES = 30, 8


class Change(NamedTuple):
    """Another value for a switch, or for ``first``."""

    name: str
    value: object

    def of(self, setup: Any) -> Setup:
        """Return a set-up with this change."""
        changed: Setup = evolve(setup, **{self.name.replace("-", "_"): self.value})
        return changed


class Follower:
    """Holds the table of one game, which is ``None`` once the log cannot be followed.

    ``tries`` counts the searches for a reading that came to nothing, over the whole log.
    """

    def __init__(self, setup: Setup, rng: Random, tries: Counter[frozenset[str]]) -> None:
        self.setup = setup
        self.state: State | None = game_of(setup).start(setup)
        self._rng, self._tries = rng, tries
        self._history: deque[Verdict] = deque(maxlen=_KEPT)

    def follow(self, entry: Entry) -> Iterator[tuple[Verdict, Change | None]]:
        """Yield each verdict that a change explains, and then the one that stands."""
        assert self.state
        verdict = judge(self.state, entry, self._rng)
        while verdict.wrong and (found := self._explained(verdict)):
            change, (*earlier, again) = found
            yield verdict, change
            self.setup, verdict = change.of(self.setup), again
            self._history = deque(earlier, maxlen=_KEPT)
        yield verdict, None
        self._history.append(verdict)
        self.state = verdict.after

    def steps_since(self, verdict: Verdict, fields: Set[str]) -> tuple[Step[Any], ...]:
        """List the steps up to a verdict, since the log last showed each of these fields."""
        unseen, steps = set(fields), [verdict.steps]
        for earlier in reversed(self._history):
            if not (unseen := unseen - earlier.agreed - earlier.wrong):
                break
            steps.append(earlier.steps)
        return tuple(step for some in reversed(steps) for step in some)

    def _explained(self, verdict: Verdict) -> tuple[Change, list[Verdict]] | None:
        kind, game = frozenset(verdict.wrong), [*self._history, verdict]
        thorough = len(game) <= _FEW or self._tries[kind] < _TRIES
        for change in self._changes(verdict):
            with suppress(InputError, RuleViolation):  # A guess may be out of range.
                setup = change.of(self.setup)
                if setup == self.setup or not (thorough or self._again([verdict], setup)):
                    continue
                if again := self._again(game, setup):
                    return change, again
        self._tries[kind] += len(game) > _FEW
        return None

    def _changes(self, verdict: Verdict) -> Iterator[Change]:
        if not any(step.before.expects == "choice" for v in self._history for step in v.steps):
            yield from (Change("first", seat) for seat in range(self.setup.players))
        for name, switch in switches(type(self.setup)).items():
            yield from (Change(name, value) for value in readings(switch))
        for guess in Logs.at(self.setup).guesses(verdict.played, verdict.due, verdict.entry.view):
            yield from map(Change._make, guess.items())

    def _again(self, verdicts: Sequence[Verdict], setup: Setup) -> list[Verdict]:
        """Judge entries in another set-up, if that mends some of the last and spoils none."""
        game, first = game_of(setup), verdicts[0].before
        opening = first == game.start(self.setup)
        state: Any = game.start(setup) if opening else evolve(first, setup=setup)  # type: ignore[misc]
        again: list[Verdict] = []
        for verdict in verdicts:
            if state is None:
                return []
            again.append(judge(state, verdict.entry, self._rng))
            if not again[-1].faults <= verdict.faults:
                return []
            state = again[-1].after
        return again if again[-1].wrong < verdicts[-1].wrong else []
