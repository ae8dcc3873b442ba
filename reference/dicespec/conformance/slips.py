"""Mistakes in an adapter, which would otherwise be taken for broken rules."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from random import Random

from attrs import evolve

from dicespec.conformance.comparison import Mismatch, by_path, field_of
from dicespec.conformance.examiner import Examiner, Script, answer_of
from dicespec.conformance.program import Breakdown
from dicespec.conformance.server import reply_at
from dicespec.engine.protocol import Message
from dicespec.formats import Record
from dicespec.formats.notation import Notation
from dicespec.sampling.games import fair, walk
from dicespec.sampling.scope import is_playable

_MONEY = (
    "The program counts money in {unit:,}s of dollars, and the protocol in dollars. Divide each "
    "amount that the adapter is sent by {unit:,}, and multiply each that it replies with."
)
_SEATS = "The program counts seats from 1, and the protocol from 0. Take 1 from {names}."
_ALWAYS_ON = (
    "The program plays '{variant}' though 'variants' does not name it. Turn it off for such a "
    "game, or answer 'unsupported'."
)
_OWN_DECK = (
    "The program does not deal the bills that it is given. Make each 'start' a new game that "
    "deals from 'bills', unshuffled and first item first, or that waits for each 'deal'."
)
_OWN_DICE = (
    "The program does not use the dice that it is given. Make it wait for each 'roll', and take "
    "those numbers in place of its own."
)
_UNITS = (1_000, 10_000)
#: The actions of a probe, once the bills are dealt.
_ACTIONS = 14

Trace = list[Message | None]
"""What a program showed after each request, by path, or ``None`` where it showed nothing."""


def slips(
    examiner: Examiner, setup: Record | None, mismatches: Sequence[Mismatch]
) -> list[Mismatch]:
    """Name each slip behind some mismatches. The program starts games in ``setup``, if in any."""
    found = dict(_in_the_replies(examiner, mismatches))
    if setup and mismatches:
        with suppress(Breakdown):
            found = dict(_Probe(examiner, setup).slips()) | found
    return [
        evolve(example, kind="slip", message=message, repeatable=False)
        for message, example in found.items()
    ]


def _in_the_replies(
    examiner: Examiner, mismatches: Sequence[Mismatch]
) -> Iterator[tuple[str, Mismatch]]:
    """Look for numbers that are wrong in the same way each time."""
    protocol, found = examiner.protocol, sorted(mismatches, key=lambda each: each.size)

    def numbers(mismatch: Mismatch, fields: Sequence[str]) -> tuple[list[float], list[float]]:
        paths = [path for path in mismatch.expected if field_of(path) in fields]
        ours, theirs = ([side.get(p) for p in paths] for side in (mismatch.expected, mismatch.got))
        return _numbers(ours), _numbers(theirs)

    for mismatch in found:
        ours, theirs = numbers(mismatch, protocol.money_fields)
        if units := [unit for unit in _UNITS if any(ours) and [n * unit for n in theirs] == ours]:
            yield _MONEY.format(unit=units[0]), mismatch
            break
    names = Notation.of(examiner.game).seat_fields
    for name in names:
        wrong = {m: numbers(m, [name]) for m in found if m.record and name in m.fields}
        beyond = [m for m, (_, got) in wrong.items() if m.record and m.record.players in got]
        if beyond and not any(0 in got for _, got in wrong.values()):
            yield _seats(names), beyond[0]


def _seats(names: Sequence[str]) -> str:
    return _SEATS.format(names="each seat in " + ", ".join(map(repr, names)))


def _numbers(value: object) -> list[float]:
    if isinstance(value, list):
        return [number for item in value for number in _numbers(item)]
    return [value] if isinstance(value, int | float) else []


class _Probe:
    """The first few turns of one game, sent over and over whatever the replies."""

    def __init__(self, examiner: Examiner, setup: Record) -> None:
        self._examiner, self._setup = examiner, setup
        self._game = _opening(setup, seed=0)
        self._exchanges = list(Script(self._game, deals=examiner.deals))
        texts = (str(exchange.action) for exchange in self._exchanges)
        #: The number of replies before the first roll.
        self._roll = next((n for n, text in enumerate(texts) if text.startswith("roll")), 0)

    def slips(self) -> Iterator[tuple[str, Mismatch]]:
        examiner, found = self._examiner, self._examiner.play(self._game).mismatches
        if not found:
            return
        example, traces = found[0], [self._trace(self._game) for _ in range(4)]
        turns = [table.get("turn") for table in traces[0] if table]
        if self._setup.players in turns and 0 not in turns:
            yield _seats(Notation.of(examiner.game).seat_fields), example
        if example.kind == "refused" and examiner.protocol.money_fields:
            yield from ((_MONEY.format(unit=u), example) for u in _UNITS if self._takes_amounts(u))
        if self._ignores_the_deck(traces):
            yield _OWN_DECK, example
        if self._ignores_the_dice(traces):
            yield _OWN_DICE, example
        for variant, field in examiner.protocol.often_on.items():
            pieces = (traces[0][0] or {}).get(field)
            if variant not in self._setup.variants and (
                self._plays(variant) if pieces is None else any(_numbers(pieces))
            ):
                yield _ALWAYS_ON.format(variant=variant), example

    def _trace(self, record: Record, actions: Sequence[str] | None = None) -> Trace:
        script, ask = Script(record, deals=self._examiner.deals), self._examiner.program
        if actions is None:
            actions = [str(exchange.action) for exchange in script if exchange.action]
        replies = [ask(self._examiner.start_request(record, script.planned))]
        replies += (ask({"op": "apply", "action": action}) for action in actions)
        known = {*by_path(reply_at(record.start()))} - {"roll"}
        return [
            {path: value for path, value in by_path(reply).items() if path in known}
            if answer_of(reply) == "shown"
            else None
            for reply in replies
        ]

    def _takes_amounts(self, unit: int) -> bool:
        first = str(self._exchanges[1].action)
        less = re.sub(r"\d{5,}", lambda amount: str(int(amount[0]) // unit), first)
        return [self._trace(self._game, [t])[-1] is None for t in (first, less)] == [True, False]

    def _part(self, trace: Trace, *, money: bool) -> Trace:
        """Keep only the fields that hold dollars, or only the others."""
        fields = self._examiner.protocol.money_fields
        return [
            t and {p: v for p, v in t.items() if (field_of(p) in fields) == money} for t in trace
        ]

    def _ignores_the_deck(self, traces: list[Trace]) -> bool:
        """Whether the same bills give other tables, or other bills the same."""
        other = self._trace(_opening(self._setup, seed=1))
        *same, other = (self._part(t, money=True)[: min(self._roll, 5)] for t in (*traces, other))
        if not all(all(trace) for trace in same):
            return False
        shows_bills = any(_numbers([*table.values()]) for table in same[0] if table)
        return any(trace != same[0] for trace in same) or (shows_bills and other == same[0])

    def _ignores_the_dice(self, traces: list[Trace]) -> bool:
        """Whether the same rolls give other tables, or other rolls the same."""
        rng, actions = Random(1), []
        for exchange in self._exchanges[1:]:
            before = exchange.steps[0].before
            rolls = before.expects == "roll"
            actions.append(str(fair(before, rng) if rolls else exchange.action))
        *same, other = (
            self._part(trace, money=False) for trace in (*traces, self._trace(self._game, actions))
        )
        roll = self._roll
        if any(a[:roll] == b[:roll] and a != b for a, b in combinations(same, 2)):
            return True
        return other == same[0] and any(table.get("legal") for table in other if table)

    def _plays(self, variant: str) -> bool:
        setup = evolve(self._setup, variants=(*self._setup.variants, variant))
        if not is_playable(setup):
            return False
        return not self._examiner.play(_opening(setup, seed=0), told=self._setup).mismatches


def _opening(setup: Record, seed: int) -> Record:
    """Play the deal and a few turns."""
    actions, turns = [], 0
    for step in walk(setup.start(), fair, Random(seed)):
        actions.append(str(step.action))
        if (turns := turns + (step.before.expects != "deal")) == _ACTIONS:
            break
    return evolve(setup, actions=tuple(actions))
