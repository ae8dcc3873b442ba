"""Play every roll in every position of a section, and keep the outcomes as the move graph."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from math import comb
from random import Random

from attrs import evolve, frozen

from dicespec.core.game import remembered, replaced
from dicespec.engine.assertions import expect
from dicespec.engine.proofs import Case, Check, Checker, Work, claim
from dicespec.kits.ricochet.model import Model
from dicespec.kits.ricochet.oracle.moves import legal_plays, standing, steps
from dicespec.kits.ricochet.proofs.boards import (
    ROLLS,
    Graph,
    Position,
    board,
    filled_green,
    positions,
    squares,
)
from dicespec.ricochet import Action, Pass, Roll, Setup, State, TakePot
from dicespec.ricochet.setup import LANES
from dicespec.ricochet.state import Choosing, Squares, changed

MOST_POSITIONS = 35_000
#: The positions of up to so many chips are played at every seat, and under every reading.
FEW = 2
#: Those of so many chips or more are most of the work, and take a shortcut.
MANY = 4

MOVES = claim(
    "every_move_is_lawful",
    "The legal actions are those that the clauses state, and each leads to the board they state.",
    "ricochet.turn.roll",
    "ricochet.turn.order",
    "ricochet.turn.pass",
    "ricochet.turn.no-chips",
    "ricochet.move.own-chip",
    "ricochet.move.forward",
    "ricochet.move.total",
    "ricochet.move.split",
    "ricochet.move.two-chips",
    "ricochet.move.order",
    "ricochet.move.landing",
    "ricochet.move.seven",
    "ricochet.move.lone-seven",
    "ricochet.move.exact",
    "ricochet.move.ricochet",
    "ricochet.move.double-line",
    "ricochet.move.always",
    "ricochet.red.at-once",
    "ricochet.white.free",
    "ricochet.white.no-waiting",
    "ricochet.blue.own",
    "ricochet.purple.first",
    "ricochet.purple.nearest",
    "ricochet.purple.total",
    "ricochet.purple.seven",
    "ricochet.purple.when",
    "ricochet.orange.frozen",
    "ricochet.match.won",
    "ricochet.match.at-once",
)


def every_move(work: Work) -> Check:
    """Play each position at one seat, and check that shortcut on the positions of few chips."""
    setups, lane = work.setups(), work.setups()[0].lane
    varied = work.setups(vary=("passing", "lone-seven", "pot-in-purple", "overshoot"))
    scope = (
        f"all {_size(lane):,} positions of up to five chips on {lane}, with all 21 rolls and every "
        f"legal action, each at one seat drawn at random. From {MANY} chips the table is the "
        "smallest, and the model is shown only the moved chips and a count of the others, which "
        f"those of {MANY - 1} check. Positions of up "
        f"to {FEW} chips check the seats: they are played at every one, and also with the odds, "
        "the nearest illegal actions and the other readings"
    )
    cases = _cases(setups, varied[len(setups) :])
    return Check(MOVES, varied, scope, cases, too_large=too_long(lane, work))


def _size(lane: str) -> int:
    return comb(len(squares(lane, "SWBPO")) + LANES, LANES)


def too_long(lane: str, work: Work) -> str:
    """Say so if a lane has more positions than can be played."""
    reason = work.over(MOST_POSITIONS, f"This lane has {_size(lane):,} positions")
    return reason if _size(lane) > work.limit(MOST_POSITIONS) else ""


def _cases(setups: Sequence[Setup], others: Sequence[Setup]) -> Iterator[Case]:
    rng, lane = Random(0), setups[0].lane
    readings = [others[at : at + len(setups)] for at in range(0, len(others), len(setups))]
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
    rival = (0, *bait, rng.choice(squares(lane, "SWPO"))), 0, None
    other = rng.choice([each for each in range(setup.players) if each != seat])
    greens = rng.randint(0, LANES - max(1, len(chips)))
    table = board(setup, seat, {seat: (chips, greens, None), other: rival}, rng.randint(1, 3))
    table = table or board(setup, seat, {seat: (chips, 0, None), other: rival}, pot=1)
    assert table
    return table


def _without_pot(table: State) -> State:
    first, *others = table.sections
    return evolve(
        table, pot=0, sections=(evolve(first, reserve=first.reserve + table.pot), *others)
    )


def _examine(table: State, checker: Checker) -> None:
    for roll in checker.examine(table):
        assert isinstance(roll, Roll)
        for each in (table, _without_pot(table))[: 1 + (roll.low == roll.high)]:
            rolled = checker.play(each, roll)
            for action in checker.examine(rolled):
                checker.play(rolled, action)


def _play(table: State, checker: Checker) -> None:
    for roll in ROLLS:
        rolled = checker.play(table, roll)
        for action in checker.choices(rolled, legal_plays(rolled, roll)):
            checker.play(rolled, action)


def _map(table: State, checker: Checker) -> Graph:
    """Check every legal action, and return the position's row of the move graph."""
    no_pot, row = _without_pot(table), []
    lane, chips = table.setup.lane, table.sections[table.turn].chips
    due = due_after(table)
    for roll in ROLLS:
        rolled, ends = changed(table, phase=Choosing(roll)), []
        for action in checker.choices(rolled, legal_plays(rolled, roll)):
            wanted, told = due(action)
            if len(chips) >= MANY:
                after = checker.play_to(rolled, action, wanted, told)
            else:
                after = checker.play(rolled, action)
                expect("the shortcut's board", wanted, after)
            if not isinstance(action, TakePot):
                ends.append(after)
        if roll.low == roll.high:  # Without a POT the moves are the same, but there may be a pass.
            rolled = changed(no_pot, phase=Choosing(roll))
            if Pass() in checker.choices(rolled, legal_plays(rolled, roll)):
                ends.append(checker.play(rolled, Pass()))
        row.append(ends)
    if _movable(lane, chips) != chips:
        return {}
    return {chips: tuple(_positions(table, ends) for ends in row)}


def _positions(table: State, ends: list[State]) -> tuple[Position, ...]:
    """List where the mover's movable chips stand on those boards that fill no GREEN."""
    held = {end.sections[table.turn].chips for end in ends if not filled_green(table, end)}
    return tuple({_movable(table.setup.lane, chips) for chips in held})


@remembered  # The graph names each position many times over, so it shares one copy of each.
def _movable(lane: str, chips: Squares) -> Position:
    return tuple(standing(lane, chips, "SWBP"))


Due = tuple[State, list[str]]
"""The next board, and the clauses of the events, sorted."""


@frozen(eq=False)
class _Account:
    """What the model says of a play. Plays that come to the same thing share one account."""

    moved: Squares
    after: State
    told: tuple[str, ...]
    won: bool


def due_after(table: State) -> Callable[[Action], Due]:
    """Return a quick way to what is due after any play. A rival must keep the match alive."""
    seat, chips = table.turn, table.sections[table.turn].chips
    account_of = _accounts(_with_chips(table, seat, []))
    known: dict[_Account, Due] = {}

    def due(action: Action) -> Due:
        if (alone := account_of(action)) not in known:
            account, others = alone, list(chips)
            for square in account.moved:
                others.remove(square)
            if account.won:
                account, others = account_of(action, *[min(square, 1) for square in others]), []
            others += account.after.sections[seat].chips
            known[alone] = _with_chips(account.after, seat, others), list(account.told)
        return known[alone]

    return due


@lru_cache(maxsize=32)
def _accounts(table: State) -> Callable[..., _Account]:
    """Ask the model once about each play, when the mover has only its chips and some others."""
    shared = cache(_Account)

    @cache
    def account_of(action: Action, *others: int) -> _Account:
        moved = tuple(sorted(square for square, _ in steps(action)))
        model = Model(_with_chips(table, table.turn, [*others, *moved]))
        model.play(action)
        return shared(moved, model.table(), tuple(sorted(model.told)), model.outcome != "goes on")

    return account_of


def _with_chips(table: State, seat: int, chips: list[int]) -> State:
    section = evolve(table.sections[seat], chips=tuple(sorted(chips)))
    return changed(table, sections=replaced(table.sections, seat, section))
