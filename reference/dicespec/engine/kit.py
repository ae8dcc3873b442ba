"""A kit: all that the tools know of one game, as a record of data and functions."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any, Literal, NamedTuple

from attrs import frozen

from dicespec.core.checks import readings, switches
from dicespec.core.game import Action, Event, Game, State
from dicespec.engine.assertions import StepInvariant
from dicespec.engine.fields import Fields, Shape, Verbs
from dicespec.engine.oracle import Oracle, Proposal
from dicespec.engine.proofs import Proofs
from dicespec.engine.protocol import GameProtocol
from dicespec.engine.step import Refusal, Step
from dicespec.engine.text import folded, slug
from dicespec.engine.views import Views
from dicespec.games import game_of


@frozen(kw_only=True)
class Notation:
    """A game's actions, views and positions, as ``spec/notation.md`` has them."""

    #: Gives a reader for each kind of action, whatever the variants.
    verbs: Callable[[], Verbs]
    #: Gives what the players see; and that, with all that it does not show.
    view: Callable[[Any], Fields]
    position: Callable[[Any], Fields]
    #: Gives a reader for each field of a set-up's positions.
    shape: Callable[[Any], Shape]
    #: Makes a table of fields that have been read, or refuses one that is impossible.
    lay_out: Callable[[Any, Fields], State]
    #: Names the clause that each field breaks when it disagrees with the rest of a position.
    defined_by: Callable[[Any], Mapping[str, str]]
    #: The fields that a written position always shows.
    basics: tuple[str, ...]
    #: The fields that hold seats, for which a record may write the players' names.
    seat_fields: tuple[str, ...]
    #: Names the clause that a player breaks by acting out of turn.
    turn_clause: Callable[[Any], str]
    #: Completes an action that a record may cut short.
    in_full: Callable[[Any, Action], Action] = lambda _, action: action
    #: Says which values of switches were probably meant otherwise.
    doubts: Callable[[Fields], Iterable[str]] = lambda _: ()


class Switch(NamedTuple):
    """A switch's default and the clause that sets it. One with no named readings has the rest."""

    default: object
    clause: str
    #: A few telling values, and values on both sides of its limits.
    samples: Sequence[object] = ()
    borderline: Sequence[object] = ()
    #: Makes up a value. Without it, one of the samples is taken.
    draw: Callable[[Random], object] | None = None
    #: Reads a value that is neither a name nor a whole number.
    read: Callable[[object], object] | None = None
    #: Lists the values that a record may have been played with, for a set-up, the likeliest first.
    likely: Callable[[Any], Iterable[object]] | None = None
    #: The clauses that refuse a bill or a card which this deck lacks.
    deals: tuple[str, ...] = ()


@frozen
class Assumption:
    """One thing that a verdict rests on: a ``switch``, something ``reconstructed``, or a ruling."""

    message: str
    clauses: tuple[str, ...]
    switch: str | None = None
    reconstructed: bool = False


class Cause(NamedTuple):
    """A clause that brought about the table at which an action was refused."""

    clause: str
    message: str


@frozen(kw_only=True)
class Reasons:
    """What the referee cannot find out by replaying a record with another switch."""

    #: Says, of rulings with no switch, whether another reading would alter a step.
    decided: Callable[[Step[Any]], Mapping[str, object]]
    #: Says what lies behind a refusal, given the table, the events before it and the names.
    causes: Callable[[Any, Refusal, Sequence[Event], Sequence[str]], Iterable[Cause]]
    #: Says what a whole game rests on, given its first table and its events.
    assumptions: Callable[[Any, Sequence[Event]], Iterable[Assumption]] = lambda _start, _told: ()


class Theme(NamedTuple):
    """Variants, and perhaps a number of players, that have clauses of their own when they meet."""

    variants: tuple[str, ...]
    players: int | None = None


@frozen(kw_only=True)
class Positions:
    """Tables that play seldom reaches, and actions that are nearly legal."""

    #: Each lays out one kind of table for a set-up. The plainest is first.
    edges: Sequence[Callable[[Any, Random], State]]
    #: How many whole games ``verify`` plays, and how many tables of each kind it starts from.
    sample: tuple[int, int]
    #: Lists actions that a careless program might allow at a table. Some may be legal.
    near_misses: Callable[[Any], Sequence[Action]]
    #: Spoils a table in several ways, and gives what was done, the table and the clause broken.
    impossible: Callable[[Any], Iterable[tuple[str, State, str]]]
    #: Replaces a legal action by one that brings the end of the game nearer.
    hasten: Callable[[Any, Action, Random], Action]
    #: Numbers the rounds or matches of a game.
    stage: Callable[[Any], int]
    #: Says whether a set-up brings into play each clause or section that only some do.
    reaches: Callable[[Proposal], Mapping[str, bool]]
    #: Lists the meetings of variants that sampling must not leave to luck.
    themes: Callable[[], Iterable[Theme]] = tuple
    #: Says whether an action has a verb or a piece of a variant that a set-up does not play.
    is_foreign: Callable[[Any, Action], bool] = lambda _setup, _action: False
    #: Given an outcome of chance that cannot happen now and one that can, gives the nearest legal.
    refit: Callable[[Action, Action], Action] = lambda _wanted, possible: possible


Unit = Literal["chance", "dollars"]
#: Each seat's value, and then each seat's figure for each of the other measures in turn.
Payoffs = list[float]


class Node(NamedTuple):
    """A table, and how many turns are left, in a game whose value has a limit on those."""

    state: Any
    turns: int


#: Gives the values that a search would, and if asked the other measures, which take longer.
Solver = Callable[[Node, bool], Payoffs]


def shares(state: State) -> Payoffs:
    """Divide the win of a finished game among the seats."""
    winners = state.winners
    return [1 / len(winners) if seat in winners else 0.0 for seat in range(state.setup.players)]


def _to_the_end(node: Node, action: Action) -> Node | Payoffs:
    after, _ = game_of(node.state.setup).apply(node.state, action)
    return shares(after) if after.is_over else Node(after, node.turns)


@frozen
class Batch:
    """A copy of the rules and the policy in NumPy, which plays many games at once."""

    #: Given the tables that one choice can lead to, a count and a seed, gives each seat's share of
    #: each win, by table, play-out and seat. Each table meets the same dice in the same play-out.
    play_out: Callable[[Sequence[Any], int, int], Any]
    #: The play-outs from each table, at the default work; and the fewest, whatever the work.
    count: int
    fewest: int


@frozen(kw_only=True)
class Goal:
    """Something to play for. What is not given is as it is for winning the game."""

    unit: Unit = "chance"
    #: What the value is, in words that can follow a player's name and ``'s``.
    meaning: Callable[[Node], str] = lambda _: "chance of winning the game"
    #: What else is worth knowing of each seat in a set-up.
    measures: Callable[[Any], dict[str, Unit]] = lambda _: {}
    #: The node from which a table is analysed, looking so many turns ahead.
    root: Callable[[Any, int], Node] = Node
    #: The node after an action, or the payoffs if they are now settled.
    step: Callable[[Node, Any], Node | Payoffs] = _to_the_end
    #: How many actions a search needs at least, so that a hopeless one never starts.
    forecast: Callable[[Node], float]
    #: A solver and a batch for all that can follow a table, if they are known to play its set-up.
    #: Each may raise ``ImportError`` if there is no NumPy.
    solver: Callable[[Node], Solver | None] = lambda _: None
    batch: Callable[[Any], Batch | None] = lambda _: None


@frozen(kw_only=True)
class Values:
    """What the players play for: as the greedy bot sees it, and as an analysis does."""

    #: What each seat has at a table, and then each rival without a seat.
    scores: Callable[[Any], tuple[int, ...]]
    #: No score in a set-up can be higher than this.
    most_score: Callable[[Any], int]
    #: How good each of these choices at a table looks to the greedy bot.
    worths: Callable[[Any, Sequence[Any]], list[float]]
    #: ``win``, and the game's nearer goal.
    goals: Mapping[str, Goal]
    #: The play that an estimate assumes of every seat, and what to call it.
    policy: Callable[[Any, Sequence[Any]], Action]
    player: str


@frozen(kw_only=True)
class Kit:
    """One game. Each function reads the variants in play from the set-up that it is given."""

    game: Game
    #: The folder of the directed cases.
    cases: Path
    switches: Mapping[str, Switch]
    notation: Notation
    reasons: Reasons
    oracle: Oracle
    #: What holds of every step, and needs no model.
    claims: Sequence[StepInvariant]
    positions: Positions
    views: Views
    proofs: Proofs
    protocol: GameProtocol
    values: Values

    def setting(self, switch: str, value: object) -> object:
        """Read the value of a switch. A number may come as text, as it does from a command line."""
        if read := self.switches[switch].read:
            return read(value)
        if not isinstance(self.switches[switch].default, int):
            return slug(value, f"the value of {switch}")
        digits = folded(value, switch) if isinstance(value, str) else ""
        return int(digits) if re.fullmatch(r"-?\d{1,30}", digits) else value

    def other_values(self, switch: str) -> Sequence[object]:
        """List a switch's readings but the default, or else its samples."""
        return readings(switches(self.game.Setup)[switch])[1:] or self.switches[switch].samples

    def needs(self, switch: str) -> tuple[str, ...]:
        """Name the variant without which a switch changes nothing: that of the switch's clause."""
        clause = self.switches[switch].clause
        return tuple(name for name in self.game.VARIANTS if f".{name}." in clause)


def nearest(numbers: Iterable[int], value: int) -> list[int]:
    """Order numbers by their distance from a value."""
    return sorted(numbers, key=lambda number: abs(number - value))
