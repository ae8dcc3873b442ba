"""Ricochet boards that random play seldom reaches, and actions that are nearly legal."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from random import Random

from attrs import evolve

from dicespec import ricochet
from dicespec.core.chance import FACES
from dicespec.core.game import Action
from dicespec.engine.kit import Positions
from dicespec.engine.oracle import Proposal
from dicespec.kits.ricochet.oracle import Steps, action_of, landing, standing, steps
from dicespec.ricochet import Pass, Roll, Section, Setup, State, TakePot
from dicespec.ricochet.state import Choosing, Rolling, RollingOff


class _Board:
    """A board whose chips are placed first; those left over fill the reserves and the POT."""

    def __init__(self, setup: Setup, rng: Random, colours: str = "") -> None:
        self.setup, self.rng, self.seats = setup, rng, range(setup.players)
        self.turn = rng.choice(self.seats)
        self.greens = [rng.choice([0, 0, 1, 2, 3, 4]) for _ in self.seats]
        self.chips: list[list[int]] = [[] for _ in self.seats]
        self.reserves = [0 for _ in self.seats]
        self.roll: Roll | None = None
        self._scatter(colours)

    def _scatter(self, colours: str) -> None:
        """Put chips in some of the open lanes. A colour that is named twice is twice as likely."""
        lane, rng = self.setup.lane, self.rng
        for seat in rng.sample(self.seats, len(self.seats)):
            others = [square for chips in self.chips for square in chips]
            rivals = standing(lane, others, "B")
            free = [square for square in range(len(lane)) if square not in rivals]
            present = [colour for colour in colours if standing(lane, free, colour)]
            if rivals and self.setup.blue_capture == "any-square":
                present = [colour for colour in present if colour != "B"]
            count = rng.randint(0, 5 - self.greens[seat]) if present else 0
            self.chips[seat] = [
                rng.choice(standing(lane, free, rng.choice(present))) for _ in range(count)
            ]

    def aim(self, colours: str, *, split: bool = False) -> None:
        """Give the mover a chip and a roll that lands it on these colours, if the lane has any."""
        lane, own = self.setup.lane, self.chips[self.turn]
        shots = [
            (square, Roll(one, other))
            for square in standing(lane, range(len(lane)), "SW" if split else "SWP")
            for one, other in product(FACES, FACES)
            if lane[landing(lane, square, one if split else one + other)] in colours
            and (split or one + other != 7)
        ]
        if shots:
            square, self.roll = self.rng.choice(shots)
            own[:] = [square, *(chip for chip in own if lane[chip] != "P")]
            del own[5 - self.greens[self.turn] :]

    @property
    def loose(self) -> int:
        """The chips that have no place yet."""
        placed = sum(map(len, self.chips)) + sum(self.greens) + sum(self.reserves)
        return self.setup.chips * self.setup.players - placed

    def paid_out(self) -> State:
        """Fill the reserves, some of them barely, and leave a small POT or none."""
        pot = min(self.loose, self.rng.choice([0, 1, 1, 4]))
        *others, last = self.rng.sample(self.seats, len(self.seats))
        for seat in others:
            self.reserves[seat] += min(self.loose - pot, self.rng.choice([0, 1, 2, 5, 12]))
        self.reserves[last] += self.loose - pot
        return self.state()

    def state(self) -> State:
        """Return the board, with every loose chip in the POT."""
        chips = (tuple(sorted(squares)) for squares in self.chips)
        sections = tuple(map(Section, chips, self.greens, self.reserves))
        phase = Choosing(self.roll) if self.roll else Rolling()
        return State(self.setup, self.turn, phase, sections, self.loose)


def roll_off(setup: Setup, rng: Random) -> State:
    """Lay out the last roll of a roll-off that is likely to tie, if the set-up has one."""
    if setup.first is not None:
        return mid_match(setup, rng)
    seats = sorted(rng.sample(range(setup.players), rng.randint(2, setup.players)))
    phase = RollingOff(tuple(seats), tuple(rng.choices([3, 7, 7, 8], k=len(seats) - 1)))
    sections = (Section((0,) * 5, 0, setup.chips - 5),) * setup.players
    return State(setup, seats[-1], phase, sections, 0)


def mid_match(setup: Setup, rng: Random) -> State:
    """Lay out any stage of a match, often crowded onto one colour and often after doubles."""
    board = _Board(setup, rng, rng.choice(["SWWWBPO", "SWWB", "WPP", "SWBBB", "SWOO", "W"]))
    face = rng.choice(FACES)
    board.roll = rng.choice([None, Roll(face, face), Roll(face, 7 - face)])
    return board.paid_out()


def capture(setup: Setup, rng: Random) -> State:
    """Lay out a roll that can land a chip in BLUE, where others are likely to stand."""
    board = _Board(setup, rng, "SWBBB")
    board.aim("B", split=rng.random() < 0.5)
    return board.paid_out()


def match_point(setup: Setup, rng: Random) -> State:
    """Lay out a roll that can fill a GREEN, with its total or with one die."""
    board = _Board(setup, rng, "SSWWBPO")
    board.aim("G", split=rng.random() < 0.6)
    return board.paid_out()


def void_match(setup: Setup, rng: Random) -> State:
    """Lay out a roll that loses the last movable chip; on a lane with no hazard, it is gone."""
    board = _Board(setup, rng, "O")
    board.aim("RO")
    return board.paid_out()


def everyone_broke(setup: Setup, rng: Random) -> State:
    """Lay out a board on which every chip is on a GREEN or in the POT."""
    board = _Board(setup, rng)
    board.roll = rng.choice([None, Roll(3, 3)])
    return board.state()


def last_green(setup: Setup, rng: Random) -> State:
    """Lay out a roll that ends the game, with a rival level on chips or within two of it."""
    board = _Board(setup, rng, "SSSWO")
    board.greens[board.turn] = 4
    del board.chips[board.turn][1:]
    board.aim("G")
    rival = rng.choice([seat for seat in board.seats if seat != board.turn])
    on_start = [chips.count(0) for chips in board.chips]
    total = setup.chips * setup.players - sum(on_start) + on_start[board.turn] + on_start[rival]
    wanted = total // 2 + rng.choice([-1, 0, 0, 1]) - on_start[rival]
    board.reserves[rival] = max(0, min(wanted, board.loose))
    board.reserves[board.turn] = max(0, board.loose - rng.randint(0, 3))
    return board.state()


@cache  # Made on demand, so that broken actions are reported and do not stop the import.
def _one_of_each() -> tuple[Action, ...]:
    return (Roll(1, 2), Pass(), TakePot(), action_of(((0, 3),)), action_of(((0, 1), (0, 2))))


def near_misses(state: State) -> Sequence[Action]:
    """List actions that a careless program might allow here. Some may be legal."""
    if not isinstance(state.phase, Choosing):
        return _one_of_each()
    lane, low, high = state.setup.lane, state.phase.roll.low, state.phase.roll.high
    own = sorted(set(state.sections[state.turn].chips))
    others = [square for section in state.sections for square in section.chips] + [*FACES]
    stranger = next(square for square in others if square not in own)
    near: list[Steps] = [((square, low + high),) for square in (*own, stranger)]
    for square in own:
        near.append(((square, high),))
        near += [((square, low), (other, high)) for other in (*own, stranger)]
        near.append(((square, high), (landing(lane, square, high), low)))
        near += [((square, high), (own[0], pips)) for pips in (high, low + 1)]
    return [*map(action_of, near), *_one_of_each()]


def impossible(state: State) -> Iterator[tuple[str, State, str]]:
    """Spoil a board in several ways. Yield what was done, the board, and the clause broken."""
    lane, (first, *others) = state.setup.lane, state.sections
    yield "a chip too many", evolve(state, pot=state.pot + 1), "ricochet.setup.chips"
    if not first.reserve:
        return

    def from_reserve(*squares: int) -> State:
        chips = tuple(sorted((*first.chips, *squares)))
        section = Section(chips, first.greens, first.reserve - 1)
        return evolve(state, sections=(section, *others))

    yield "a chip too few", from_reserve(), "ricochet.setup.chips"
    if not isinstance(state.phase, Rolling):
        return
    if len(first.chips) + first.greens == 5:
        yield "a sixth chip out", from_reserve(0), "ricochet.setup.lanes"
        return
    yield "a chip past its lane", from_reserve(len(lane) - 1), "ricochet.move.exact"
    if "R" in lane:
        yield "a chip in RED", from_reserve(lane.index("R")), "ricochet.red.pot"


def hasten(state: State, action: Action, rng: Random) -> Action:
    """Race the leading chip to GREEN."""
    lane, section = state.setup.lane, state.sections[state.turn]
    if state.expects == "choice":
        moves = [choice for choice in ricochet.legal_actions(state) if steps(choice)]
        return max(moves, key=lambda move: _progress(lane, *steps(move)[0]), default=action)
    chips = standing(lane, section.chips, "P") or standing(lane, section.chips, "SWB")
    racing = [each.greens for each in state.sections if standing(lane, each.chips, "SWBP")]
    if not (isinstance(state.phase, Rolling) and chips and section.greens == max(racing)):
        return action
    total = len(lane) - 1 - max(chips)
    if not 2 <= total <= 12:
        safe = [pips for pips in range(2, 13) if _progress(lane, max(chips), pips)]
        total = rng.choice(safe[-5:] or [12])
    one = rng.choice([face for face in FACES if total - face in FACES])
    return Roll(one, total - one)


def _progress(lane: str, square: int, pips: int) -> int:
    end = landing(lane, square, pips)
    return 0 if lane[end] in "RO" else end


def reaches(proposal: Proposal) -> dict[str, bool]:
    """A colour's clauses come into play only if the lane has it."""
    lane = proposal.rulings.get("lane", "RWBPO")
    colours = "red", "white", "blue", "purple", "orange"
    return {f"ricochet.{colour}": colour[0].upper() in lane for colour in colours}


POSITIONS = Positions(
    edges=(mid_match, roll_off, capture, match_point, void_match, everyone_broke, last_green),
    sample=(16, 100),
    near_misses=near_misses,
    impossible=impossible,
    hasten=hasten,
    stage=lambda state: sum(section.greens for section in state.sections),
    reaches=reaches,
)
