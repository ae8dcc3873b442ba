"""What a play does to the board by itself, before the end of any match that it brings about."""

from functools import lru_cache
from typing import NamedTuple

from dicespec.ricochet import State, TakePot
from dicespec.ricochet.state import Choosing
from dicespec.verification import claims
from dicespec.verification.ricochet.oracle import standing, steps, walk

Transition = claims.Transition[State]


class Hop(NamedTuple):
    """One chip's move: where it stood, the squares it stepped on, and what it took from whom."""

    origin: int
    path: tuple[int, ...]
    colour: str
    captures: list[int]

    @property
    def ricochets(self) -> bool:
        """Whether the chip turned back."""
        return self.path[-1] < self.origin + len(self.path)


class Effect:
    """The board that a play leaves, and whether the match goes on."""

    def __init__(self, before: State, action: object) -> None:
        self._setup, self._seat = before.setup, before.turn
        self.chips = [list(section.chips) for section in before.sections]
        self.greens = [section.greens for section in before.sections]
        self.reserves = [section.reserve for section in before.sections]
        self.pot = before.pot
        self.hops: list[Hop] = []
        self.won = False
        if isinstance(action, TakePot):
            self.reserves[self._seat] += self.pot
            self.pot = 0
        for square, pips in steps(action):
            if not self.won:
                self._move(square, pips)

        self.played = isinstance(before.phase, Choosing)
        movable = any(standing(self._setup.lane, chips, "SWBP") for chips in self.chips)
        self.dead = self.played and not self.won and not movable
        self.void = self.dead and self._setup.dead_match == "void"
        self.final = self.won and self.greens[self._seat] == 5
        self.goes_on = not (self.won or self.void)

    def _move(self, square: int, pips: int) -> None:
        lane, own = self._setup.lane, self.chips[self._seat]
        path = walk(len(lane) - 1, square, pips)
        colour = lane[path[-1]]
        own.remove(square)
        self.won = colour == "G"
        self.greens[self._seat] += self.won
        self.pot += colour == "R"
        if colour not in "GR":
            own[:] = sorted([*own, path[-1]])
        self.hops.append(
            Hop(square, path, colour, self._capture(path[-1]) if colour == "B" else [])
        )

    def _capture(self, landing: int) -> list[int]:
        victims = []
        for rival, chips in enumerate(self.chips):
            for square in standing(self._setup.lane, chips, "B") if rival != self._seat else ():
                if square == landing or self._setup.blue_capture != "same-square":
                    chips.remove(square)
                    self.reserves[self._seat] += 1
                    victims.append(rival)
        return victims

    def landed_on(self, colour: str) -> list[int]:
        """List the squares of this colour that chips came down on."""
        return [hop.path[-1] for hop in self.hops if hop.colour == colour]

    @property
    def in_play(self) -> list[int]:
        """The squares of everybody's chips that have left START."""
        return [square for chips in self.chips for square in chips if square > 0]


@lru_cache(maxsize=1)
def effect_of(step: Transition) -> Effect:
    """Work out the effect once for all the invariants that look at a transition."""
    return Effect(step.before, step.action)
