"""Judge one entry of a log at one table, and find the table to go on from."""

from collections.abc import Set
from contextlib import suppress
from random import Random
from typing import Any

from attrs import Factory, define, evolve

from dicespec.conformance.comparison import Mismatch, compare, is_numbered, taken_apart
from dicespec.conformance.logs.reading import Entry
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action, State
from dicespec.engine.assertions import Broken
from dicespec.engine.logs import Logs
from dicespec.engine.protocol import Exchange
from dicespec.engine.step import Step, attempt
from dicespec.formats import from_position, position
from dicespec.kits import kit_for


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


def stated(kind: str, breach: Broken) -> Mismatch:
    """Make a mismatch of a breach that names its own clauses, and has nothing to compare."""
    subject = Exchange(0, None, (), None)
    return Mismatch(kind, subject, {}, {}, clauses=breach.clauses, message=breach.reason)


def judge(state: State, entry: Entry, rng: Random) -> Verdict:
    """Play an entry's action and any deals that its view implies, and compare the view."""
    logs, verdict = kit_for(state.setup).logs, Verdict(entry, state, state)
    if entry.action:
        _play(logs, verdict, entry.action, rng)
    if not verdict.wrong:
        _deal(logs, verdict, rng)
        _compare(logs, verdict)
    verdict.after = verdict.after or _as_position(verdict)
    return verdict


def _play(logs: Logs, verdict: Verdict, action: Action, rng: Random) -> None:
    step = attempt(verdict.due, action)
    # The view that shows the piles may be on the line of the first roll.
    if step.refusal and logs.faces(action) and _deal(logs, verdict, rng):
        step = attempt(verdict.due, action)
    if step.refusal:
        breach, allowing = logs.refused(step)
        if allowing is None or (allowed := attempt(allowing, action)).refusal:
            mismatch = evolve(
                stated("accepted", breach),
                subject=Exchange(1, action, (step,), step.after, step.refusal),
                expected={"refused": step.refusal.clause},
                got={"accepted": True},
                since=(step,),
            )
            verdict.mismatches.append(mismatch)
            return
        verdict.mismatches.append(stated("deal", breach))
        step = allowed
    elif step.before.expects != "choice":
        verdict.drawn.append(step)
    verdict.steps.append(step)
    verdict.due = step.after


def _deal(logs: Logs, verdict: Verdict, rng: Random) -> bool:
    if dealt := logs.dealt(verdict.due, verdict.entry.view, rng):
        verdict.due = dealt.after
        verdict.steps += dealt.steps
        verdict.drawn += dealt.steps if dealt.at_random else ()
        verdict.mismatches += (stated("deal", breach) for breach in dealt.broken)
    return bool(dealt)


def _compare(logs: Logs, verdict: Verdict) -> None:
    entry, view = verdict.entry, verdict.entry.view
    state = verdict.after = verdict.due
    if not view or (entry.is_seat and view["turn"] == state.turn):  # As is usual, and far quicker.
        verdict.agreed = set() if state.is_over else set(view)
        return
    found = compare(state, {"view": view}, blind=False)
    message, early = "The table is wrong.", False
    if entry.is_seat:
        message = f"Seat {view['turn']} acts, but the turn is seat {state.turn}'s."
    elif view.get("winners") and not state.is_over:
        message = "The log names winners, but the game is not over."
        early = found.wrong <= {"winners", "expects", "turn"}
    ids = logs.ends if early else ()
    exchange = Exchange(1, entry.action, tuple(verdict.steps), state)
    mismatches, verdict.after = taken_apart(exchange, {"view": view}, found)
    verdict.mismatches += (evolve(each, clauses=ids, message=message) for each in mismatches)
    whole = (name for name in found.compared if is_numbered(view.get(name)))
    inner = {f"{name}.{key}" for name in whole for key in view[name][0]}
    verdict.agreed = (found.compared | inner) - found.wrong


def _as_position(verdict: Verdict) -> State | None:
    """Start afresh from a view that is a whole position, as after an illegal action."""
    state, view = verdict.due, verdict.entry.view
    left_out = compare(state, {"view": view}, blind=False).left_out
    needed = {"turn", *kit_for(state.setup).notation.basics}
    if state.is_over or any(field.partition(".")[0] in needed for field in left_out):
        return None
    # After an illegal action, or in the wrong phase, only the view can say what comes next.
    lost = verdict.wrong & {"refused", "expects"}
    stale = {"expects", "roll", "winners"} if lost else {"winners"}
    fields = {name: value for name, value in position(state).items() if name not in stale}
    with suppress(InputError, RuleViolation):
        table: State = from_position(state.setup, fields | view)
        return table
    return None
