"""What a Ricochet board is worth: the chance that one seat, playing alone, soon fills a GREEN.

In that race only the seat's movable chips matter. The reference says which actions are legal and
where each chip lands. Time is saved by asking it once for each position, and by making no events.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import islice
from math import inf, prod
from typing import Any

from dicespec.core.chance import throws
from dicespec.core.game import remembered
from dicespec.core.wording import counted
from dicespec.engine.kit import Goal, Node, Payoffs, Values, best_of
from dicespec.ricochet import Choice, Move, Pass, Roll, Setup, Split, State, apply, legal_actions
from dicespec.ricochet.colours import capture, movable
from dicespec.ricochet.events import MatchVoided, MatchWon
from dicespec.ricochet.match import holding
from dicespec.ricochet.setup import BLUE, GREEN, ORANGE, RED
from dicespec.ricochet.state import ROLLING, Choosing, Section, Sections, Squares, changed
from dicespec.ricochet.turn import filled_green, stop

_WAYS = 36
_PIPS = range(1, 13)
# What a filled GREEN is thought to be worth, in chips.
_GREEN = 6
# What it is thought to be worth, in chips, to be sure of the race.
_RACE = 40
# The chance given to a seat that cannot reach GREEN in time.
_OUTSIDE = 0.05
_DECISIVE = 10_000

_Offer = tuple[int, Sequence[Choice]]


def _worth(state: State, choice: Choice) -> float:
    """Return the player's lead in chips, GREENs and progress straight after this choice."""
    if isinstance(choice, Pass):  # Two bots that liked to wait would wait for ever.
        return -inf
    after, _ = apply(state, choice)
    if after.is_over:
        return 1000 if state.turn in after.winners else -1000
    standings = [_standing(state.setup.lane, section) for section in after.sections]
    mine = standings.pop(state.turn)
    return mine - sum(standings) / len(standings)


def _standing(lane: str, section: Section) -> float:
    green = len(lane) - 1
    live = [square for square in section.chips if lane[square] != ORANGE]
    # A chip gains as it goes, and again once a single die could take it home.
    progress = sum(square / green + (green - square <= 6) for square in live)
    return section.reserve + len(live) + _GREEN * section.greens + progress


def _meaning(root: Node) -> str:
    within = f"within {counted(root.turns, 'turn')}"
    return f"chance of filling a GREEN {within}, with rivals standing still and the POT left alone"


def _root(state: State, turns: int) -> Node:
    """Skip the roll-off. The POT is out of play, except for a roll that is already made."""
    return Node(state if state.roll else changed(state, phase=ROLLING, pot=0), turns)


def _step(node: Node, action: Any) -> Node | Payoffs:
    before = node.state
    after, events = apply(before, action)
    if after.expects == "choice":
        return Node(after, node.turns)
    happened = set(map(type, events))
    if node.turns > 1 and not happened & {MatchWon, MatchVoided}:
        return Node(changed(after, turn=before.turn, pot=0), node.turns - 1)
    seats = range(before.setup.players)
    return [float(MatchWon in happened and seat == before.turn) for seat in seats]


@cache
def _rolls() -> dict[Roll, int]:
    """Count the ways to throw each roll."""
    return {Roll(*faces): ways for faces, ways in throws(2).items()}


def _offers(setup: Setup, chips: Squares, rolls: Iterable[Roll] | None = None) -> Iterator[_Offer]:
    """Yield the ways to throw each roll, and what these chips may do with it, the POT apart."""
    sections = (Section(chips, 0, 0),) * setup.players
    for roll in _rolls() if rolls is None else rolls:
        yield _rolls()[roll], legal_actions(State(setup, 0, Choosing(roll), sections, 0))


class _Race:
    """Best play in the race. Each position that it meets is kept, so the lane bounds its memory.

    A position is a number with an octal digit for each square, which counts the chips on it.
    """

    def __init__(self, setup: Setup) -> None:
        self._setup, lane = setup, setup.lane
        self._green = lane.index(GREEN)
        # A chip in RED has left the lane, and one in ORANGE might as well have.
        digit = [0 if colour in {RED, ORANGE} else 8**at for at, colour in enumerate(lane)]
        self._filled = digit[self._green]
        #: What a move adds to a position, by its square and its pips.
        self._change = [
            {pips: digit[stop(lane, at, pips)] - digit[at] for pips in _PIPS}
            for at in range(self._green)
        ]
        self._positions: list[int] = []
        self._index = cache(self._new_index)
        self._misses = cache(self._new_misses)
        self._within = cache(lambda turns: cache(partial(self._new_chance, turns)))

    def chance(self, chips: Squares, turns: int) -> float:
        """Return the chance that these chips fill a GREEN within so many turns."""
        position = sum(8**square for square in movable(self._setup.lane, chips))
        return self._within(turns)(self._index(position))

    def solve(self, node: Node, _measured: bool) -> Payoffs:
        """Return the racing seat's chance, before its roll. The others have none."""
        seat = node.state.turn
        chance = self.chance(node.state.sections[seat].chips, node.turns)
        return [chance * (each == seat) for each in range(self._setup.players)]

    def _new_index(self, position: int) -> int:
        self._positions.append(position)
        return len(self._positions) - 1

    def _new_chance(self, turns: int, index: int) -> float:
        if turns == 1:
            return self._ways_to_fill(self._positions[index]) / _WAYS
        ways, lengths, following = self._misses(index)
        later = map(self._within(turns - 1), following)
        hope = sum(way * max(islice(later, n)) for way, n in zip(ways, lengths, strict=True))
        return (_WAYS - sum(ways) + hope) / _WAYS

    def _ways_to_fill(self, position: int) -> int:
        chips, short = _chips(position), self._filled - position
        away = {self._green - square for square in chips}
        near = [roll for roll in _rolls() if away & {roll.low, roll.high, roll.total}]
        offers = _offers(self._setup, chips, near)
        return sum(ways for ways, each in offers if any(self._added(c) >= short for c in each))

    def _new_misses(self, index: int) -> tuple[bytes, bytes, Sequence[int]]:
        """List the rolls that cannot fill a GREEN, packed, for a long lane has 300,000 positions.

        Give the ways to throw each, how many positions it can lead to, and all those indexes.
        """
        missing, lengths, following = bytearray(), bytearray(), array("I")
        position = self._positions[index]
        for ways, choices in _offers(self._setup, _chips(position)):
            ends = {position + added for added in set(map(self._added, choices))}
            if max(ends) < self._filled:
                missing.append(ways)
                lengths.append(len(ends))
                following.extend(map(self._index, ends))
        return bytes(missing), bytes(lengths), following

    def _added(self, choice: Choice) -> int:
        change = self._change
        if isinstance(choice, Split):
            first, second = choice.first, choice.second
            return change[first.square][first.pips] + change[second.square][second.pips]
        return change[choice.square][choice.pips] if isinstance(choice, Move) else 0


def _chips(position: int) -> Squares:
    digits = enumerate(reversed(f"{position:o}"))
    return tuple(square for square, count in digits if count != "0" for _ in range(int(count)))


#: The last set-up's race is kept, so that one move's work serves the next.
_race_for = lru_cache(maxsize=1)(_Race)


def _merit(root: Node, choice: Choice) -> float:
    """Return the player's lead in the race and in chips, less what rivals may capture in BLUE."""
    state, turns = root.state, root.turns - 1
    seat, setup = state.turn, state.setup
    after, _ = apply(state, choice)
    if after.is_over and seat not in after.winners:
        return -_DECISIVE
    if after.is_over or filled_green(state, after):
        return _DECISIVE

    def lead(sections: Sections) -> float:
        chips = [each.reserve + len(movable(setup.lane, each.chips)) for each in sections]
        mine = chips.pop(seat)
        return _RACE * _first_home(setup, sections, seat, turns) + mine - sum(chips) / len(chips)

    expected = untouched = lead(after.sections)
    if any(setup.lane[square] == BLUE for square in after.sections[seat].chips):
        for rival in set(range(setup.players)) - {seat}:
            for square, ways in _landings(setup, after.sections[rival].chips).items():
                captured, _ = capture(changed(after, turn=rival), square, ())
                expected += ways / _WAYS * (lead(captured.sections) - untouched)
    return expected


def _first_home(setup: Setup, sections: Sections, seat: int, turns: int) -> float:
    """Guess the chance that a seat fills a GREEN before any rival, who all play before it."""
    race, first, so_far = _race_for(setup), 0.0, 0.0
    for turn in range(1, turns + 1):
        chances = [race.chance(section.chips, turn) for section in sections]
        mine = chances.pop(seat)
        unbeaten = prod(1 - chance for chance in chances)
        first, so_far = first + (mine - so_far) * unbeaten, mine
    # A race that is still open is shared out by how near each seat has come.
    share = (mine + _OUTSIDE) / (mine + sum(chances) + _OUTSIDE * len(sections))
    return first + (1 - mine) * unbeaten * share


@remembered
def _landings(setup: Setup, chips: Squares) -> Counter[int]:
    """Count the ways to throw a roll that can land in BLUE, by the first square that it can."""
    found = Counter[int]()
    for ways, choices in _offers(setup, chips):
        moves = [choice for choice in choices if isinstance(choice, Move)]
        moves += [choice.first for choice in choices if isinstance(choice, Split)]
        squares = {stop(setup.lane, move.square, move.pips) for move in moves}
        if blue := [square for square in squares if setup.lane[square] == BLUE]:
            found[min(blue)] += ways
    return found


def _worths(state: State, choices: Sequence[Choice]) -> list[float]:
    return [_worth(state, choice) for choice in choices]


_TO_RACE = Goal(
    meaning=_meaning,
    root=_root,
    step=_step,
    forecast=lambda _: 0,
    solver=lambda root: _race_for(root.state.setup).solve,
)

VALUES = Values(
    scores=lambda state: tuple(map(holding, state.sections)),
    most_score=lambda setup: setup.players * setup.chips,
    worths=_worths,
    goals={"win": Goal(forecast=lambda _: inf), "race": _TO_RACE},
    policy=lambda state, choices, rng: best_of(choices, _worths(state, choices), rng),
    player="the greedy bot",
    batch=lambda _: None,
    checkpoint=lambda _: None,
)
