"""Judge one entry of a log at one table, and find the table to go on from."""

from collections.abc import Set
from random import Random
from typing import Any

from attrs import Factory, define

from dicespec.conformance.comparison import Comparison, compare, field_of, is_numbered
from dicespec.conformance.logs.entries import Entry
from dicespec.core.game import State
from dicespec.engine.parts.logs import Breach, Logs
from dicespec.engine.parts.protocol import Message
from dicespec.engine.step import Step, attempt


@define
class Verdict:
    """What the reference makes of an entry. ``after`` is ``None`` if the game cannot go on.

    ``due`` is the table that the view was compared with. ``breaches`` are wrong whatever the
    reading, while another reading may explain the ``refusal`` or the fields that differ.
    """

    entry: Entry
    before: State
    due: State
    after: State | None = None
    #: The entry's own action, as the reference first took it.
    played: Step[Any] | None = None
    steps: list[Step[Any]] = Factory(list)
    #: The steps that a test of fairness may count.
    fair_game: list[Step[Any]] = Factory(list)
    breaches: list[Breach] = Factory(list)
    refusal: Breach | None = None
    expected: Message = Factory(dict)
    got: Message = Factory(dict)
    agreed: Set[str] = frozenset()

    @property
    def wrong(self) -> set[str]:
        """The fields that differ, or ``action`` for one that is refused."""
        return {"action"} if self.refusal else set(map(field_of, self.expected))

    @property
    def faults(self) -> set[object]:
        """All that is wrong, to hold against a verdict under another reading."""
        return {*self.wrong, *(breach.clauses for breach in self.breaches)}


def judge(state: State, entry: Entry, rng: Random) -> Verdict:
    """Play an entry's action and any deals that its view implies, and compare the view."""
    logs, verdict = Logs.at(state.setup), Verdict(entry, state, state)
    if entry.action:
        _play(logs, verdict, rng)
    if not verdict.refusal:
        _deal(logs, verdict, rng)
        _compare(logs, verdict)
    verdict.after = _resumed(logs, verdict) if verdict.wrong else verdict.due
    return verdict


def _play(logs: Logs, verdict: Verdict, rng: Random) -> None:
    action = verdict.entry.action
    assert action
    step = attempt(verdict.due, action)
    # The view that shows the piles may be on the line of the first roll.
    if step.refusal and logs.faces(action) and _deal(logs, verdict, rng):
        step = attempt(verdict.due, action)
    verdict.played = step
    if step.refusal:
        breach, allowing = logs.refused(step)
        if allowing is None or (step := attempt(allowing, action)).refusal:
            verdict.refusal = breach
            return
        verdict.breaches.append(breach)
    elif step.before.expects != "choice":
        verdict.fair_game.append(step)
    verdict.steps.append(step)
    verdict.due = step.after


def _deal(logs: Logs, verdict: Verdict, rng: Random) -> bool:
    if dealt := logs.dealt(verdict.due, verdict.entry.view, rng):
        verdict.due = dealt.after
        verdict.steps += dealt.steps
        verdict.fair_game += dealt.steps if dealt.at_random else ()
        verdict.breaches += dealt.breaches
    return bool(dealt)


def _compare(logs: Logs, verdict: Verdict) -> None:
    entry, state = verdict.entry, verdict.due
    if entry.is_seat and entry.view["turn"] == state.turn:  # As is usual, and far quicker.
        verdict.agreed = set() if state.is_over else {"turn"}
    elif entry.view:
        found = _comparison(logs, state, entry.view)
        verdict.expected, verdict.got = found.expected, found.got
        whole = (name for name in found.compared if is_numbered(entry.view.get(name)))
        inner = {f"{name}.{key}" for name in whole for key in entry.view[name][0]}
        verdict.agreed = (found.compared | inner) - verdict.wrong


def _comparison(logs: Logs, state: State, view: Message) -> Comparison:
    shown = {name: view[name] for name in view.keys() - logs.unknown(state)}
    return compare(state, {"view": shown}, blind=False)


def _resumed(logs: Logs, verdict: Verdict) -> State | None:
    view = verdict.entry.view
    if verdict.due.is_over and not verdict.refusal:
        return None
    state = logs.resumed(verdict.due, view, verdict.wrong)
    return None if state is None or _comparison(logs, state, view).expected else state
