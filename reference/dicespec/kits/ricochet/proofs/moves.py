"""Lay out boards, play every roll in every position of a section, and keep the move graph."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import combinations_with_replacement
from math import comb
from random import Random
from typing import NamedTuple

from attrs import evolve

from dicespec.core.chance import FACES
from dicespec.core.game import remembered, replaced
from dicespec.engine.assertions import expect
from dicespec.engine.proofs import Case, Checker, Work, every_action, proves
from dicespec.kits.ricochet.model import Model
from dicespec.kits.ricochet.oracle import legal_plays, standing, steps
from dicespec.ricochet import Action, Pass, Roll, Section, Setup, State, TakePot
from dicespec.ricochet.setup import LANES
from dicespec.ricochet.state import Choosing, Rolling, Squares, changed

MOST_POSITIONS = 35_000
#: The positions of up to so many chips are played at every seat, and under every reading.
FEW = 2
#: Those of so many chips or more are most of the work, and take a shortcut.
MANY = 4

Graph = Mapping[Squares, tuple[tuple[Squares, ...], ...]]
"""For each position of one player's movable chips and each roll, the positions on offer.

A move that fills a GREEN reaches none. Taking the POT is left out, for it only puts a move off.
"""


class Seat(NamedTuple):
    """A section, with its reserve left open unless that matters."""

    chips: Squares = ()
    greens: int = 0
    reserve: int | None = None


@cache
def rolls() -> list[Roll]:
    """List the 21 rolls."""
    return [Roll(*faces) for faces in combinations_with_replacement(FACES, 2)]


def board(
    setup: Setup, turn: int, seats: Mapping[int, Seat], pot: int = 0, roll: Roll | None = None
) -> State | None:
    """Lay out these sections, unless the game has too few chips. Any other has none out.

    The reserves that are left open share the rest of the chips, or else the POT gets them.
    """
    every = [seats.get(seat, Seat()) for seat in range(setup.players)]
    used = sum(len(chips) + greens + (reserve or 0) for chips, greens, reserve in every)
    loose = setup.chips * setup.players - used - pot
    if loose < 0 or any(len(chips) + greens > LANES for chips, greens, _ in every):
        return None
    sections, sharing = [], [reserve for *_, reserve in every].count(None)
    for chips, greens, reserve in every:
        share = loose // sharing if reserve is None else 0
        loose, sharing = loose - share, sharing - (reserve is None)
        sections.append(Section(tuple(sorted(chips)), greens, reserve or share))
    return State(setup, turn, Choosing(roll) if roll else Rolling(), tuple(sections), pot + loose)


def squares(lane: str, colours: str) -> list[int]:
    """List the squares of these colours."""
    return standing(lane, range(len(lane)), colours)


def positions(lane: str, most: int = LANES, colours: str = "SWBPO") -> Iterator[Squares]:
    """Yield every way for up to so many chips to stand on these colours, the fewest first."""
    for count in range(most + 1):
        yield from combinations_with_replacement(squares(lane, colours), count)


def too_long(lane: str, work: Work) -> str:
    """Say so if a lane has more positions than can be played."""
    size = comb(len(squares(lane, "SWBPO")) + LANES, LANES)
    return work.over(size, MOST_POSITIONS, f"This lane has {size:,} positions")


def usual(setups: Sequence[Setup]) -> list[Setup]:
    """Leave out the set-ups that have other readings than the first."""
    return [each for each in setups if evolve(each, players=setups[0].players) == setups[0]]


@remembered  # The graph names each position many times over, so it shares one copy of each.
def movable(lane: str, chips: Squares) -> Squares:
    """Leave out the frozen chips, which gives a position of the graph."""
    return tuple(standing(lane, chips, "SWBP"))


def filled_green(before: State, after: State) -> bool:
    """Whether the mover has won a match in between."""
    seat = before.turn
    return after.is_over or after.sections[seat].greens != before.sections[seat].greens


def on_offer(table: State, ends: Sequence[State]) -> tuple[Squares, ...]:
    """List the mover's positions on those of the next boards that fill no GREEN."""
    held = {end.sections[table.turn].chips for end in ends if not filled_green(table, end)}
    return tuple({movable(table.setup.lane, chips) for chips in held})


@proves(
    "ricochet.turn",
    "ricochet.move",
    "ricochet.purple",
    "ricochet.red.at-once",
    "ricochet.white.free",
    "ricochet.white.no-waiting",
    "ricochet.blue.own",
    "ricochet.orange.frozen",
    "ricochet.match.won",
    "ricochet.match.at-once",
)
def every_move_is_lawful(varied: Sequence[Setup]) -> Iterator[Case]:
    """The legal actions are those that the clauses state, and each leads to the board they state.

    Every position of up to five chips, with all 21 rolls and every legal action, each at one seat
    drawn at random. From four chips the table is the smallest, and the model is shown only the
    moved chips and a count of the others, which those of three check. Those of up to two chips
    check the seats: they are played at every one, and also with the odds, the nearest illegal
    actions and the other readings.
    """
    rng, lane, setups = Random(0), varied[0].lane, usual(varied)
    readings = [varied[at : at + len(setups)] for at in range(0, len(varied), len(setups))][1:]
    for chips in positions(lane, FEW):
        yield partial(_examine, _table(rng.choice(setups), None, chips, rng))
        for setup in map(rng.choice, readings):
            yield partial(_examine if len(chips) < FEW else _play, _table(setup, None, chips, rng))
        for setup in setups:
            for seat in range(setup.players):
                yield partial(_play, _table(setup, seat, chips, rng))
    for chips in positions(lane):
        if len(chips) < MANY:
            yield partial(_map, _table(rng.choice(setups), None, chips, rng))
        else:  # The shortcut needs them to share a few tables.
            seat = rng.randrange(setups[0].players)
            yield partial(_map, _table(setups[0], seat, chips, Random(seat)))


def _table(setup: Setup, seat: int | None, chips: Squares, rng: Random) -> State:
    """Give the mover a POT to take, and a rival who keeps the match alive and has chips to lose."""
    seat = rng.randrange(setup.players) if seat is None else seat
    lane, own = setup.lane, standing(setup.lane, chips, "B")
    blue = [] if own and setup.blue_capture == "any-square" else squares(lane, "B")
    bait = [square for square in blue if square not in own][:2]
    rival = Seat((0, *bait, rng.choice(squares(lane, "SWPO"))))
    other = rng.choice([each for each in range(setup.players) if each != seat])
    greens = rng.randint(0, LANES - max(1, len(chips)))
    table = board(setup, seat, {seat: Seat(chips, greens), other: rival}, rng.randint(1, 3))
    table = table or board(setup, seat, {seat: Seat(chips), other: rival}, pot=1)
    assert table
    return table


def _without_pot(table: State) -> State:
    first = evolve(table.sections[0], reserve=table.sections[0].reserve + table.pot)
    return changed(table, pot=0, sections=replaced(table.sections, 0, first))


def _examine(table: State, checker: Checker) -> None:
    for roll in checker.examine(table):
        for each in (table, _without_pot(table))[: 1 + (roll.low == roll.high)]:
            every_action(checker.play(each, roll), checker)


def _play(table: State, checker: Checker) -> None:
    for roll in rolls():
        rolled = checker.play(table, roll)
        expect("the roll", rolled.roll, roll, "ricochet.turn.roll")
        for action in checker.choices(rolled, legal_plays(rolled, roll)):
            checker.play(rolled, action)


def _map(table: State, checker: Checker) -> Graph:
    """Check every legal action, and return the position's row of the move graph."""
    chips, row = table.sections[table.turn].chips, []
    account = _accounts(_with_chips(table, table.turn, ()))
    for roll in rolls():
        rolled, ends = changed(table, phase=Choosing(roll)), []
        for action in checker.choices(rolled, legal_plays(rolled, roll)):
            wanted, told = _due(account, table.turn, chips, action)
            if len(chips) >= MANY:
                checker.play_to(rolled, action, wanted, told)
            else:
                expect("the shortcut's board", wanted, checker.play(rolled, action))
            ends += [] if isinstance(action, TakePot) else [wanted]
        if roll.low == roll.high:  # Without a POT the moves are the same, but there may be a pass.
            rolled = _without_pot(rolled)
            if Pass() in checker.choices(rolled, legal_plays(rolled, roll)):
                ends.append(checker.play(rolled, Pass()))
        row.append(on_offer(table, ends))
    return {chips: tuple(row)} if movable(table.setup.lane, chips) == chips else {}


_Accounts = Callable[..., tuple[Squares, State, list[str], bool]]


def _due(account: _Accounts, seat: int, chips: Squares, action: Action) -> tuple[State, list[str]]:
    """The shortcut to the model's next board and events: the chips that stay put have no say.

    They keep their squares, unless the play wins the match, and then it matters only how many are
    on START. The rules are still given the whole board.
    """
    (moved, after, told, won), others = account(action), list(chips)
    for square in moved:
        others.remove(square)
    if won:
        return account(action, *[min(square, 1) for square in others])[1:3]
    return _with_chips(after, seat, [*others, *after.sections[seat].chips]), told


@lru_cache(maxsize=32)
def _accounts(bare: State) -> _Accounts:
    """Ask the model once about each play, when the mover has only its chips and some others."""

    @cache
    def account(action: Action, *others: int) -> tuple[Squares, State, list[str], bool]:
        moved = tuple(square for square, _ in steps(action))
        model = Model(_with_chips(bare, bare.turn, [*others, *moved]))
        model.play(action)
        return moved, model.table(), sorted(model.told), "ricochet.turn.order" not in model.cited

    return account


def _with_chips(table: State, seat: int, chips: Sequence[int]) -> State:
    own = table.sections[seat]
    section = Section(tuple(sorted(chips)), own.greens, own.reserve)
    return changed(table, sections=replaced(table.sections, seat, section))
