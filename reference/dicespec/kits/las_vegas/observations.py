"""Las Vegas as numbers, for the adapters."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from dicespec import las_vegas
from dicespec.core.chance import FACES, Distribution
from dicespec.core.game import Action
from dicespec.engine import views
from dicespec.engine.views import Feature, flags, grid, roll_name, roll_names, vector
from dicespec.kits.las_vegas.oracle import actions_of
from dicespec.kits.las_vegas.positions import is_foreign
from dicespec.kits.las_vegas.variants import box, variants
from dicespec.las_vegas import Deal, Roll, Setup
from dicespec.las_vegas.dice import Colour, Kind, Throw
from dicespec.las_vegas.state import Casino, Over, State, money


def choice_names(setup: Setup) -> list[str]:
    """List every choice that the set-up could offer."""
    choices = actions_of(setup, las_vegas.Choice)
    return [str(choice) for choice in choices if not is_foreign(setup, choice)]


def chance_names(setup: Setup) -> list[str]:
    """List the rolls, the bills and every variant's cards, so that each has one number."""
    rolls = (name for dice in range(1, most_dice(setup) + 1) for name in roll_names(dice))
    cards = (card for variant in variants() for card in variant.cards(setup))
    return [*rolls, *map(str, [*map(Deal, sorted(set(setup.ruleset.deck))), *cards])]


def name_in_list(action: Action) -> str:
    """The state knows which kind of die is being rolled, so the number need not."""
    return roll_name(d.face for d in action.dice) if isinstance(action, Roll) else str(action)


def factors(state: State) -> Sequence[Distribution[Action]]:
    """Split a roll into one for each kind of die."""
    chance = state.setup.ruleset.chances[type(state.phase)](state)
    return chance.factors if isinstance(chance, Throw) else [chance]


def put_together(outcomes: Sequence[Action]) -> Action:
    """Make one roll of those."""
    dice = [die for part in outcomes if isinstance(part, Roll) for die in part.dice]
    return Roll(dice) if dice else outcomes[0]


def features(state: State) -> Iterator[tuple[str, Feature]]:
    """Write the whole table."""
    setup, ruleset = state.setup, state.setup.ruleset
    seats, bills, kinds = range(setup.players), sorted(set(ruleset.deck)), sorted(box(setup).kinds)
    deck, dice = len(ruleset.deck), most_dice(setup)
    phases = [*dict.fromkeys(rule.phase for rule in ruleset.table), Over]
    yield "phase", flags([type(state.phase)], phases)
    yield "round", flags([state.round], range(1, setup.rounds + 1))
    rolled = state.roll.dice if state.roll else ()
    yield "roll", grid(((die.kind, die.face) for die in rolled), kinds, FACES, most=dice)
    held = ((seat, kind) for seat in seats for kind in state.hands[seat])
    yield "hands", grid(held, seats, kinds, most=dice)
    dealt = ((n, bill) for n, casino in enumerate(state.casinos, 1) for bill in casino.bills)
    yield "bills", grid(dealt, ruleset.casinos, bills, most=deck)
    yield "bets", _bets(setup, state.casinos[: len(FACES)])
    if machine := state.casinos[len(FACES) :]:
        yield "slot_machine", _bets(setup, machine)
    won = ((colour, bill) for colour in ruleset.contenders for bill in state.won[colour])
    yield "won", grid(won, ruleset.contenders, bills, most=deck)
    fortunes = [money(state, colour) for colour in ruleset.contenders]
    yield "money", vector([fortune / (max(fortunes) or 1) for fortune in fortunes], 1)
    yield "deck", grid(zip(state.deck), bills, most=deck)
    yield "returned", grid(zip(state.returned), bills, most=deck)
    for variant in variants(setup.variants):
        yield from variant.features(state).items()


def _bets(setup: Setup, casinos: Iterable[Casino]) -> Feature:
    """Count the dice on some casinos, by face, colour and kind."""
    bets = ((die.face, (colour, die.kind)) for casino in casinos for colour, die in casino.bets)
    return grid(bets, FACES, lasting_dice(setup), most=most_dice(setup))


def most_dice(setup: Setup) -> int:
    """Return how many dice of one colour there can be."""
    return max(setup.ruleset.white_dice, sum(kind.colour is None for kind in setup.ruleset.hand))


@cache
def lasting_dice(setup: Setup) -> tuple[tuple[Colour, Kind], ...]:
    """List the dice that can lie on a casino: each seat's own kinds, then the other colours."""
    kinds = [kind for kind in sorted(box(setup).kinds) if kind not in setup.ruleset.spendable]
    own = [(seat, kind) for seat in range(setup.players) for kind in kinds if kind.colour is None]
    return (*own, *((kind.colour, kind) for kind in kinds if kind.colour is not None))


OBSERVATIONS = views.Observations(
    choice_names, chance_names, features, name_in_list, factors, put_together
)
