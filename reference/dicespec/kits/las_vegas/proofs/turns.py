"""Every roll and placing, and every pattern of empty hands."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from math import comb, prod
from random import Random

from dicespec.core.chance import FACES
from dicespec.core.game import replaced
from dicespec.engine.parts.proofs import Case, Check, Checker, claim, every_action, scoped
from dicespec.kits.las_vegas.oracle import Oracle, box
from dicespec.kits.las_vegas.proofs.tables import parts_of, table
from dicespec.las_vegas import Die, Place, Roll, Setup, State
from dicespec.las_vegas.dice import Hand

#: A hand's rolls are played one by one up to so many, which is what eight like dice have.
MOST_ROLLS = 1_287

PLACINGS = claim(
    "every_roll_is_placed_by_number",
    "A roll is fair, any number in it may be chosen, and just its dice go to that casino.",
    "vegas.turn.roll",
    "vegas.turn.choose",
    "vegas.turn.place",
    "vegas.turn.no-pass",
)
TURN_ORDERS = claim(
    "every_turn_passes_clockwise",
    "The next seat that holds a die rolls, and the casinos pay just when there is none.",
    "vegas.setup.seats",
    "vegas.turn.order",
    "vegas.turn.skip",
    "vegas.payout.when",
)


def placings(fullest: Mapping[Setup, Hand]) -> Check:
    """Play each hand at one seat, and check that shortcut on one hand of each size."""
    scope = (
        f"every part of a full hand. One with up to {MOST_ROLLS:,} rolls has each played, with "
        "its odds, every choice and the nearest illegal actions, at one seat drawn at random. "
        "Every hand is also split in every way into dice that show a number and dice that do "
        "not, for each number; and to check the shortcut, its one-kind parts at every seat"
    )
    return Check(scoped(PLACINGS, list(fullest), scope), _placings(fullest))


def _placings(fullest: Mapping[Setup, Hand]) -> Iterator[Case]:
    seats: dict[Hand, list[tuple[Setup, int]]] = {}
    for setup, full in fullest.items():
        for hand in parts_of(full)[1:]:
            seats.setdefault(hand, []).extend((setup, seat) for seat in range(setup.players))
    rng = Random(0)
    for hand in sorted(seats, key=len):
        for setup, seat in seats[hand] if len(set(hand)) == 1 else [rng.choice(seats[hand])]:
            yield partial(_splits, setup, seat, hand, rng.random())
        if prod(comb(count + 5, 5) for count in Counter(hand).values()) <= MOST_ROLLS:
            yield partial(_rolls, *rng.choice(seats[hand]), hand, rng.random())


def _turn(setup: Setup, seat: int, hand: Hand, rng: Random) -> State:
    """Let each other seat hold all its dice or none, the next one all."""
    full = box(setup).hand
    hands = [rng.choice([full, ()]) for _ in range(setup.players)]
    hands[(seat + 1) % setup.players], hands[seat] = full, hand
    return table(setup, seat, hands, rest=rng.choice(FACES), round=rng.randint(1, setup.rounds))


def _rolls(setup: Setup, seat: int, hand: Hand, seed: float, checker: Checker) -> None:
    rng = Random(seed)
    tables = [_turn(setup, seat, hand, rng) for _ in FACES]
    for roll in checker.examine(tables[0]):
        every_action(checker.play(rng.choice(tables), roll), checker)


def _splits(setup: Setup, seat: int, hand: Hand, seed: float, checker: Checker) -> None:
    rng = Random(seed)
    for number in FACES:
        before, faces = _turn(setup, seat, hand, rng), [face for face in FACES if face != number]
        parts = parts_of(Oracle.at(setup).awaited(before).dice)
        for shown, others in zip(parts[1:], parts[-2::-1], strict=True):
            dice = [Die(number, k) for k in shown] + [Die(rng.choice(faces), k) for k in others]
            checker.play(checker.play(before, Roll(dice)), Place(number))


def turn_orders(setups: Sequence[Setup]) -> Check:
    """Place a die from every seat, whoever has dice left afterwards."""
    scope = (
        "every seat in every round, with every pattern of empty hands after its placing; the hands "
        "that are not empty hold one die, of each kind in turn, or all but one"
    )
    cases = (
        partial(_pass_on, setup, round_, seat, held)
        for setup in setups
        for held in product([False, True], repeat=setup.players)
        for round_, seat in product(range(1, setup.rounds + 1), range(setup.players))
    )
    return Check(scoped(TURN_ORDERS, setups, scope), cases)


def _pass_on(setup: Setup, round_: int, seat: int, held: Sequence[bool], checker: Checker) -> None:
    first, *others = box(setup).hand
    for at, hand in enumerate((*zip(dict.fromkeys(others)), tuple(others))):
        hands = tuple(hand * holds for holds in held)
        number, rest = FACES[(seat + at) % 6], FACES[(seat + at + 1) % 6]
        hands = replaced(hands, seat, (first, *hands[seat]))
        before = table(setup, seat, hands, rest=rest, round=round_)
        placed, *kept = Oracle.at(setup).awaited(before).dice
        roll = Roll([Die(number, placed), *(Die(rest, kind) for kind in kept)])
        checker.play(checker.play(before, roll), Place(number))
