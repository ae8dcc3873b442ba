"""Many games at once, with NumPy: a copy of the base game, the phantom and ``values.policy``.

The last axis of an array runs over the games. Bets are by colour (the seats, then white) and
casino, bills by place (largest first) and casino, and dice by kind (plain, then white).
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicespec.core.chance import FACES
from dicespec.las_vegas import PLAIN, WHITE, WHITE_DIE, Casino, Setup, State
from dicespec.las_vegas.phantom import spares
from dicespec.las_vegas.round import cleared
from dicespec.las_vegas.state import DEALING, changed, pending

Array = NDArray[Any]
_FACES = np.array(FACES, np.int8)[:, None]
#: Each play-out of the round in hand is joined to so many play-outs of the rounds to come.
_JOINS = 16


def points(setup: Setup, bills: Any) -> Any:
    """Score bills so that the highest total wins: a dollar outweighs a whole deck's count."""
    return bills * 1024 + (bills > 0) * (setup.tie_break == "most-bills")


def play_out(tables: Sequence[State], count: int, seed: int) -> Array:
    """Return each seat's share of the win, by table, play-out and seat.

    The policy takes no notice of earlier rounds, and the deck must last to the end. So the rounds
    to come are the same whatever happens in this one, and are played once for all the tables.
    """
    table = tables[0]
    so_far = [[sum(points(table.setup, bill) for bill in bills)] for bills in table.won]
    now = np.array(so_far, np.int64).repeat(len(tables) * count, axis=1)
    if table.phase != DEALING:
        now += Round(tables, _piles(table), count).play(seed)
        table = _next_round(table)
    later = _to_come(table, count, seed)
    return np.array([_shares(each, later).T for each in np.hsplit(now, len(tables))])


def _next_round(table: State) -> State:
    empty = (Casino(),) * len(table.casinos)
    return cleared(changed(table, round=table.round + 1, phase=DEALING, casinos=empty))


def _piles(table: State) -> Array:
    """Lay out as many places as the seats and white can fill."""
    places = table.setup.players + 1
    piles = [(casino.bills + (0,) * places)[:places] for casino in table.casinos]
    return np.array(piles, np.int64).T[..., None]


def _shares(now: Array, later: Array) -> Array:
    """Join the points so far to several of those to come, which averages away much of the luck.

    A play-out gets the mean share of its first part, plus what its later part adds to the mean of
    all. That may stray outside 0 to 1, but the spread of the results holds both parts' errors.
    """
    by_now, by_later, joins = np.zeros(now.shape), np.zeros(now.shape), _JOINS if later.any() else 1
    for shift in range(joins):
        totals = now + np.roll(later, shift, axis=1)
        won = totals == totals.max(axis=0)
        by_now += (share := won / _count(won))
        by_later += np.roll(share, -shift, axis=1)
    luck = (by_later - by_later.mean(axis=1, keepdims=True)) * later.any()
    return np.asarray((by_now + luck) / joins)


@lru_cache(maxsize=4)
def _to_come(table: State, count: int, seed: int) -> Array:
    """Play from a deal to the end of the game, and return the points won.

    It fills one casino at a time. With ``one-each``, any piles are just as likely.
    """
    won, decks = np.zeros((table.setup.players, count), np.int64), shuffled(table, count, seed)
    games, dealt = np.arange(count), np.zeros(count, int)
    while table.round <= table.setup.rounds:
        bills = _piles(table).repeat(count, axis=-1)
        for pile, casino in zip(bills.swapaxes(0, 1), table.casinos, strict=True):
            held = np.full(count, sum(casino.bills), np.int64)
            while (short := held < table.setup.ruleset.minimum).any():
                bill = np.take(table.deck, decks[games, dealt * short]) * short
                held, dealt = held + bill, dealt + short
                for place in pile:  # The bill sinks to its place.
                    place[:], bill = np.maximum(place, bill), np.minimum(place, bill)
        won += Round([cleared(table)], bills, count).play(seed)
        table = _next_round(table)
    return won


def shuffled(table: State, count: int, seed: int) -> Array:
    """Give each game an order of the deck, as indexes into it."""
    in_order = np.tile(np.arange(len(table.deck), dtype=np.int16), (count, 1))
    return np.random.default_rng(seed).permuted(in_order, axis=1)


class Round:
    """The rest of a round, so many times from each of some tables that differ only in dice."""

    def __init__(self, tables: Sequence[State], bills: Array, count: int) -> None:
        self._table, self._count, setup = tables[0], count, tables[0].setup
        self._kinds = [kind for kind in (PLAIN, WHITE_DIE) if kind in setup.ruleset.hand]
        colours = [*range(setup.players), *[WHITE] * (WHITE_DIE in self._kinds)]
        bets = [[[*map(casino.count, colours)] for casino in each.casinos] for each in tables]
        hands = [[[*map(hand.count, self._kinds)] for hand in each.hands] for each in tables]
        self.bets = np.array(bets, np.int8).T.repeat(count, axis=-1)
        self.hands = np.array(hands, np.int8).transpose(1, 2, 0).repeat(count, axis=-1)
        self.bills = bills[bills.any(axis=(1, 2))][: len(colours)]
        self._places = np.arange(len(self.bills), dtype=np.int8)[:, None, None]

    def play(self, seed: int) -> Array:
        """Take turns until no die is left, and return the points that each seat wins."""
        table, players, ruleset = self._table, self._table.setup.players, self._table.setup.ruleset
        # With dice of its own, a seat rolls the same from every table, whoever is skipped.
        dice = [np.random.default_rng([seed, table.round, colour]) for colour in range(players + 1)]
        if pending(table, ruleset.openings):
            spare = len(spares(table))
            self.bets[-1] += self._throw(np.full(self.bets.shape[-1], spare), spare, dice[-1])
        seat = table.turn
        while self.hands.any():
            if self.hands[seat].any():
                hand = zip(self.hands[seat], map(ruleset.hand.count, self._kinds), strict=True)
                self.place(seat, np.array([self._throw(*each, dice[seat]) for each in hand]))
            seat = (seat + 1) % players
        ranked, prizes = _untied(self.bets), points(table.setup, self.bills)
        return np.array([(self._takes(ranked, at) * prizes).sum((0, 1)) for at in range(players)])

    def _throw(self, held: Array, most: int, dice: np.random.Generator) -> Array:
        """Count each face in a roll. A full hand is thrown, so that every table meets the same."""
        faces = dice.integers(1, len(FACES) + 1, (most, 1, self._count), np.int8)
        faces = np.tile(faces, len(held) // self._count)
        faces *= np.arange(most, dtype=np.int8)[:, None, None] < held
        return _count(faces == _FACES)

    def place(self, seat: int, roll: Array) -> None:
        """Place the number that the policy chooses. An empty hand places nothing."""
        setup, colours, tried = self._table.setup, [seat, -1][: len(roll)], self.bets.copy()
        tried[colours] += roll
        gained = self._ahead(tried, seat) - self._ahead(self.bets, seat)
        # Eightieths of a dollar are exact, and leave room to favour the lower of level numbers.
        die = 24 * setup.ruleset.minimum * (setup.players - 1)
        worth = 80 * np.einsum("pcg,pcg->cg", gained, self.bills)
        worth -= np.multiply(roll[0], die, dtype=np.int64)
        worth += 2**62 - _FACES.astype(np.int64)
        worth *= roll.any(axis=0)
        placed = roll * (worth == worth.max(axis=0))
        self.bets[colours] += placed
        self.hands[seat] -= placed.sum(axis=1, dtype=np.int8)

    def _ahead(self, bets: Array, seat: int) -> Array:
        """Count how often each bill would add to a seat's leads over the others, or take away."""
        ranked, players = _untied(bets), self._table.setup.players
        to_seats = (self._places < _count(ranked > 0)).view(np.int8)
        if len(bets) > players:
            to_seats -= self._takes(ranked, -1)
        return np.asarray(players * self._takes(ranked, seat) - to_seats)

    def _takes(self, ranked: Array, colour: int) -> Array:
        """Mark the bill that a colour takes at each casino."""
        place = _count(ranked > ranked[colour])
        return np.asarray((place == self._places) & (ranked[colour] > 0)).view(np.int8)


def _untied(bets: Array) -> Array:
    """Take away the dice of colours that are level."""
    return np.asarray(bets * (_count(bets[:, None] == bets) == 1).view(np.int8))


def _count(marks: Array) -> Array:
    """Count along the first axis. Bytes are several times as fast as NumPy's usual integers."""
    return np.asarray(marks.view(np.int8).sum(axis=0, dtype=np.int8))
