"""What a Ricochet board is worth: to the greedy bot, to a play-out, and in a race to GREEN."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import islice
from math import inf
from typing import Any

from dicespec.core.chance import throws
from dicespec.core.game import remembered
from dicespec.core.wording import counted
from dicespec.engine.kit import Batch, Goal, Node, Payoffs, Values
from dicespec.ricochet import Choice, Move, Pass, Roll, Setup, Split, State, apply, legal_actions
from dicespec.ricochet.colours import movable
from dicespec.ricochet.events import MatchVoided, MatchWon
from dicespec.ricochet.match import holding
from dicespec.ricochet.setup import BLUE, GREEN, LANES, ORANGE, PURPLE, RED
from dicespec.ricochet.state import ROLLING, Choosing, Section, Squares, changed
from dicespec.ricochet.turn import landing, stop

_WAYS, _PIPS = 36, range(1, 13)
# What the greedy bot thinks a filled GREEN is worth, in chips.
_GREEN = 6
#: What the policy thinks these are worth: a captured chip, a GREEN, and winning the game.
CAPTURE, FILLING, DECISIVE = 1.7, 500, 1000
#: So many play-outs put any chance within 3 points. Fewer than the fewest would save little time.
_PLAY_OUTS, _FEWEST = 1_100, 400

_Offer = tuple[int, Sequence[Choice]]


@cache  # Made on demand, so that a broken Roll is reported and does not stop the import.
def _rolls() -> dict[Roll, int]:
    """Count the ways to throw each roll."""
    return {Roll(*faces): ways for faces, ways in throws(2).items()}


def _worth(state: State, choice: Choice) -> float:
    """Return the player's lead in chips, GREENs and progress straight after this choice."""
    if isinstance(choice, Pass):  # Two bots that liked to wait would wait for ever.
        return -inf
    after, _ = apply(state, choice)
    if after.is_over:
        return DECISIVE if state.turn in after.winners else -DECISIVE
    standings = [_standing(state.setup.lane, section) for section in after.sections]
    mine = standings.pop(state.turn)
    return mine - sum(standings) / len(standings)


def _standing(lane: str, section: Section) -> float:
    green = len(lane) - 1
    live = [square for square in section.chips if lane[square] != ORANGE]
    # A chip gains as it goes, and again once a single die could take it home.
    progress = sum(square / green + (green - square <= 6) for square in live)
    return section.reserve + len(live) + _GREEN * section.greens + progress


def policy(state: State, choices: Sequence[Choice]) -> Choice:
    """Fill a GREEN, unless that loses the game. Or else get the most merit and chips."""
    return max(choices, key=partial(promise, state))


def promise(state: State, choice: Choice) -> float:
    """Say how good a choice looks to the policy, in chips."""
    lane, players, own = state.setup.lane, state.setup.players, state.sections[state.turn]
    if not isinstance(choice, Move | Split):
        return -inf if isinstance(choice, Pass) else merit(lane, players, own.chips) + state.pot
    chips, colours = list(own.chips), ""
    for move in (choice.first, choice.second) if isinstance(choice, Split) else (choice,):
        square = landing(state, move.square, move.pips)
        chips.remove(move.square)
        chips += [square] * (lane[square] != RED)
        colours += lane[square]
    if GREEN in colours:
        if own.greens < LANES - 1:
            return FILLING + len(chips)
        return DECISIVE if state.turn in apply(state, choice)[0].winners else -DECISIVE
    rivals = (state.sections[: state.turn] + state.sections[state.turn + 1 :]) * (BLUE in colours)
    exposed = sum(lane[square] == BLUE for rival in rivals for square in rival.chips)
    return merit(lane, players, tuple(sorted(chips))) + CAPTURE * exposed


@remembered
def merit(lane: str, players: int, chips: Squares) -> float:
    """Value a seat's own chips. With more rivals, speed counts for more, and thrift for less.

    The weights were fitted to games against greedy bots on the default lane.
    """
    live, green = movable(lane, chips), len(lane) - 1
    bound = [square for square in live if lane[square] == PURPLE][-1:]
    away, may_split = {green - square for square in bound or live}, len(live) > 1 and not bound
    ways_to_fill = sum(
        ways
        for roll, ways in _rolls().items()
        if (roll.total in away and (roll.total != 7 or bound))
        or (may_split and (roll.low in away or roll.high in away))
    )
    speed = 4 * ways_to_fill / _WAYS + 0.6 * max(live, default=0) / green - 0.2 * len(bound)
    danger = 0.8 * sum(lane[square] == BLUE for square in live)
    return len(live) - 0.2 * (len(live) - live.count(0)) + (players - 1) * (speed - danger)


def _batch(state: State) -> Batch | None:
    setup = state.setup
    if setup != Setup(setup.players, first=setup.first, chips=setup.chips):
        return None
    from dicespec.kits.ricochet.playouts import play_out  # noqa: PLC0415 (it loads NumPy)

    return Batch(play_out, _PLAY_OUTS, _FEWEST)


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


def _offers(setup: Setup, chips: Squares, rolls: Iterable[Roll]) -> Iterator[_Offer]:
    """Yield the ways to throw each roll, and what these chips may do with it, the POT apart."""
    sections = (Section(chips, 0, 0),) * setup.players
    for roll in rolls:
        yield _rolls()[roll], legal_actions(State(setup, 0, Choosing(roll), sections, 0))


class _Race:
    """Best play for a seat alone. The reference says what is legal, once for each position.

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

    def solve(self, node: Node, _measured: bool) -> Payoffs:
        """Return the racing seat's chance, before its roll. The others have none."""
        seat, setup = node.state.turn, self._setup
        position = sum(8**square for square in movable(setup.lane, node.state.sections[seat].chips))
        chance = self._within(node.turns)(self._index(position))
        return [chance * (each == seat) for each in range(setup.players)]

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
        for ways, choices in _offers(self._setup, _chips(position), _rolls()):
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


_TO_RACE = Goal(
    meaning=_meaning,
    root=_root,
    step=_step,
    forecast=lambda _: 0,
    solver=lambda at: None if at.state.setup.variants else _race_for(at.state.setup).solve,
)

VALUES = Values(
    scores=lambda state: tuple(map(holding, state.sections)),
    most_score=lambda setup: setup.players * setup.chips,
    worths=lambda state, choices: [_worth(state, choice) for choice in choices],
    # The same board can always come round again, so a search would have no end.
    goals={"win": Goal(forecast=lambda _: inf, batch=_batch), "race": _TO_RACE},
    policy=policy,
    player="a simple racing player",
)
