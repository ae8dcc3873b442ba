"""Las Vegas's proofs: every turn, every change of round and every finish, under any variants."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from itertools import chain, product
from math import comb, prod
from random import Random

from attrs import evolve

from dicespec.core.chance import FACES
from dicespec.core.game import replaced
from dicespec.engine.proofs import Case, Check, Checker, Claim, Proofs, Work, claim, explore
from dicespec.kits.las_vegas import claims
from dicespec.kits.las_vegas.oracle import awaited, chance_keys
from dicespec.kits.las_vegas.proofs import payouts, piles, tables
from dicespec.kits.las_vegas.proofs.tables import IN_FULL, bets_on, dice_of, last_die, rankings
from dicespec.kits.las_vegas.variants import box, descending, variants
from dicespec.las_vegas import Deal, Die, Place, Roll, Setup, State
from dicespec.las_vegas.dice import Hand
from dicespec.las_vegas.state import Bills, Dealing, Rolling

#: A hand's rolls are played one by one up to so many, which is what eight like dice have.
MOST_ROLLS = 1_287
_MONEY, _SMALL_BILL = 100_000, 1_000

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
CHANGES = claim(
    "every_round_leads_to_the_next",
    "A payout clears the table. The card moves on and a new deal begins, or else the game ends.",
    "vegas.round.dice-back",
    "vegas.round.first-player",
    "vegas.round.new-deal",
    "vegas.end.four-rounds",
)
OPENINGS = claim(
    "every_round_opens_in_order",
    "After the deal comes whatever a variant needs, and then the First Player's turn.",
    "vegas.turn.first",
)
FINISHES = claim(
    "every_finish_finds_the_winners",
    "The clauses decide the winners: in the base game by money, then by bills, or else shared.",
    "vegas.end.most-money",
    "vegas.end.most-bills",
    "vegas.end.shared",
)


def placings(setups: Sequence[Setup]) -> Check:
    """Play each hand at one seat, and check that shortcut on one hand of each size."""
    scope = (
        f"every part of a full hand. One with up to {MOST_ROLLS:,} rolls has each played, with "
        "its odds, every choice and the nearest illegal actions, at one seat drawn at random. "
        "Every hand is also split in every way into dice that show a number and dice that do "
        "not, for each number; and to check the shortcut, its one-kind parts at every seat"
    )
    seats: dict[Hand, list[tuple[Setup, int]]] = {}
    for setup in setups:
        borrowed = [kind for each in variants(setup.variants) for kind in each.borrowed(setup)]
        for hand in tables.parts_of([*box(setup).hand, *borrowed])[1:]:
            seats.setdefault(hand, []).extend((setup, seat) for seat in range(setup.players))
    rng, cases = Random(0), list[Case]()
    for hand in sorted(seats, key=len):
        for setup, seat in seats[hand] if len(set(hand)) == 1 else [rng.choice(seats[hand])]:
            cases.append(partial(_splits, setup, seat, hand, rng.random()))
        if prod(comb(count + 5, 5) for count in Counter(hand).values()) <= MOST_ROLLS:
            cases.append(partial(_rolls, *rng.choice(seats[hand]), hand, rng.random()))
    return Check(PLACINGS, setups, scope, cases)


def _turn(setup: Setup, seat: int, hand: Hand, rng: Random) -> State:
    """Let each other seat hold all its dice or none, the next one all."""
    full = box(setup).hand
    hands = [rng.choice([full, ()]) for _ in range(setup.players)]
    hands[(seat + 1) % setup.players], hands[seat] = full, hand
    rest, round_ = rng.choice(FACES), rng.randint(1, setup.rounds)
    return tables.table(setup, seat, hands, rest=rest, round=round_)


def _rolls(setup: Setup, seat: int, hand: Hand, seed: float, checker: Checker) -> None:
    rng = Random(seed)
    befores = [_turn(setup, seat, hand, rng) for _ in FACES]
    for roll in checker.examine(befores[0]):
        rolled = checker.play(rng.choice(befores), roll)
        for action in checker.examine(rolled):
            checker.play(rolled, action)


def _splits(setup: Setup, seat: int, hand: Hand, seed: float, checker: Checker) -> None:
    rng = Random(seed)
    for number in FACES:
        before, faces = _turn(setup, seat, hand, rng), [face for face in FACES if face != number]
        parts = tables.parts_of(awaited(before).dice)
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
    return Check(TURN_ORDERS, setups, scope, cases)


def _pass_on(setup: Setup, round_: int, seat: int, held: Sequence[bool], checker: Checker) -> None:
    first, *others = box(setup).hand
    for at, hand in enumerate((*zip(dict.fromkeys(others)), tuple(others))):
        hands = tuple(hand * holds for holds in held)
        number, rest = FACES[(seat + at) % 6], FACES[(seat + at + 1) % 6]
        hands = replaced(hands, seat, (first, *hands[seat]))
        before = tables.table(setup, seat, hands, rest=rest, round=round_)
        placed, *kept = awaited(before).dice
        roll = Roll([Die(number, placed), *(Die(rest, kind) for kind in kept)])
        checker.play(checker.play(before, roll), Place(number))


def _rounds(setups: Sequence[Setup]) -> Iterator[tuple[Setup, int]]:
    for setup in setups:
        for first, round_ in product(range(setup.players), range(1, setup.rounds + 1)):
            yield evolve(setup, first=first), round_


def changes(setups: Sequence[Setup]) -> Check:
    """End every round, whoever began the game and whoever places last."""
    scope = (
        "every first seat, round and seat to place last, with 0, 1 or many bills in the deck and "
        "with returned bills or none; a round in which a seat bets on every casino, and one in "
        "which every bill is won"
    )
    return Check(CHANGES, setups, scope, (partial(_change, *r) for r in _rounds(setups)))


def _change(setup: Setup, round_: int, checker: Checker) -> None:
    deck = tables.dealt(setup)[1]
    sizes = (len(deck), 0), (len(deck) // 2, 2), (1, 0), (0, 0)
    for seat, (undealt, returned) in product(range(setup.players), sizes):
        # The seat before the last to place wins a casino alone.
        before = (seat - 1) % setup.players
        bets = {2: bets_on(2, [(before, dice_of(setup)[before][:1])])}
        left = tables.heaps(setup, deck, undealt, returned)
        checker.play(*last_die(setup, seat, bets, round=round_, **left))
    seat, one_each = setup.first, zip(FACES, dice_of(setup)[setup.first], strict=False)
    bets = {number: bets_on(number, [(seat, [kind])]) for number, kind in one_each}
    checker.play(*last_die(setup, seat, bets, round=round_))
    lone = tables.with_deck(setup, [box(setup).minimum])
    bets = {1: bets_on(1, [(0, dice_of(lone)[0])])}
    if (after := checker.play(*last_die(lone, 0, bets, rest=2, round=round_))).is_over:
        checker.examine(after)


def openings(claim: Claim, setups: Sequence[Setup]) -> Check:
    """Follow everything that chance does between the deal and the first turn."""
    scope = (
        "the deal of the largest bills in every round, from every first seat. Then, from one "
        "table for each heap of cards or hand of dice, every outcome with its odds: all of them "
        "in the first round from seat 0, and otherwise the first"
    )
    return Check(claim, setups, scope, (partial(_open, *r) for r in _rounds(setups)))


def _open(setup: Setup, round_: int, checker: Checker) -> None:
    table = tables.before_the_deal(setup, round_)
    while isinstance(table.phase, Dealing):
        table = checker.play(table, Deal(table.deck[0]))
    if _opening(table) and (setup.first, round_) == (0, 1):
        explore(table, _opening, checker)
    while _opening(table):
        table = checker.play(table, checker.examine(table)[0])


def _opening(table: State) -> Hashable:
    return not isinstance(table.phase, Rolling) and (table.phase, chance_keys(table)[1])


def finishes(setups: Sequence[Setup]) -> Check:
    """End the game with the colours in every order of money, and the richest in every of bills."""
    scope = (
        "every order of money, with every order of numbers of bills among the richest, while the "
        "others have more bills than they or fewer"
    )
    if any(box(setup).colours > IN_FULL for setup in setups):
        scope += f". Over {IN_FULL} colours, the orders are those that rise or fall round the table"
    return Check(FINISHES, setups, scope, chain(*map(_finishes, setups)))


def _finishes(setup: Setup) -> Iterator[Case]:
    colours, boxed = box(setup).colours, box(setup)
    levels = product(range(1, colours + 1), range(1, colours + 3))
    largest = {_winnings(money, count)[0] for money, count in levels}
    small, closers = [_SMALL_BILL] * colours * (colours + 1), [boxed.minimum] * boxed.casinos
    rich = tables.with_deck(setup, [*[*largest] * colours, *small, *closers])
    return (partial(_finish, rich, money) for money in rankings(colours))


def _winnings(money: int, count: int) -> Bills:
    small = (_SMALL_BILL,) * (count - 1)
    return (_MONEY + money * _SMALL_BILL - sum(small), *small)


def _finish(setup: Setup, money: Sequence[int], checker: Checker) -> None:
    boxed, dice = box(setup), dice_of(setup)
    lone = tuple((number, (boxed.minimum,)) for number in range(1, boxed.casinos + 1))
    # Every colour ties in the last round, so that it changes nobody's money.
    fewest = min(len(dice[colour]) for colour in range(boxed.colours))
    tied = bets_on(1, [(colour, dice[colour][:fewest]) for colour in range(boxed.colours)])
    seat = sum(money) % setup.players
    last, action = last_die(setup, seat, {1: tied}, rest=6, piles=lone, round=setup.rounds)
    richest = [colour for colour, level in enumerate(money) if level == max(money)]
    for ranks, others in product(rankings(len(richest)), (0, len(money) + 1)):
        counts = dict(zip(richest, ranks, strict=True))
        won = [_winnings(level, 1 + counts.get(c, others)) for c, level in enumerate(money)]
        deck = (Counter(last.deck) - Counter(chain(*won))).elements()
        checker.play(evolve(last, won=tuple(won), deck=descending(deck)), action)


def checks(work: Work) -> Iterator[Check]:
    """Yield the checks of the base game, with white dice and without, and then the variants'."""

    def setups(*vary: str) -> list[Setup]:
        return list(dict.fromkeys(work.setups(vary=vary) + work.setups(("phantom",), vary=vary)))

    yield turn_orders(setups())
    yield piles.deals(piles.PILES, work.setups(), work, work.setups(vary=["deal-order", "minimum"]))
    yield piles.last_bills(work.setups(vary=["deal-order"]))
    yield changes(setups("first-player", "rounds", "dice"))
    yield openings(OPENINGS, setups("spare-white", "openers", "first-player"))
    yield finishes(work.setups(vary=["tie-break"]))
    yield placings(setups())
    yield payouts.every_payout(setups(), work)
    for variant in variants(work.variants):
        yield from variant.proofs(work)


def _also_proved(work: Work, base: Claim) -> list[str]:
    played = variants(work.variants or ("phantom",))
    return [clause for each in played for clause in each.also_proved.get(base, ())]


PROOFS = Proofs(
    checks=checks,
    conclude=piles.prove_deck,
    rests_on=(piles.PILES.name, CHANGES.name),
    main=(piles.PILES, payouts.PAYOUTS, piles.DECK),
    opening=(
        "vegas.setup.players",
        "vegas.setup.casinos",
        "vegas.setup.deck",
        "vegas.setup.first-player",
    ),
    also_proved=_also_proved,
    conserved={
        claims.bills_are_conserved: ("vegas.setup.bills",),
        claims.dice_are_conserved: ("vegas.setup.dice",),
    },
    final=claims.the_richest_player_wins,
)
