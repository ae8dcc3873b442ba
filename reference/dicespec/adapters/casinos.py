"""Las Vegas as numbers."""

from collections.abc import Iterator
from functools import cache

from dicespec.adapters.counts import Part, counts, flags, row
from dicespec.core.chance import FACES
from dicespec.core.game import Action
from dicespec.formats import view
from dicespec.las_vegas import Place, Setup, State
from dicespec.las_vegas.boulevard import (
    KICKER,
    RIVAL_DICE,
    Kick,
    Reroll,
    Slot,
    TakeBack,
)
from dicespec.las_vegas.boulevard.action_cards import REROLL, TAKE_BACK, USED
from dicespec.las_vegas.boulevard.bonus_cards import BONUS, all_cards
from dicespec.las_vegas.boulevard.kickers import Kicking
from dicespec.las_vegas.box import ROUNDS
from dicespec.las_vegas.dice import Colour, Kind
from dicespec.las_vegas.state import Over, money


def choice_names(setup: Setup) -> list[str]:
    """List every choice that the set-up could offer."""
    choices: list[Action] = [*map(Place, FACES)]
    if "slot-machine" in setup.variants:
        choices += map(Slot, FACES)
    if "kickers" in setup.variants:
        choices += (Kick(colour, kind) for colour, kind in _dice(setup))
    if "action-cards" in setup.variants:
        choices += [Reroll(), *map(TakeBack, FACES)]
    return list(map(str, choices))


def name(action: Action) -> str:
    """Find a choice in that list."""
    return str(action)


def most_dice(setup: Setup) -> int:
    """Return how many dice of one colour there can be."""
    return max(setup.ruleset.white_dice, sum(kind.colour is None for kind in setup.ruleset.hand))


@cache
def denominations(setup: Setup) -> tuple[int, ...]:
    """List the different bills, ascending."""
    return tuple(sorted(set(setup.ruleset.deck)))


@cache
def _kinds(setup: Setup) -> tuple[Kind, ...]:
    rivals = RIVAL_DICE.values() if "solitaire" in setup.variants else ()
    return tuple(sorted({*setup.ruleset.hand, *rivals}))


@cache
def _dice(setup: Setup) -> tuple[tuple[Colour, Kind], ...]:
    """List the dice that can lie on a casino: each seat's own kinds, then the other colours."""
    kinds = [kind for kind in _kinds(setup) if kind != KICKER]
    own = [(seat, kind) for seat in range(setup.players) for kind in kinds if kind.colour is None]
    return (*own, *((kind.colour, kind) for kind in kinds if kind.colour is not None))


def parts(state: State) -> Iterator[tuple[str, Part]]:
    """Write the whole table."""
    setup, phase, ruleset = state.setup, state.phase, state.setup.ruleset
    seats, bills, kinds = range(setup.players), denominations(setup), _kinds(setup)
    deck, dice = len(ruleset.deck), most_dice(setup)
    casinos = dict(zip(ruleset.casinos, state.casinos, strict=True))

    yield "phase", flags([type(phase)], [*dict.fromkeys(kind for kind, _ in ruleset.rules), Over])
    yield "round", flags([state.round], range(1, ROUNDS + 1))
    rolled = state.roll.dice if state.roll else ()
    yield "roll", counts(((die.kind, die.face) for die in rolled), kinds, FACES, most=dice)
    held = ((seat, kind) for seat in seats for kind in state.hands[seat])
    yield "hands", counts(held, seats, kinds, most=dice)
    dealt = ((number, bill) for number, casino in casinos.items() for bill in casino.bills)
    yield "bills", counts(dealt, ruleset.casinos, bills, most=deck)
    for part, numbers in (("bets", FACES), ("slot_machine", ruleset.casinos[len(FACES) :])):
        if numbers:
            bets = ((die.face, (c, die.kind)) for n in numbers for c, die in casinos[n].bets)
            yield part, counts(bets, FACES, _dice(setup), most=dice)
    won = ((colour, bill) for colour in ruleset.contenders for bill in state.won[colour])
    yield "won", counts(won, ruleset.contenders, bills, most=deck)
    fortunes = [money(state, colour) for colour in ruleset.contenders]
    yield "money", row([fortune / (max(fortunes) or 1) for fortune in fortunes], 1)
    yield "deck", counts(zip(state.deck), bills, most=deck)
    yield "returned", counts(zip(state.returned), bills, most=deck)
    yield from _boulevard(state)


def _boulevard(state: State) -> Iterator[tuple[str, Part]]:
    setup, phase, seats = state.setup, state.phase, range(state.setup.players)
    if "kickers" in setup.variants:
        kicks = [phase] if isinstance(phase, Kicking) else []
        yield (
            "kickers",
            counts(
                ((k.casino,) for k in kicks for _ in range(k.kickers)),
                FACES,
                most=setup.ruleset.hand.count(KICKER),
            ),
        )
        targets = (((colour, die.kind),) for kick in kicks for colour, die in kick.targets)
        yield "targets", counts(targets, _dice(setup), most=most_dice(setup))
    if "bonus-cards" in setup.variants:
        table = view(state)
        yield (
            "bonus_cards",
            counts(enumerate(table["bonus_cards"]), seats, all_cards(setup), most=1),
        )
        yield "bonuses", row([paid // BONUS for paid in table["bonus"]], ROUNDS)
    if "action-cards" in setup.variants:
        cards = enumerate(view(state)["action_cards"])
        yield "action_cards", counts(cards, seats, (REROLL, TAKE_BACK, USED), most=1)
