"""The base game as numbers."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from dicespec import las_vegas
from dicespec.core.chance import FACES, Distribution
from dicespec.core.game import Action
from dicespec.engine.parts import observations
from dicespec.engine.parts.observations import Feature, counts, flags, roll_name, roll_names, row
from dicespec.kits.las_vegas.oracle import actions_of, box
from dicespec.kits.las_vegas.positions import Positions
from dicespec.las_vegas import Casino, Deal, Roll, Setup, State
from dicespec.las_vegas.dice import Colour, Kind, Throw
from dicespec.las_vegas.state import Over, money


class Observations(observations.Observations):
    def choice_names(self, setup: Setup) -> list[str]:
        choices, positions = actions_of(setup, las_vegas.Choice), Positions.at(setup)
        return [str(choice) for choice in choices if not positions.is_foreign(setup, choice)]

    def deals(self, setup: Setup) -> list[Action]:
        """List all that can be dealt."""
        return list(map(Deal, _denominations(setup)))

    def chance_names(self, setup: Setup) -> list[str]:
        rolls = (name for dice in range(1, most_dice(setup) + 1) for name in roll_names(dice))
        # Every variant's cards are numbered, in play or not, so that each has one number.
        return [*rolls, *map(str, Observations.of(self.game).deals(setup))]

    def name(self, action: Action) -> str:
        # The state knows which kind of die is being rolled, so the number need not.
        return roll_name(d.face for d in action.dice) if isinstance(action, Roll) else str(action)

    def factors(self, state: State) -> Sequence[Distribution[Action]]:
        chance = state.setup.ruleset.chances[type(state.phase)](state)
        return chance.factors if isinstance(chance, Throw) else [chance]

    def joined(self, outcomes: Sequence[Action]) -> Action:
        dice = [die for part in outcomes if isinstance(part, Roll) for die in part.dice]
        return Roll(dice) if dice else outcomes[0]

    def features(self, state: State) -> Iterator[tuple[str, Feature]]:
        setup, ruleset = state.setup, state.setup.ruleset
        seats, bills, kinds = range(setup.players), _denominations(setup), _kinds(setup)
        deck, dice = len(ruleset.deck), most_dice(setup)
        phases = [*dict.fromkeys(rule.phase for rule in ruleset.table), Over]
        yield "phase", flags([type(state.phase)], phases)
        yield "round", flags([state.round], range(1, setup.rounds + 1))
        rolled = state.roll.dice if state.roll else ()
        yield "roll", counts(((die.kind, die.face) for die in rolled), kinds, FACES, most=dice)
        held = ((seat, kind) for seat in seats for kind in state.hands[seat])
        yield "hands", counts(held, seats, kinds, most=dice)
        dealt = ((n, bill) for n, casino in enumerate(state.casinos, 1) for bill in casino.bills)
        yield "bills", counts(dealt, ruleset.casinos, bills, most=deck)
        yield from self.bets(state)
        won = ((colour, bill) for colour in ruleset.contenders for bill in state.won[colour])
        yield "won", counts(won, ruleset.contenders, bills, most=deck)
        fortunes = [money(state, colour) for colour in ruleset.contenders]
        yield "money", row([fortune / (max(fortunes) or 1) for fortune in fortunes], 1)
        yield "deck", counts(zip(state.deck), bills, most=deck)
        yield "returned", counts(zip(state.returned), bills, most=deck)

    def bets(self, state: State) -> Iterator[tuple[str, Feature]]:
        """Write the dice on the casinos."""
        yield "bets", placed(state.setup, state.casinos[: len(FACES)])


def placed(setup: Setup, casinos: Iterable[Casino]) -> Feature:
    """Count the dice on some casinos, by face, colour and kind."""
    bets = ((die.face, (colour, die.kind)) for casino in casinos for colour, die in casino.bets)
    return counts(bets, FACES, lasting_dice(setup), most=most_dice(setup))


def most_dice(setup: Setup) -> int:
    """Return how many dice of one colour there can be."""
    return max(setup.ruleset.white_dice, sum(kind.colour is None for kind in setup.ruleset.hand))


@cache
def _denominations(setup: Setup) -> tuple[int, ...]:
    return tuple(sorted(set(setup.ruleset.deck)))


@cache
def _kinds(setup: Setup) -> tuple[Kind, ...]:
    return tuple(sorted(box(setup).kinds))


@cache
def lasting_dice(setup: Setup) -> tuple[tuple[Colour, Kind], ...]:
    """List the dice that can lie on a casino: each seat's own kinds, then the other colours."""
    kinds = [kind for kind in _kinds(setup) if kind not in setup.ruleset.spendable]
    own = [(seat, kind) for seat in range(setup.players) for kind in kinds if kind.colour is None]
    return (*own, *((kind.colour, kind) for kind in kinds if kind.colour is not None))
