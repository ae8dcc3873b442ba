"""Follow the games of a log, and take up another reading where that explains a fault."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from attrs import evolve

from dicespec.conformance.comparison import Mismatch, shown_in
from dicespec.conformance.logs.reading import Entry
from dicespec.conformance.logs.verdicts import Verdict, judge
from dicespec.conformance.readings import candidates, switched, with_reading
from dicespec.core.game import State
from dicespec.engine.protocol import Exchange, Reading
from dicespec.games import game_of
from dicespec.kits import kit_for

#: The entries that are kept to play again. This bounds the memory, and the time for each line.
_KEPT = 600
#: So few entries are always worth playing again, and so often for each kind of fault.
_FEW, _TRIES = 30, 8


class Follower:
    """Holds the table of the game in progress, which is ``None`` once it cannot be followed.

    A reading that explains one game is kept for the next, while their set-ups are alike.
    """

    def __init__(self, rng: Random) -> None:
        self.state: State | None = None
        self._rng = rng
        self._history: deque[Verdict] = deque(maxlen=_KEPT)
        self._taken: dict[str, Reading] = {}
        self._last: object = None
        #: The searches for a reading that came to nothing.
        self._tries: Counter[frozenset[str]] = Counter()

    def start(self, setup: Any) -> State:
        """Begin a game, and return its opening table."""
        if (alike := with_reading(setup, Reading("first", 0))) != self._last:
            self._taken, self._last = {}, alike
        for reading in self._taken.values():
            setup = with_reading(setup, reading) or setup
        self._history.clear()
        self.state = game_of(setup).start(setup)
        return self.state

    def follow(self, entry: Entry) -> Iterator[tuple[Verdict, Reading | None]]:
        """Yield each verdict that a reading explains, and then the one that stands."""
        assert self.state
        verdict = judge(self.state, entry, self._rng)
        while verdict.wrong and (found := self._explained(verdict)):
            reading, (*earlier, again) = found
            yield verdict, reading
            verdict, self._history = again, deque(earlier, maxlen=_KEPT)
            if reading.switch != "first":
                self._taken[reading.switch] = reading
        yield verdict, None
        self._history.append(verdict)
        self.state = verdict.after

    def traced(self, mismatch: Mismatch, verdict: Verdict) -> Mismatch:
        """Give a wrong view all the steps since the log last showed each of its fields."""
        if mismatch.kind != "view":
            return mismatch
        unseen, steps = mismatch.fields, deque(verdict.steps)
        for earlier in reversed(self._history):
            if not (unseen := unseen - earlier.agreed - earlier.wrong):
                break
            steps.extendleft(reversed(earlier.steps))
        # A roll alone moves nothing.
        moving = [s for s in steps if (s.before.expects, s.after.expects) != ("roll", "choice")]
        played = tuple(moving or steps)
        subject = Exchange(len(played), played[0].action if played else None, played, verdict.due)
        # If just one of the clauses that acted shows in all that is wrong, it has a head start.
        protocol, acted = kit_for(verdict.due.setup).protocol, {e.clause for e in subject.events}
        aims = tuple(each for each in acted if shown_in(protocol, each)[0] >= mismatch.fields)
        return evolve(mismatch, subject=subject, since=tuple(steps), aims=aims * (len(aims) == 1))

    def _explained(self, verdict: Verdict) -> tuple[Reading, list[Verdict]] | None:
        kind, game = frozenset(verdict.wrong), [*self._history, verdict]
        thorough = len(game) <= _FEW or self._tries[kind] < _TRIES
        for reading in dict.fromkeys(self._candidates(verdict)):
            if (thorough or self._again([verdict], reading)) and (
                again := self._again(game, reading)
            ):
                return reading, again
        self._tries[kind] += len(game) > _FEW
        return None

    def _candidates(self, verdict: Verdict) -> Iterator[Reading]:
        """A log has too few corners to tell a value that mimics a fault from that fault."""
        if not any(step.before.expects == "choice" for v in self._history for step in v.steps):
            yield from (Reading("first", seat) for seat in range(verdict.due.setup.players))
        for mismatch in (each for each in verdict.mismatches if each.fields):
            yield from (reading for reading in candidates(mismatch) if not reading.mimics)

    def _again(self, verdicts: Sequence[Verdict], reading: Reading) -> list[Verdict]:
        """Judge entries under a reading, if that mends some of the last and spoils none."""
        first: Any = verdicts[0].before
        start = game_of(first.setup).start
        if not (setup := with_reading(first.setup, reading)) or setup == first.setup:
            return []
        state = start(setup) if first == start(first.setup) else switched(first, reading)
        again: list[Verdict] = []
        for verdict in verdicts:
            if state is None:
                return []
            again.append(judge(state, verdict.entry, self._rng))
            if not again[-1].faults <= verdict.faults:
                return []
            state = again[-1].after
        return again if again[-1].wrong < verdicts[-1].wrong else []
