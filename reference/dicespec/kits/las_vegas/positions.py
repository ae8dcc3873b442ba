"""Tables and actions to test the base game with."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import cycle, groupby
from random import Random

from attrs import evolve

from dicespec.core.game import Action
from dicespec.engine.parts import positions
from dicespec.engine.parts.positions import Edge
from dicespec.kits.las_vegas import edges
from dicespec.kits.las_vegas.oracle import Oracle, actions_of, box, descending
from dicespec.las_vegas import PLAIN, WHITE_DIE, Casino, Deal, Die, Roll, Setup, State
from dicespec.las_vegas.dice import Bet
from dicespec.las_vegas.state import Rolling


class Positions(positions.Positions):
    sample = (40, 200)

    def edge_positions(self) -> Mapping[str, Edge]:
        kinds = (edges.mid_round, edges.multiway_tie, edges.empty_deck, edges.level_finish)
        return {edge.__name__: edge for edge in kinds}

    def near_misses(self, state: State) -> Sequence[Action]:
        awaited, near = Oracle.at(state.setup).awaited(state), list[Action]()
        if dice := [Die(2, kind) for kind in awaited.dice]:
            swapped = Die(2, PLAIN if dice[-1].kind != PLAIN else WHITE_DIE)
            rolls = (dice[1:], dice[:-1], [*dice, dice[0]], [*dice[:-1], swapped])
            near += map(Roll, filter(None, rolls))
        elif Deal in awaited.kinds:
            near += map(Deal, sorted({*box(state.setup).bills, 100_000} - set(state.deck))[-12:])
        elif awaited.heap:
            near += actions_of(state.setup, *awaited.kinds)
        return near + self._one_of_each

    @cached_property
    def _one_of_each(self) -> list[Action]:
        """The first action of each kind that any variant has, in play or not."""
        return [next(alike) for _, alike in groupby(Oracle.of(self.game).actions(1), type)]

    def is_foreign(self, setup: Setup, action: Action) -> bool:
        if isinstance(action, Roll):
            return not set(action.hand) <= box(setup).kinds
        if isinstance(action, Deal):
            return action.bill < 0 and action.bill not in box(setup).bills
        return type(action) not in map(type, actions_of(setup, Action))

    def impossible(self, state: State) -> Iterator[tuple[str, State, str]]:
        boxed = box(state.setup)
        extra = descending((*state.won[0], max(boxed.bills)))
        yield "a bill too many", evolve(state, won=(extra, *state.won[1:])), "vegas.setup.bills"
        if len(state.deck) > 1 and state.deck[0] not in boxed.spendable:
            yield "a bill too few", evolve(state, deck=state.deck[1:]), "vegas.setup.bills"
        if isinstance(state.phase, Rolling):
            first, *others = state.casinos
            bets = tuple(sorted((*first.bets, *[Bet(0, Die(1))] * (len(boxed.hand) + 1))))
            casinos = Casino(first.bills, bets), *others
            yield "too many dice on a casino", evolve(state, casinos=casinos), "vegas.setup.dice"
            yield "a round too many", evolve(state, round=boxed.rounds + 1), "vegas.end.four-rounds"

    def hasten(self, state: State, action: Action, rng: Random) -> Action:
        """Crowd the dice onto a few casinos, where they tie."""
        if not isinstance(action, Roll):
            return action
        faces = rng.choice([(1,), (1,), (1,), (2,), (3,), (1, 2), (1, 2)])
        return Roll([Die(rng.choice(faces), die.kind) for die in action.dice])

    def stage(self, state: State) -> int:
        return state.round

    def refit(self, wanted: Action, possible: Action) -> Action:
        if not (isinstance(wanted, Roll) and isinstance(possible, Roll)):
            return possible
        faces = cycle(die.face for die in wanted.dice)
        return Roll([Die(next(faces), die.kind) for die in possible.dice])
