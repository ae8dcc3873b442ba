"""Many games at once, with NumPy: a copy of the default rules, and of ``values.policy``.

A position is the number of one way in which a seat's chips can stand. The last axis of an array
runs over the games. The turn always passes to the next seat, so all the games keep in step.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement, permutations, product
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicespec.core.chance import FACES, throws
from dicespec.kits.ricochet.values import CAPTURE, DECISIVE, FILLING, merit
from dicespec.ricochet import State, apply, sample
from dicespec.ricochet.setup import BLUE, GREEN, LANES, ORANGE, PURPLE, RED
from dicespec.ricochet.setup import DEFAULT_LANE as LANE
from dicespec.ricochet.state import RollingOff
from dicespec.ricochet.turn import stop

Array = NDArray[Any]
ROLLS = list(throws(2))
_THROWN = np.array([ROLLS.index(tuple(sorted(dice))) for dice in product(FACES, FACES)])
_DOUBLES = np.array([low == high for low, high in ROLLS])
#: So many of a seat's rolls in each match are thrown beforehand.
_EARLY = 10

# A position's code has an octal digit for each square, which counts the chips that rest on it.
_DIGITS = np.array([0 if colour == RED else 8**at for at, colour in enumerate(LANE)], np.int64)
_RESTS = [at for at, colour in enumerate(LANE) if colour not in {RED, GREEN}]
_EVERY = (chips for n in range(LANES + 1) for chips in combinations_with_replacement(_RESTS, n))
#: Each position's chips, in the order of their codes. One past the last stands for no move.
CHIPS = sorted(_EVERY, key=lambda chips: chips[::-1])
_NUMBERS, _NO_MOVE = {chips: number for number, chips in enumerate(CHIPS)}, len(CHIPS)
# Each lane's square and its colour, by position. An empty lane counts as GREEN.
_SQUARES = np.array([chips + (LANE.index(GREEN),) * (LANES - len(chips)) for chips in CHIPS])
_PAINT = np.array(list(LANE))
_COLOURS = _PAINT[_SQUARES]
_CODES = (_DIGITS[_SQUARES] * (_COLOURS != GREEN)).sum(axis=1)
_MOVABLE = (_COLOURS != GREEN) & (_COLOURS != ORANGE)
_SIZE, _HOME, _IN_BLUE, _LIVE = np.sum(
    [_COLOURS != GREEN, _SQUARES == 0, _COLOURS == BLUE, _MOVABLE], axis=2
)
_RAIDED = _CODES.searchsorted(_CODES - (_DIGITS[_SQUARES] * (_COLOURS == BLUE)).sum(axis=1))
_STAKED = np.array([_NUMBERS[(0,) * chips] for chips in range(LANES + 1)])


def _moves(low: int, high: int) -> tuple[Array, Array, Array]:
    """For each position and move: whether it is legal, the code after it, and if it is to BLUE."""
    bound = np.where(_COLOURS == PURPLE, _SQUARES, -1).max(axis=1, keepdims=True)
    free, squares = _MOVABLE & (bound < 0), range(len(LANE))
    one, other = zip(*permutations(range(LANES), 2), strict=True)
    alone = (free & (low + high != 7)) | (bound == _SQUARES)
    stops = np.array([[stop(LANE, at, pips) for at in squares] for pips in (low + high, low, high)])

    def by_move(by_square: Array) -> Array:
        total, first, second = by_square[:, _SQUARES]
        return np.hstack([total, first[:, one] + second[:, other]])

    codes = _CODES[:, None] + by_move(_DIGITS[stops] - _DIGITS)
    return np.hstack([alone, free[:, one] & free[:, other]]), codes, by_move(_PAINT[stops] == BLUE)


@cache
def _policy(players: int) -> tuple[Array, Array, Array, Array]:
    """Give the merits, and by roll the best move, the best to BLUE, and if one fills a GREEN."""
    merits, rows = np.array([*(merit(LANE, players, chips) for chips in CHIPS), -np.inf]), []
    for roll in ROLLS:
        legal, codes, to_blue = _moves(*roll)
        ends = np.full(codes.shape, _NO_MOVE)
        ends[legal] = _CODES.searchsorted(codes[legal])  # To fill a GREEN is past the last.
        kinds = np.where([~to_blue, to_blue], ends, _NO_MOVE)
        best = np.take_along_axis(kinds, merits[kinds].argmax(axis=2, keepdims=True), axis=2)
        rows.append([*best[..., 0], (legal & (ends == _NO_MOVE)).any(axis=1)])
    plain, blue, fills = np.hstack(rows)
    return merits, plain, blue, fills.astype(bool)


def play_out(tables: Sequence[State], count: int, seed: int) -> Array:
    """Return each seat's share of the win, by table, play-out and seat."""
    table, games, rng = tables[0], Games(tables, count), np.random.default_rng(seed)
    players, in_roll_off = table.setup.players, isinstance(table.phase, RollingOff)
    # Each seat has its own dice for each match, so that plays which part still share them.
    dice = rng.choice(_THROWN, (players, _EARLY + 1, players * LANES, count))
    seat = 0 if in_roll_off else table.turn
    while games.numbers.size:
        dice[seat, _EARLY] = rng.choice(_THROWN, count)
        turns, matches = np.minimum(games.age // players, _EARLY), games.greens.sum(axis=0)
        games.turn(seat, dice[seat, turns, matches, games.numbers % count])
        seat = (seat + 1) % players
    if in_roll_off:  # The seats are alike until then, so the starter can take seat 0's result.
        starts = Random(seed)
        return np.array([[np.roll(won, _starter(table, starts)) for won in games.shares.T]])
    return games.shares.T.reshape(len(tables), count, players)


def _starter(table: State, rng: Random) -> int:
    while isinstance(table.phase, RollingOff):
        table, _ = apply(table, sample(table, rng))
    return table.turn


class Games:
    """So many games from each of some tables. One that ends leaves all but the ``shares``."""

    def __init__(self, tables: Sequence[State], count: int) -> None:
        seats = [[(_NUMBERS[s.chips], s.greens, s.reserve) for s in at.sections] for at in tables]
        self.at, self.greens, self.reserve = np.array(seats).T.repeat(count, axis=-1)
        self.pot = np.repeat([table.pot for table in tables], count)
        self.numbers, self.shares = np.arange(len(self.pot)), np.zeros(self.at.shape)
        #: The turns since a GREEN was filled.
        self.age = np.zeros_like(self.pot)
        self._chips = len(self.at) * tables[0].setup.chips

    def turn(self, seat: int, rolls: Array) -> None:
        """Play a roll in each game, as the policy would."""
        (merits, *moves), own = _policy(len(self.at)), self.at[seat]
        plain, blue, fills = (table.take(rolls * len(CHIPS) + own) for table in moves)
        exposed = _IN_BLUE[self.at].sum(axis=0) - _IN_BLUE[own]
        filling = np.where(fills, FILLING, -np.inf)
        last = np.flatnonzero(fills & (self.greens[seat] == LANES - 1))
        shares = self._shares_if_ended(seat, last)
        filling[last] = np.where(shares[seat], DECISIVE, -DECISIVE)
        capturing = merits[blue] + CAPTURE * exposed
        taking = np.where(_DOUBLES[rolls] & (self.pot > 0), merits[own] + self.pot, -np.inf)
        passing = np.full(len(own), -2.0 * DECISIVE)
        choice = np.argmax([merits[plain], capturing, taking, filling, passing], axis=0)
        moved, raided, took, filled = (choice == kind for kind in range(4))

        end = np.where(moved, plain, np.where(raided, blue, own))
        self.reserve[seat] += exposed * raided + self.pot * took
        self.pot = self.pot * ~took + _SIZE[own] - _SIZE[end]
        self.at = np.where(raided, _RAIDED[self.at], self.at)
        self.at[seat] = end
        self.greens[seat] += filled
        self.age = (self.age + 1) * ~filled
        self._next_match(np.flatnonzero(filled), winner=seat)
        self._next_match(np.flatnonzero(~filled & ~_LIVE[self.at].any(axis=0)), winner=None)
        self.shares[:, self.numbers[last]] = shares
        if filled[last].any():
            going = np.flatnonzero(self.greens[seat] < LANES)
            for name in ("at", "greens", "reserve", "pot", "age", "numbers"):
                setattr(self, name, getattr(self, name).take(going, axis=-1))

    def _kept(self, games: Array) -> Array:
        """Count each seat's chips that no sweep takes."""
        return np.asarray(self.reserve[:, games] + _HOME[self.at[:, games]])

    def _shares_if_ended(self, finisher: int, games: Array) -> Array:
        held = self._kept(games)
        held[finisher] += self._chips - held.sum(axis=0)
        richest = held == held.max(axis=0)
        return np.asarray(richest / richest.sum(axis=0))

    def _next_match(self, games: Array, winner: int | None) -> None:
        """Sweep the lanes, for the winner or else for the POT, and stake them again."""
        held, greens = self._kept(games), self.greens[:, games]
        swept = self._chips - self.pot[games] - (held + greens).sum(axis=0)
        if winner is None:
            self.pot[games] += swept
        else:
            held[winner] += swept
        stakes = np.minimum(held, LANES - greens)
        self.at[:, games], self.reserve[:, games] = _STAKED[stakes], held - stakes
