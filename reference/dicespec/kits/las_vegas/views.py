"""How Las Vegas is shown: as a picture, and as numbers for the adapters.

A special die, such as a kicker, is drawn by the mark of its kind. Its variant adds the words.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from dicespec.core.chance import FACES, Distribution
from dicespec.core.game import Action
from dicespec.core.house import replacing
from dicespec.core.wording import Named
from dicespec.engine import views
from dicespec.engine.views import Feature, flags, grid, roll_name, roll_names, vector
from dicespec.kits.las_vegas.oracle import actions_of, showing
from dicespec.kits.las_vegas.positions import is_foreign
from dicespec.kits.las_vegas.variants import Names, box, variants
from dicespec.las_vegas import WHITE, WHITE_DIE, Choice, Deal, Place, Roll, Setup
from dicespec.las_vegas.boulevard import Slot
from dicespec.las_vegas.dice import Colour, Kind, Throw
from dicespec.las_vegas.events import faces
from dicespec.las_vegas.state import Casino, Choosing, Over, Rolling, State, money

_TALLEST_PILE = 5


# The picture: the casinos across, and the colours down


def sketch(state: State, names: Sequence[str]) -> views.Sketch:
    """Put the casinos across, and the colours down."""
    ruleset = state.setup.ruleset
    colours = [*ruleset.contenders, *[WHITE] * (WHITE_DIE in ruleset.hand)]
    who = {c: str(c).capitalize() if isinstance(c, Named) else names[c] for c in colours}
    notes = [note for each in variants(state.setup.variants) if (note := each.note(state, who))]
    if not state.is_over and state.setup.players > 1:
        notes.append(f"{who[state.first_player]} holds the First Player card.")
    dice = state.roll.dice if state.roll else ()
    open_ended = replacing(state.setup.house_rules, "is_last_round")
    return views.Sketch(
        title=f"Las Vegas, round {state.round}" + f" of {state.setup.rounds}" * (not open_ended),
        aside=f"deck {len(state.deck)}, returned {len(state.returned)}",
        places=[_place(number, casino) for number, casino in enumerate(state.casinos, 1)],
        rows=[_row(state, colour, name) for colour, name in who.items()],
        notes=notes,
        status=_status(state, who),
        roll=[
            views.Face(face, _paint(kind.colour or state.turn), kind.mark) for face, kind in dice
        ],
    )


def briefly(money: int) -> str:
    """Write a sum or a bill, which may show no amount."""
    if money < 0:
        return "$?"
    return f"${money // 1000:,}k" if money and not money % 1000 else f"${money:,}"


def _place(number: int, casino: Casino) -> views.Place:
    bills = tuple(map(briefly, casino.bills))
    if len(bills) > _TALLEST_PILE:
        bills = tuple(f"{count}x{bill}" for bill, count in Counter(bills).items())
    return views.Place(str(number) if number in FACES else "Slot", bills)


def _row(state: State, colour: Colour, name: str) -> views.Row:
    pieces = [_stake(casino, colour) for casino in state.casinos]
    facts = {} if colour == WHITE else _facts(state, colour)
    row = views.Row(name, _paint(colour), pieces, facts, views.is_marked(state, colour))
    return row if isinstance(colour, Named) else row._replace(name=views.seat_label(colour, name))


def _stake(casino: Casino, colour: Colour) -> str:
    """Write what a colour counts on a casino, with a star if that is more than its dice."""
    count, dice = casino.count(colour), sum(bet.colour == colour for bet in casino.bets)
    return str(count or "") + "*" * (count > dice)


def _facts(state: State, colour: Colour) -> dict[str, str]:
    """Say what a contender has off the casinos."""
    hand = state.hands[colour] if colour < state.setup.players else ()
    kinds = Counter(kind for kind in hand if kind.colour in {None, WHITE})
    facts = {
        "Hand": "+".join(f"{count}{kind.mark}" for kind, count in kinds.items()) or "0",
        "Won": briefly(money(state, colour)),
        "Bills": str(len(state.won[colour])),
    }
    for variant in variants(state.setup.variants):
        facts |= variant.facts(state, colour)
    return facts


def _status(state: State, who: Names) -> str:
    for variant in variants(state.setup.variants):
        if status := variant.status(state, who):
            return status
    match state.phase:
        case Over(leaders):
            return views.who_won([who[colour] for colour in leaders])
        case Rolling():
            return f"{who[state.turn]} rolls next."
        case Choosing():
            return f"{who[state.turn]} has rolled"
    return f"{state.phase.awaits[0].upper()}{state.phase.awaits[1:]}."


def _paint(colour: Colour) -> str:
    return views.WHITE_PAINT if colour == WHITE else views.PAINTS[colour]


def effect(state: State, choice: Action, names: Sequence[str]) -> str:
    """Show the dice that a choice would put down, unless a variant has more to say."""
    for variant in variants(state.setup.variants):
        if words := variant.effect(choice, names):
            return words
    return faces(tuple(showing(state, choice.number))) if isinstance(choice, Place | Slot) else ""


# The table as numbers


def choice_names(setup: Setup) -> list[str]:
    """List every choice that the set-up could offer."""
    choices = actions_of(setup, Choice)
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
    if setup.house_rules:
        yield "first_player", flags([state.first_player], seats)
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


VIEWS = views.Views(
    sketch=sketch,
    effect=effect,
    features=features,
    choice_names=choice_names,
    chance_names=chance_names,
    name=name_in_list,
    factors=factors,
    joined=put_together,
    shortcuts=lambda: {number: Place(number) for number in FACES},
)
