"""Best play in a round of the base game for two, worked back from the payout with NumPy.

A table is known by each seat's spread of the dice placed since the table that the solver began
from. The tables with the same numbers of dice in hand make a block, which is an array with a row
for each spread of the seat that has just placed, and a column for each spread of the other.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import combinations, product
from operator import and_, sub

import numpy as np

from dicespec.core.chance import FACES, throws
from dicespec.engine.kit import Node, Payoffs
from dicespec.kits.las_vegas.playouts import Array, points
from dicespec.las_vegas import State, score_casino
from dicespec.las_vegas.events import BillWon

Spread = tuple[int, ...]
#: A seat, the dice in its hand, and those in the other's.
Block = tuple[int, int, int]
# Working on so many tables at a time keeps the arrays in the CPU's cache.
_AT_ONCE = 48_000


@cache
def spreads(dice: int) -> dict[Spread, int]:
    """Give a row to each spread of so many dice."""
    return {tuple(map(faces.count, FACES)): row for row, faces in enumerate(throws(dice))}


def placings(dice: int) -> list[tuple[int, int]]:
    """Pair each casino's index with each number of these dice that could go on it."""
    return list(product(range(len(FACES)), range(1, dice + 1)))


@cache
def rows_after(placed: int, casino: int, more: int) -> Array:
    """For each spread of so many dice, find its row once more have gone on one casino."""
    grown = ((*old[:casino], old[casino] + more, *old[casino + 1 :]) for old in spreads(placed))
    return np.array([spreads(placed + more)[spread] for spread in grown])


@cache
def _rolls(dice: int) -> list[tuple[int, list[list[int]]]]:
    """List each pattern, such as two pairs, with the ways to throw a roll of it, and its rolls.

    A roll is the indexes of the placings that it offers.
    """
    index = {placing: at for at, placing in enumerate(placings(dice))}
    patterns = defaultdict(list)
    for spread, ways in zip(spreads(dice), throws(dice).values(), strict=True):
        offered = [index[each] for each in enumerate(spread) if each in index]
        patterns[ways, *sorted(spread)].append(offered)
    return [(pattern[0], rolls) for pattern, rolls in patterns.items()]


def mean_of_best(leads: Sequence[Array], dice: int) -> Array:
    """Return the lead to expect from rolling so many dice and making the best placing."""
    mean = np.zeros_like(leads[0])
    for ways, rolls in _rolls(dice):
        total = np.zeros_like(mean)
        for offered in rolls:
            total += reduce(np.maximum, [leads[placing] for placing in offered])
        total *= ways / len(FACES) ** dice
        mean += total
    return mean


def ways_made(leads: Sequence[Array], dice: int, rounding: float) -> list[Array]:
    """Count the ways to throw a roll of which each placing is the best.

    Of two leads that are within ``rounding`` of each other, the lower casino's is the better.
    """
    favoured = [lead + rounding for lead in leads]
    beats: dict[tuple[int, int], Array] = {}
    for (one, (casino, some)), (other, (later, more)) in combinations(enumerate(placings(dice)), 2):
        if casino < later and some + more <= dice:  # One roll can offer both.
            beats[one, other] = (favoured[one] >= leads[other]).view(np.uint8)
            beats[other, one] = beats[one, other] ^ 1
    # Small types are much faster. At most 120 rolls of a pattern offer any one placing.
    count = np.min_scalar_type(len(FACES) ** dice)
    made = [np.zeros_like(lead, count) for lead in leads]
    for ways, rolls in _rolls(dice):
        won: dict[int, Array] = defaultdict(lambda: np.zeros_like(leads[0], np.uint8))
        for offered in rolls:
            for placing in offered:
                wins = [beats[placing, other] for other in offered if other != placing]
                won[placing] += reduce(and_, wins) if wins else 1
        for placing, times in won.items():
            made[placing] += times.astype(count) * ways
    return made


class Round:
    """Solves the tables that can follow one, a block at a time as they are needed.

    A lead is in the round's money. ``to_win`` the last round, it is 1 for a win and -1 for a loss.
    """

    def __init__(self, start: State, to_win: bool) -> None:
        self._start, self._to_win = start, to_win
        self._dice = [len(hand) for hand in start.hands]
        self._leads: dict[Block, Array] = {}
        self._rounding = 1e-13 * sum(sum(casino.bills) for casino in start.casinos)

    def solve(self, node: Node, measured: bool) -> Payoffs:
        """Return each seat's lead before a roll, and if asked its money and best bills too."""
        state, seats = node.state, (1 - node.state.turn, node.state.turn)
        block = seats[0], len(state.hands[seats[0]]), len(state.hands[seats[1]])
        table = tuple(spreads(sum(at))[at] for at in (self._spread(state, seat) for seat in seats))
        lead = float(self._lead(*block)[table])
        leads = [-lead if seat == state.turn else lead for seat in (0, 1)]
        if self._to_win:
            return [(1 + lead) / 2 for lead in leads]
        if not measured:
            return leads
        endings, paid = self._endings(block, table), []
        for payouts, first, second in self._payouts():
            added = np.ravel_multi_index(np.ix_(first, second), payouts.shape[:2])
            chances = np.bincount(added.ravel(), endings.ravel())
            paid.append(chances @ payouts.reshape(len(chances), -1))
        money, best_bills = np.sum(paid, axis=0)[:2], np.array(paid)[:, 2:].ravel()
        return [*leads, *money.tolist(), *best_bills.tolist()]

    def _spread(self, state: State, seat: int) -> Spread:
        now, then = ([each.count(seat) for each in at.casinos] for at in (state, self._start))
        return tuple(map(sub, now, then))

    def _zeros(self, seat: int, own: int, other: int) -> Array:
        placed = self._dice[seat] - own, self._dice[1 - seat] - other
        return np.zeros([len(spreads(dice)) for dice in placed])

    def _payouts(self) -> Iterator[tuple[Array, Array, Array]]:
        """Yield, for each casino, what the reference pays when each seat adds so many dice.

        That is both seats' money, and then whether each has the best bill. With it come the dice
        that each last spread of seat 0, and of seat 1, adds there.
        """
        added = [np.array(list(spreads(dice))).T for dice in self._dice]
        for casino, first, second in zip(self._start.casinos, *added, strict=True):
            payouts = np.empty((self._dice[0] + 1, self._dice[1] + 1, 4))
            for one, two in np.ndindex(payouts.shape[:2]):
                paid = score_casino(casino.bills, (casino.count(0) + one, casino.count(1) + two))
                best = [event.colour for event in paid.events if type(event) is BillWon]
                payouts[one, two] = *paid.won, 0 in best, 1 in best
            yield payouts, first, second

    def _paid(self) -> Array:
        """Return the lead of seat 0 at each last table."""
        setup, lead = self._start.setup, self._zeros(0, 0, 0)
        for payouts, first, second in self._payouts():
            paid = points(setup, payouts) if self._to_win else payouts
            lead += (paid[..., 0] - paid[..., 1])[:, second][first]
        own, other = (sum(points(setup, bill) for bill in bills) for bills in self._start.won)
        return np.sign(lead + (own - other)) if self._to_win else lead

    def _lead(self, seat: int, own: int, other: int) -> Array:
        """Return the lead that a seat can expect at each table of a block."""
        if (seat, own, other) not in self._leads:
            if own and other:
                lead = -self._rolling(1 - seat, other, own).T
            elif own:  # The other seat is skipped.
                lead = self._rolling(seat, own, other)
            elif other or seat:
                lead = -self._lead(1 - seat, other, own).T
            else:
                lead = self._paid()
            self._leads[seat, own, other] = np.ascontiguousarray(lead)
        return self._leads[seat, own, other]

    def _options(
        self, seat: int, own: int, other: int
    ) -> Iterator[tuple[slice, list[tuple[Block, Array]], list[Array]]]:
        """Yield a few rows at a time, with where each placing takes them and the leads there."""
        placed = self._dice[seat] - own
        height = _AT_ONCE // len(spreads(self._dice[1 - seat] - other))
        for top in range(0, len(spreads(placed)), height):
            rows = slice(top, top + height)
            targets = [
                ((seat, own - dice, other), rows_after(placed, casino, dice)[rows])
                for casino, dice in placings(own)
            ]
            yield rows, targets, [self._lead(*block).take(moved, 0) for block, moved in targets]

    def _rolling(self, seat: int, own: int, other: int) -> Array:
        """Return the lead of a seat that is to roll."""
        lead = self._zeros(seat, own, other)
        for rows, _, leads in self._options(seat, own, other):
            lead[rows] = mean_of_best(leads, own)
        return lead

    def _endings(self, block: Block, table: tuple[int, ...]) -> Array:
        """Follow best play by the cases of ``_lead``. Return the chance of each last table."""
        reached = {block: self._zeros(*block)}
        reached[block][table] = 1
        while True:
            # A block is taken only after all that lead to it.
            seat, own, other = max(reached, key=lambda at: (at[1] + at[2], at[2], at[0]))
            chances = reached.pop((seat, own, other))
            if own and other:
                self._play_turn((1 - seat, other, own), chances.T, reached)
            elif own:
                self._play_turn((seat, own, other), chances, reached)
            elif other or seat:
                same = 1 - seat, other, own
                reached[same] = np.add(chances.T, reached.get(same, 0), order="C")
            else:
                return chances

    def _play_turn(self, block: Block, chances: Array, reached: dict[Block, Array]) -> None:
        """Share the chances of tables that wait for a roll among those that best play leads to."""
        dice = block[1]
        for rows, targets, leads in self._options(*block):
            if (each_way := np.ascontiguousarray(chances[rows]) / len(FACES) ** dice).any():
                made = ways_made(leads, dice, self._rounding)
                for (target, moved), ways in zip(targets, made, strict=True):
                    if target not in reached:
                        reached[target] = self._zeros(*target)
                    reached[target][moved] += ways * each_way
