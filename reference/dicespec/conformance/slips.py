"""Mistakes in an adapter, which would otherwise be taken for broken rules."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from random import Random
from typing import Any

from attrs import evolve, frozen

from dicespec.conformance.program import Breakdown
from dicespec.conformance.server import Responder, reply_at
from dicespec.engine.protocol import Message
from dicespec.engine.step import Step
from dicespec.formats import Record
from dicespec.las_vegas import Deal
from dicespec.sampling.games import fair, walk
from dicespec.sampling.scope import is_playable

_MONEY = (
    "The program counts money in {0:,}s of dollars, and the protocol in dollars. Divide each "
    "amount that the adapter is sent by {0:,}, and multiply each that it replies with."
)
_SEATS = (
    "The program counts seats from 1, and the protocol from 0. Take 1 from each seat in 'turn', "
    "'winners' and any 'finisher'."
)
_WHITE_DICE = (
    "The program plays 'phantom' though 'variants' does not name it. Turn it off for such a "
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
_FIELDS = ("turn", "expects", "hands", "white", "won", "money", "chips", "reserve", "pot")
_UNITS = (1_000, 10_000)
#: The actions of a probe, once the bills are dealt.
_ACTIONS = 14

Trace = list[Message]
"""What a program showed after each request. A refusal shows nothing."""


def slips(
    program: Responder,
    setup: Record | None,
    start: Callable[[Record], Message],
    deals: bool,
    wrong: Iterable[tuple[int, Message, Message]],
) -> list[str]:
    """Name each slip behind the ``wrong`` replies: their seats, what was due, and what came.

    If the program plays whole games, it takes ``setup``, and ``start`` gives the request for one.
    """
    wrong = list(wrong)
    found = list(_in_the_replies(wrong))
    if setup and wrong:
        with suppress(Breakdown):
            found += _Probe(program, setup, start, deals).slips()
    return list(dict.fromkeys(found))


def _in_the_replies(wrong: Sequence[tuple[int, Message, Message]]) -> Iterator[str]:
    """Look for numbers that are wrong in the same way each time."""
    for _, expected, got in wrong:
        paths = [*filter(_is_money, expected)]
        ours, theirs = (_numbers([side.get(path) for path in paths]) for side in (expected, got))
        yield from (
            _MONEY.format(u) for u in _UNITS if any(ours) and [n * u for n in theirs] == ours
        )
    for name in ("turn", "winners", "finisher"):
        seats = [(seat, players) for players, _, got in wrong for seat in _numbers(got.get(name))]
        if any(seat == players for seat, players in seats) and all(seat for seat, _ in seats):
            yield _SEATS


def _is_money(path: str) -> bool:
    return path.rpartition(".")[2] in {"won", "money", "bills"}


def _numbers(value: object) -> list[float]:
    if isinstance(value, list):
        return [number for item in value for number in _numbers(item)]
    return [value] if isinstance(value, int | float) else []


@frozen
class _Probe:
    """The first few turns of one game, sent over and over whatever the replies."""

    program: Responder
    setup: Record
    start: Callable[[Record], Message]
    deals: bool

    def slips(self) -> Iterator[str]:
        if self._follows(game := _opening(self.setup)):
            return
        traces = [self._trace(game) for _ in range(4)]
        turns = [table.get("turn") for table in traces[0]]
        if self.setup.players in turns and 0 not in turns:
            yield _SEATS
        if isinstance(first := game[0].action, Deal) and not (self.deals or traces[0][1]):
            smaller = {unit: [f"deal {first.bill // unit}"] for unit in _UNITS}
            yield from (_MONEY.format(u) for u in _UNITS if self._trace(game, smaller[u])[1])
        # So many replies come before the first roll.
        roll = 1 + [step.before.expects for step in self._sent(game)].index("roll")
        if self._ignores_the_deck(traces, min(roll, 5)):
            yield _OWN_DECK
        if self._ignores_the_dice(game, traces, roll):
            yield _OWN_DICE
        if "phantom" not in self.setup.variants and self._has_white_dice(traces[0][0]):
            yield _WHITE_DICE

    def _sent(self, game: Sequence[Step[Any]]) -> list[Step[Any]]:
        return [step for step in game if not (self.deals and isinstance(step.action, Deal))]

    def _trace(self, game: Sequence[Step[Any]], actions: Sequence[str] = ()) -> Trace:
        """Start a game in the probe's own set-up, and send its actions or else these."""
        record = Record.of(game[0].before, [step.action for step in game])
        request = self.start(evolve(record, first=self.setup.first))
        replies = [self.program(request | {"variants": list(self.setup.variants)})]
        for action in actions or [str(step.action) for step in self._sent(game)]:
            replies.append(self.program({"op": "apply", "action": action}))
        return [*map(_table, replies)]

    def _follows(self, game: Sequence[Step[Any]]) -> bool:
        states = [*(step.before for step in self._sent(game)), game[-1].after]
        pairs = zip(map(reply_at, states), self._trace(game), strict=True)
        return all(
            got and (got | {"legal": due["legal"]}).items() <= _table(due).items()
            for due, got in pairs
        )

    def _ignores_the_deck(self, traces: list[Trace], replies: int) -> bool:
        """Whether the same bills give other tables, or other bills the same."""
        other = self._trace(_opening(self.setup, seed=1))
        *same, other = (_part(trace[:replies], money=True) for trace in (*traces, other))
        if not all(map(all, same)):
            return False
        shows_bills = any(_numbers([*table.values()]) for table in same[0])
        return any(trace != same[0] for trace in same) or (shows_bills and other == same[0])

    def _ignores_the_dice(self, game: Sequence[Step[Any]], traces: list[Trace], roll: int) -> bool:
        """Whether the same rolls give other tables, or other rolls the same."""
        rng = Random(1)
        actions = [
            str(fair(step.before, rng) if step.before.expects == "roll" else step.action)
            for step in self._sent(game)
        ]
        *same, other = (_part(t, money=False) for t in (*traces, self._trace(game, actions)))
        if any(a[:roll] == b[:roll] and a != b for a, b in combinations(same, 2)):
            return True
        return other == same[0] and any(table.get("legal") for table in other)

    def _has_white_dice(self, opening: Message) -> bool:
        if "white" in opening:
            return any(_numbers(opening["white"]))
        setup = evolve(self.setup, variants=(*self.setup.variants, "phantom"))
        return setup.game == "las-vegas" and is_playable(setup) and self._follows(_opening(setup))


def _table(reply: Message) -> Message:
    """Keep the fields that the notation fixes, since a program's own may differ each time."""
    if not isinstance(view := reply.get("view"), dict):
        return {}
    table = {name: view[name] for name in _FIELDS if name in view} | {"legal": reply.get("legal")}
    for name in ("bills", "dice"):
        with suppress(LookupError, TypeError):
            table[name] = [casino[name] for casino in view["casinos"]]
    return table


def _part(trace: Trace, *, money: bool) -> Trace:
    """Keep only the fields that hold dollars, or only the others."""
    return [{path: table[path] for path in table if _is_money(path) == money} for table in trace]


def _opening(setup: Record, seed: int = 0) -> list[Step[Any]]:
    """Play the deal and a few turns."""
    steps, turns = [], 0
    for step in walk(setup.start(), fair, Random(seed)):
        steps.append(step)
        if (turns := turns + (step.before.expects != "deal")) >= _ACTIONS:
            break
    return steps
