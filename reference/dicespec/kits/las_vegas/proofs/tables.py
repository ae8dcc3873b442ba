"""Lay out the tables that the proofs play on. Every one holds all the pieces of its box."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import product
from random import Random
from typing import Any

from attrs import evolve

from dicespec import las_vegas
from dicespec.core.chance import FACES
from dicespec.core.game import replaced, without
from dicespec.kits.las_vegas import positions
from dicespec.kits.las_vegas.variants import box, descending
from dicespec.las_vegas import Casino, Die, Place, Roll, Setup, State
from dicespec.las_vegas.dice import Bet, Hand, Kind
from dicespec.las_vegas.state import Bills, Choosing, Dealing, Extra, Rolling, changed

#: Every order is played for up to so many colours.
IN_FULL = 5

Bets = Mapping[int, Sequence[Bet]]
"""The dice on some casinos, by their numbers."""

Piles = tuple[tuple[int, Bills], ...]
"""The bills on some casinos, with their numbers."""


@lru_cache(maxsize=64)
def _pieces(setup: Setup) -> tuple[dict[int, list[Kind]], tuple[Extra, ...]]:
    rng = Random(0)
    return positions.final_dice(setup), positions.extras(positions.dealt(setup, rng, 1), rng)


def dice_of(setup: Setup) -> dict[int, list[Kind]]:
    """List the dice of each colour that are on the casinos when a round ends."""
    return _pieces(setup)[0]


def bets_on(number: int, dice: Iterable[tuple[int, Sequence[Kind]]]) -> list[Bet]:
    """Turn each colour's dice to a number."""
    return [bet for colour, kinds in dice for bet in _bets(number, colour, *kinds)]


@cache
def _bets(number: int, colour: int, *kinds: Kind) -> list[Bet]:
    return [Bet(colour, Die(number, kind)) for kind in kinds]


def is_short(setup: Setup, pile: Sequence[int]) -> bool:
    """Whether a pile needs another bill."""
    return box(setup).worth(pile) < box(setup).minimum


@lru_cache(maxsize=1024)
def dealt(setup: Setup, given: Piles = ()) -> tuple[tuple[Bills, ...], Bills]:
    """Return the piles and the deck, when the casinos with no given pile take the largest bills."""
    boxed, taken = box(setup), Counter(bill for _, pile in given for bill in pile)
    deck = list(descending((Counter(boxed.bills) - taken).elements()))
    piles = [list(dict(given).get(number, ())) for number in range(1, boxed.casinos + 1)]
    for pile in (pile for number, pile in enumerate(piles, 1) if number not in dict(given)):
        while deck and deck[0] not in boxed.spendable and is_short(setup, pile):
            pile.append(deck.pop(0))
    return tuple(map(descending, piles)), tuple(deck)


def table(  # noqa: PLR0913
    setup: Setup,
    turn: int,
    hands: Sequence[Hand],
    bets: Bets | None = None,
    *,
    rest: int = 1,
    piles: Piles = (),
    **fields: Any,
) -> State:
    """Lay out a turn with these hands and bets. All the other dice are on the casino ``rest``."""
    (dice, extras), (bills, deck) = _pieces(setup), dealt(setup, piles)
    left = {colour: list(kinds) for colour, kinds in dice.items()}
    placed = dict(bets or {})
    used = [(colour, die.kind) for there in placed.values() for colour, die in there]
    used += [(s if k.colour is None else k.colour, k) for s, hand in enumerate(hands) for k in hand]
    for colour, kind in used:
        if kind in left[colour]:  # A die that is used up when it is placed is not among them.
            left[colour].remove(kind)
    placed[rest] = [*placed.get(rest, ()), *bets_on(rest, left.items())]
    usual: dict[str, Any] = {"round": 1, "phase": Rolling(), "deck": deck, "returned": ()}
    usual |= {"won": ((),) * box(setup).colours, "extras": extras}
    placings = (tuple(sorted(placed.get(number, ()))) for number in range(1, len(bills) + 1))
    casinos = tuple(map(Casino, bills, placings))
    return State(setup=setup, turn=turn, hands=tuple(hands), casinos=casinos, **(usual | fields))


def last_die(setup: Setup, seat: int, bets: Bets, **layout: Any) -> tuple[State, Place]:
    """Lay out the placing that ends a round with these bets, by this seat if it can be."""
    done = table(setup, seat, [()] * setup.players, bets, **layout)
    movers, numbered = (*range(seat, setup.players), *range(seat)), done.casinos[: len(FACES)]
    own = (bet for mover in movers for each in numbered for bet in each.bets if bet.colour == mover)
    if bet := next(own, None):
        (seat, die), casino = bet, done.casinos[bet.die.face - 1]
        casino = Casino(casino.bills, without(casino.bets, bet))
    else:  # The last die can only be one that is used up when it is placed.
        number, casino = next(each for each in enumerate(numbered, 1) if not each[1].bets)
        die = Die(number, box(setup).hand[0])
    hands, phase = replaced(done.hands, seat, (die.kind,)), Choosing(Roll([die]))
    casinos = replaced(done.casinos, die.face - 1, casino)
    return changed(done, turn=seat, phase=phase, hands=hands, casinos=casinos), Place(die.face)


def rolled(
    setup: Setup, seat: int, dice: Sequence[Die], bets: Bets, others: Collection[int] = ()
) -> State:
    """Lay out a choice among these dice. Each of the ``others`` holds a die, and no other seat."""
    roll, one = Roll(dice), box(setup).hand[:1]
    hands = [roll.hand if each == seat else one * (each in others) for each in range(setup.players)]
    return table(setup, seat, hands, bets, rest=dice[0].face % 6 + 1, phase=Choosing(roll))


def before_the_deal(setup: Setup, round_: int, **fields: Any) -> State:
    """Lay out the start of a round. The opening table is checked on its own."""
    seat = (setup.first + (round_ - 1) * (setup.first_player == "rotates")) % setup.players
    return evolve(las_vegas.start(setup), round=round_, turn=seat, phase=Dealing(), **fields)


def heaps(setup: Setup, bills: Bills, undealt: int, returned: int) -> dict[str, Any]:
    """Keep so many bills in the deck and under it, large and small. Seat 0 has won the rest."""
    usable = [bill for bill in bills if bill not in box(setup).spendable]
    mixed = [usable.pop(-(at % 2)) for at in range(len(usable))]
    deck, under = mixed[:undealt], mixed[undealt:][: returned if undealt else 0]
    won = (descending(mixed[len(deck) + len(under) :]), *[()] * (box(setup).colours - 1))
    return {"deck": descending(deck), "returned": descending(under), "won": won}


def with_deck(setup: Setup, bills: Iterable[int]) -> Setup:
    """Play with bills that are made for a proof."""
    return evolve(setup, deck=tuple(Counter(bills).items()))


def parts_of(dice: Iterable[Kind]) -> list[Hand]:
    """List every different part of some dice. The last but n is what the nth leaves over."""
    counts = Counter(sorted(dice))
    return [
        tuple(kind for kind, count in zip(counts, taken, strict=True) for _ in range(count))
        for taken in product(*(range(count + 1) for count in counts.values()))
    ]


@cache
def rankings(count: int) -> list[tuple[int, ...]]:
    """List every order of so many colours; or past ``IN_FULL``, each rising one turned round."""
    if count <= IN_FULL:
        ranks = product(range(1, count + 1), repeat=count)
        return [each for each in ranks if len(set(each)) == max(each)]
    turned = (each[at:] + each[:at] for each in rising(count) for at in range(count))
    return list(dict.fromkeys(way for each in turned for way in (each, each[::-1])))


def rising(count: int) -> list[tuple[int, ...]]:
    """List the orders in which each colour is level with the one before it, or just above."""
    steps = product((0, 1), repeat=count - 1)
    return [tuple(1 + sum(each[:at]) for at in range(count)) for each in steps]
