"""The components that a set-up plays with, worked out from its choices alone."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import cycle, islice

from attrs import frozen

from dicespec.formats import Record
from dicespec.las_vegas import PLAIN, WHITE, WHITE_DIE, Casino, Setup, State
from dicespec.las_vegas.boulevard import KICKER, LARGE, RAINBOW
from dicespec.las_vegas.dice import Hand, Kind
from dicespec.las_vegas.state import Bills
from dicespec.verification.claims import Fault, Ruling

ROUNDS = 4
SLOT_MACHINE = 7
RIVALS = (1, 2, 3, 4, 5)


@frozen
class Box:
    """``hand`` is what each player starts a round with, and ``colours`` keep what they win."""

    casinos: int
    bills: Bills
    minimum: int
    hand: Hand
    spares: int
    colours: int
    bonus_cards: tuple[int, ...]


@lru_cache(maxsize=16)
def box(setup: Setup) -> Box:
    """Count out the components."""
    players, variants = setup.players, setup.variants
    bills = [bill for bill, count in setup.deck for _ in range(count)]
    bills += [100_000] * 5 * ("big-bills" in variants) + [RAINBOW] * 6 * (
        "rainbow-bills" in variants
    )
    special = [LARGE] * ("large-dice" in variants)
    special += [KICKER] * ("kickers" in variants) * (1 if players in {6, 7} else 2)
    white = [WHITE_DIE] * ("phantom" in variants) * (4 if players == 2 else 2)
    return Box(
        casinos=7 if "slot-machine" in variants else 6,
        bills=descending(bills),
        minimum=10_000 * (players + 1) if "scaled-minimum" in variants else 50_000,
        hand=tuple(sorted([PLAIN] * (8 - len(special)) + special + white)),
        spares=2 if white and players == 3 and setup.spare_white == "rolled-first" else 0,
        colours=6 if "solitaire" in variants else players,
        bonus_cards=tuple(10_000 * n for n in range(1, 11) if n < 10 or "big-bills" in variants),
    )


def descending(bills: Iterable[int]) -> Bills:
    """Order bills as a state keeps them."""
    return tuple(sorted(bills, reverse=True))


def worth(bills: Bills) -> int:
    """Value a pile for the minimum."""
    return sum([bill for bill in bills if bill != RAINBOW]) + 40_000 * bills.count(RAINBOW)


def first_short(setup: Setup, casinos: Iterable[Casino]) -> int | None:
    """Give the index of the first casino under the minimum."""
    minimum = box(setup).minimum
    return next((at for at, casino in enumerate(casinos) if worth(casino.bills) < minimum), None)


def first_player(state: State) -> int:
    """Pass the card once for each round gone by."""
    seats: Iterator[int] = cycle(range(state.setup.players))
    return next(islice(seats, state.setup.first + state.round - 1, None))


def colour_of(kind: Kind, seat: int) -> int:
    """Read a die's colour from its mark."""
    if kind.mark.startswith("r"):
        return int(kind.mark[1:])
    return WHITE if kind.mark == "w" else seat


def seating_faults(players: int, variants: Collection[str]) -> Iterator[Fault]:
    """Say what keeps so many from playing these variants together."""
    if "solitaire" in variants:
        if set(variants) - {"solitaire", "big-bills"}:
            yield ("boulevard.solitaire.combinations",)
        if players != 1:
            yield ("boulevard.solitaire.players",)
    elif "extra-dice" in variants:
        if players not in range(2, 9):
            yield ("boulevard.extra-dice.players",)
    elif players not in range(2, 6):
        yield ("vegas.setup.players",)
    if "phantom" in variants and players not in range(2, 5 + ("extra-dice" in variants)):
        too_many = "extra-dice" in variants and players > 5
        yield too_many and "boulevard.extra-dice.phantom-limit", "vegas.phantom.players"
    for variant, clause in _NOT_FOR_EIGHT.items():
        if variant in variants and players > 7:
            yield (clause,)


_NOT_FOR_EIGHT = {
    "large-dice": "boulevard.large-dice.players",
    "kickers": "boulevard.kickers.players",
}


def judge_setup(choices: Record) -> Ruling:
    """Rule on the set-up that a record names."""
    players, variants = choices.players, choices.variants
    faults = list(seating_faults(players, variants))
    cards = sum(choices.rulings.get("action-deck", {"any": 10}).values())
    if "action-cards" in variants and cards < players:
        faults.append(("boulevard.action-cards.cards",))
    if choices.first is not None and choices.first not in range(players):
        faults.append(("vegas.setup.first-player",))
    if "solitaire" in variants:
        return Ruling(faults, ["boulevard.solitaire.players"])
    return Ruling(
        faults, ["boulevard.extra-dice.players" if players > 5 else "vegas.setup.players"]
    )
