"""Ricochet boards and actions to test with."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from attrs import evolve

from dicespec.core.chance import FACES
from dicespec.core.game import Action
from dicespec.engine.parts import positions
from dicespec.engine.parts.positions import Edge
from dicespec.kits.ricochet import edges
from dicespec.kits.ricochet.oracle.moves import Steps, action_of, landing, standing, steps
from dicespec.ricochet import Pass, Roll, Section, State, TakePot
from dicespec.ricochet.state import Choosing, Rolling

_ONE_OF_EACH = (Roll(1, 2), Pass(), TakePot(), action_of(((0, 3),)), action_of(((0, 1), (0, 2))))


class Positions(positions.Positions):
    def edge_positions(self) -> Mapping[str, Edge]:
        kinds = (edges.mid_match, edges.roll_off, edges.capture, edges.match_point)
        rare = (edges.void_match, edges.everyone_broke, edges.last_green)
        return {edge.__name__: edge for edge in (*kinds, *rare)}

    def near_misses(self, state: State) -> Sequence[Action]:
        if not isinstance(state.phase, Choosing):
            return _ONE_OF_EACH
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
        return [*map(action_of, near), *_ONE_OF_EACH]

    def impossible(self, state: State) -> Iterator[tuple[str, State, str]]:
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

    def hasten(self, state: State, action: Action, rng: Random) -> Action:
        """Race the leading chip to GREEN."""
        lane, section = state.setup.lane, state.sections[state.turn]
        if state.expects == "choice":
            moves = [choice for choice in self.game.legal_actions(state) if steps(choice)]
            return max(moves, key=lambda move: _progress(lane, *steps(move)[0]), default=action)
        chips = standing(lane, section.chips, "P") or standing(lane, section.chips, "SWB")
        leading = section.greens == max(other.greens for other in state.sections)
        if not (isinstance(state.phase, Rolling) and chips and leading):
            return action
        total = len(lane) - 1 - max(chips)
        if not 2 <= total <= 12:
            total = rng.randint(8, 12)
        one = rng.choice([face for face in FACES if total - face in FACES])
        return Roll(one, total - one)

    def stage(self, state: State) -> int:
        return sum(section.greens for section in state.sections)


def _progress(lane: str, square: int, pips: int) -> int:
    end = landing(lane, square, pips)
    return 0 if lane[end] in "RO" else end
