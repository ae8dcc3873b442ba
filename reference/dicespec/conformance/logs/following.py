"""Follow one game of a log on the reference, entry by entry, and go on after a fault."""

from collections import Counter, deque
from collections.abc import Iterator, Set
from contextlib import suppress
from random import Random
from typing import Any

from attrs import Factory, define, evolve

from dicespec import las_vegas, ricochet
from dicespec.conformance.blame import traced
from dicespec.conformance.comparison import Mismatch, compare, stated, taken_apart
from dicespec.conformance.logs import piles
from dicespec.conformance.logs.reading import Entry
from dicespec.conformance.readings import candidates, switched, with_reading
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action, State, replaced
from dicespec.engine.fields import is_numbered
from dicespec.engine.protocol import Exchange, Reading
from dicespec.engine.step import Step, attempt
from dicespec.formats import from_position, position
from dicespec.games import game_of
from dicespec.kits import kit_for
from dicespec.las_vegas import PLAIN, Deal, Die, Place, Roll
from dicespec.las_vegas.state import DEALING, ROLLING, Choosing

#: The clauses that say who starts each game, and when it is over.
_STARTS = {
    "las-vegas": ("vegas.setup.first-player", "vegas.turn.first"),
    "ricochet": ("ricochet.setup.roll-off", "ricochet.setup.first"),
}
ENDS = {"las-vegas": ("vegas.end.four-rounds",), "ricochet": ("ricochet.end.five-greens",)}
_NO_DEAL = " A log gives every deal, or else a view of the piles before the first roll."
#: The entries that are kept to play again. This bounds the memory, and the time for each line.
_HISTORY = 600
#: So few entries are always worth playing again, and so often for each kind of fault.
_FEW, _TRIES = 30, 8


def faces(action: Action) -> list[int]:
    """List the numbers of a roll, with any white dice last. Any other action has none."""
    if isinstance(action, Roll):
        return [die.face for die in sorted(action.dice, key=lambda die: die.kind)]
    return [action.low, action.high] if isinstance(action, ricochet.Roll) else []


@define
class Verdict:
    """What the reference makes of an entry. ``after`` is ``None`` if the game cannot go on.

    ``due`` is the table that the view was compared with, and ``agreed`` the fields that were right.
    """

    entry: Entry
    before: State
    due: State
    after: State | None = None
    steps: list[Step[Any]] = Factory(list)
    #: The steps of chance that a test of fairness may count.
    drawn: list[Step[Any]] = Factory(list)
    mismatches: list[Mismatch] = Factory(list)
    agreed: Set[str] = frozenset()

    @property
    def wrong(self) -> set[str]:
        """The fields that differ, or ``refused``. Another reading may explain these."""
        return {field for mismatch in self.mismatches for field in mismatch.fields}

    @property
    def faults(self) -> set[object]:
        """All that is wrong, to hold against a verdict under another reading."""
        return {*self.wrong, *(each.clauses for each in self.mismatches if not each.expected)}

    def mends(self, other: "Verdict") -> bool:
        """Whether less is wrong here, and all that is due otherwise is as the log has it."""
        due = [item for each in other.mismatches for item in each.expected.items()]
        rest = (item for each in self.mismatches for item in each.expected.items())
        # Who wins a game of another length is a question of its own.
        return self.wrong < other.wrong and all(i in due or i[0] == "winners" for i in rest)

    def take(self, dealt: piles.Dealt) -> None:
        """Go on from the table after some deals."""
        self.due = dealt.after
        self.steps += dealt.steps
        self.drawn += dealt.steps if dealt.at_random else ()
        self.mismatches += (stated("deal", each.reason, *each.clauses) for each in dealt.broken)


def judge(state: State, entry: Entry, rng: Random) -> Verdict:
    """Play an entry's action and any deals that its view implies, and compare the view."""
    verdict = Verdict(entry, state, state)
    if entry.action:
        _play(verdict, entry.action, rng)
    if not verdict.wrong:
        # A program that thinks the game over may still show the last piles, which are no new deal.
        paid = state.expects == "choice" and verdict.due.expects == "deal"
        if not paid or "casinos.bills" in compare(state, {"view": entry.view}).wrong:
            _deal(verdict, rng)
        _compare(verdict)
    verdict.after = verdict.after or _as_position(verdict)
    return verdict


def _play(verdict: Verdict, action: Action, rng: Random) -> None:
    if faces(action):  # The view that shows the piles may be on the line of the first roll.
        _deal(verdict, rng)
    state: Any = verdict.due
    step = attempt(state, action)
    if not step.refusal:
        verdict.due = step.after
        verdict.steps.append(step)
        verdict.drawn += [step] * (state.expects != "choice")
    elif isinstance(action, Deal) and (dealt := piles.overdrawn(state, action)):
        verdict.take(dealt)
    else:
        message = f"The program plays '{action}', but {step.refusal.message}."
        message += _NO_DEAL * (state.phase == DEALING)
        ids = ("vegas.deal.enough",) * (isinstance(action, Deal) and state.phase == ROLLING)
        due, got = {"refused": step.refusal.clause}, {"accepted": True}
        mismatch = Mismatch("accepted", Exchange.of(step), due, got, message, clauses=ids)
        verdict.mismatches.append(evolve(mismatch, since=(step,)))


def _deal(verdict: Verdict, rng: Random) -> None:
    state, view = verdict.due, verdict.entry.view
    if isinstance(state, las_vegas.State) and (dealt := piles.dealt(state, view, rng)):
        verdict.take(dealt)


def _compare(verdict: Verdict) -> None:
    entry, view = verdict.entry, verdict.entry.view
    state = verdict.after = verdict.due
    if not view or (entry.is_seat and view["turn"] == state.turn):  # As is usual, and far quicker.
        verdict.agreed = set() if state.is_over else set(view)
        return
    found = compare(state, {"view": view})
    exchange = Exchange(entry.action, tuple(verdict.steps), state)
    mismatches, verdict.after = taken_apart(exchange, {"view": view}, found)
    # Only a game for one can end with no winner.
    untimely = bool(view.get("winners", state.is_over)) != state.is_over and state.setup.players > 1
    for each in mismatches:
        ids, message = tuple[str, ...](), ""
        if entry.is_seat:
            message = f"Seat {view['turn']} acts, but the turn is seat {state.turn}'s."
        elif untimely and each.fields <= {"winners", "expects", "turn"}:
            told = "names no winner at" if state.is_over else "names winners before"
            ids, message = ENDS[game_of(state.setup).NAME], f"The log {told} the end of the game."
        verdict.mismatches.append(evolve(each, clauses=ids, message=message))
    whole = (name for name in found.agreed if is_numbered(view.get(name)))
    inner = {f"{name}.{key}" for name in whole for key in view[name][0]}
    verdict.agreed = (found.agreed | inner) - found.wrong


def _as_position(verdict: Verdict) -> State | None:
    """Start afresh from a view that is a whole position, as after an illegal action."""
    state, view = verdict.due, verdict.entry.view
    left_out = {field.partition(".")[0] for field in compare(state, {"view": view}).left_out}
    if state.is_over or left_out & {"turn", *kit_for(state.setup).notation.basics}:
        return None
    # After an illegal action, or in the wrong phase, only the view can say what comes next.
    stale = {"winners", *(("expects", "roll") if verdict.wrong & {"refused", "expects"} else ())}
    fields = {name: value for name, value in position(state).items() if name not in stale}
    with suppress(InputError, RuleViolation):
        table: State = from_position(state.setup, fields | view)
        return table
    return None


def _is_paid(state: las_vegas.State, entry: Entry) -> bool:
    """Whether an entry comes after the payout of the round at this table."""
    view = entry.view
    return bool(isinstance(entry.action, Deal) or view.get("winners") or piles.changes(state, view))


class Tracker:
    """Holds the table of the game in progress, which is ``None`` while it cannot be followed.

    A reading that explains one game is kept for the next, while their set-ups are alike.
    """

    def __init__(self, rng: Random) -> None:
        self.state: State | None = None
        self._rng, self._history = rng, deque[Verdict](maxlen=_HISTORY)
        self._taken: dict[str, Reading] = {}
        self._last: object = None
        #: The searches for a reading that came to nothing.
        self._tries: Counter[frozenset[str]] = Counter()
        #: In a round that was lost: its last table, and the last choice with all shown since.
        self._lost: tuple[las_vegas.State, Entry] | None = None

    def start(self, setup: Any) -> None:
        """Begin a game. With no set-up, there is nothing to follow."""
        self._history.clear()
        self.state = self._lost = None
        if setup:
            if (alike := with_reading(setup, Reading("first", 0))) != self._last:
                self._taken, self._last = {}, alike
            for reading in self._taken.values():
                setup = with_reading(setup, reading) or setup
            self.state = game_of(setup).start(setup)

    def follow(self, entry: Entry) -> tuple[Verdict, list[Mismatch]]:
        """Return the verdict that stands, and its mismatches after any that a reading explains."""
        assert self.state
        verdict, found = judge(self.state, entry, self._rng), list[Mismatch]()
        while verdict.wrong and (explained := self._explained(verdict)):
            reading, (*earlier, again) = explained
            mended = next(each for each in verdict.mismatches if each.fields - again.wrong)
            if reading.switch == "first":
                told = f"Seat {reading.value} starts. If that is meant, give 'first'."
                starts = _STARTS[game_of(again.due.setup).NAME]
                found.append(stated(mended.kind, told, *starts))
            else:
                found.append(evolve(self._traced(mended, verdict), reading=reading))
                self._taken[reading.switch] = reading
            verdict, self._history = again, deque(earlier, maxlen=_HISTORY)
        found += (self._traced(each, verdict) for each in verdict.mismatches)
        self._history.append(verdict)
        self.state, due = verdict.after, verdict.due
        if isinstance(due, las_vegas.State) and not (self.state or due.setup.variants):
            self._lost = None if due.phase == DEALING or _is_paid(due, entry) else (due, entry)
        return verdict, found

    def rejoin(self, entry: Entry) -> Entry | None:
        """Pass an entry over, or take up a lost round at its end and return what is left to judge.

        The round's last choice is played as if it ended the round, and the winnings are the log's.
        """
        if not self._lost:
            return None
        (state, last), is_choice = self._lost, isinstance(entry.action, Place)
        last = entry if is_choice else last._replace(view=last.view | entry.view)
        self._lost = None if _is_paid(state, entry) else (state, last)
        winnings = {name: value for name, value in last.view.items() if name in {"won", "money"}}
        if self._lost or state.is_over or not (winnings and isinstance(last.action, Place)):
            return None
        hands = replaced(((),) * state.setup.players, state.turn, (PLAIN,))
        state = evolve(state, hands=hands, phase=Choosing(Roll([Die(last.action.number)])))
        self._history.append(judge(state, Entry(last.action, winnings), self._rng))
        self.state = self._history[-1].after
        return Entry(None if is_choice else entry.action, entry.view) if self.state else None

    def _traced(self, mismatch: Mismatch, verdict: Verdict) -> Mismatch:
        """Give a mismatch all the steps that have set its fields since the log last showed them."""
        if mismatch.kind == "accepted":
            steps = [step for each in (*self._history, verdict) for step in each.steps]
            seen = set[str]().union(*(each.agreed for each in self._history))
            return traced(mismatch, [*steps, *mismatch.since], {"hands", "white", "turn"} - seen)
        unseen, steps = mismatch.fields, [*verdict.steps]
        for earlier in reversed(self._history):
            if not (unseen := unseen - earlier.agreed - earlier.wrong):
                break
            steps[:0] = earlier.steps
        first = steps[0].action if steps and not unseen else None  # Or the opening has a part too.
        subject = Exchange(first, tuple(steps), verdict.due)
        return evolve(mismatch, subject=subject, since=steps) if mismatch.expected else mismatch

    def _explained(self, verdict: Verdict) -> tuple[Reading, list[Verdict]] | None:
        """Find a reading that mends some of a verdict, and judge the game again under it."""
        kind, game = frozenset(verdict.wrong), [*self._history, verdict]
        if len(game) > _FEW and self._tries[kind] >= _TRIES:
            return None
        for reading in dict.fromkeys(self._candidates(verdict)):
            if (again := self._again(game, reading)) and again[-1].mends(verdict):
                return reading, again
        self._tries[kind] += len(game) > _FEW
        return None

    def _candidates(self, verdict: Verdict) -> Iterator[Reading]:
        """A log has too few corners to tell a value that mimics a fault from that fault."""
        setup = verdict.due.setup
        if not any(each.before.expects == "choice" for each in self._history):
            yield from (Reading("first", seat) for seat in range(setup.players))
        for reading in (r for each in verdict.mismatches for r in candidates(each)):
            if not reading.mimics and {*kit_for(setup).needs(reading.switch)} <= {*setup.variants}:
                yield reading

    def _again(self, game: list[Verdict], reading: Reading) -> list[Verdict]:
        """Judge the entries again under a reading, unless that spoils one."""
        again, state = list[Verdict](), None
        for old in game:
            opening = not again and len(game) <= _HISTORY
            state = state or switched(old.before, reading, opening=opening)
            new = state and judge(state, old.entry, self._rng)
            if not (new and new.faults <= old.faults):
                return []
            again.append(new)
            state = old.after and new.after  # Where the game was lost, it is taken up as before.
        return again
