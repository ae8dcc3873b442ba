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
from dicespec.engine.proofs import SETUPS, Case, Checker, Proof, Proofs, Work, explore, proves
from dicespec.kits.las_vegas import claims
from dicespec.kits.las_vegas.oracle import awaited, chance_keys
from dicespec.kits.las_vegas.proofs import payouts, piles, tables
from dicespec.kits.las_vegas.proofs.tables import bets_on, dice_of, last_die, rankings
from dicespec.kits.las_vegas.variants import box, descending, variants
from dicespec.las_vegas import Deal, Die, Place, Roll, Setup, State
from dicespec.las_vegas.dice import Hand
from dicespec.las_vegas.state import Bills, Dealing, Over, Rolling

#: What eight like dice have.
MOST_ROLLS = 1_287
_MONEY, _SMALL_BILL = 100_000, 1_000


@proves("vegas.turn.roll", "vegas.turn.choose", "vegas.turn.place", "vegas.turn.no-pass")
def every_roll_is_placed_by_number(setups: Sequence[Setup]) -> Iterator[Case]:
    """A roll is fair, any number in it may be chosen, and just its dice go to that casino.

    Every part of a full hand. One with no more rolls than eight like dice has each played, with its
    odds, every choice and the nearest illegal actions, at one seat drawn at random. Every hand is
    also split in every way into dice that show a number and dice that do not, for each number; and
    to check the shortcut, its one-kind parts at every seat.
    """
    seats, rng = dict[Hand, list[tuple[Setup, int]]](), Random(0)
    for setup in setups:
        borrowed = [kind for each in variants(setup.variants) for kind in each.borrowed(setup)]
        for hand in tables.parts_of([*box(setup).hand, *borrowed])[1:]:
            seats.setdefault(hand, []).extend((setup, seat) for seat in range(setup.players))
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


@proves("vegas.setup.seats", "vegas.turn.order", "vegas.turn.skip", "vegas.payout.when")
def every_turn_passes_clockwise(setups: Sequence[Setup]) -> Iterator[Case]:
    """The next seat that holds a die rolls, and the casinos pay just when there is none.

    Every seat in every round, with every pattern of empty hands after its placing; the hands that
    are not empty hold one die, of each kind in turn, or all but one.
    """
    for setup in setups:
        patterns = product([False, True], repeat=setup.players)
        for held, (_, seat, round_) in product(patterns, _seats_and_rounds([setup])):
            yield partial(_pass_on, setup, round_, seat, held)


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


def _seats_and_rounds(setups: Sequence[Setup]) -> Iterator[tuple[Setup, int, int]]:
    for setup in setups:
        yield from product([setup], range(setup.players), range(1, setup.rounds + 1))


@proves("vegas.round", "vegas.end.four-rounds")
def every_round_leads_to_the_next(setups: Sequence[Setup]) -> Iterator[Case]:
    """A payout clears the table. The card moves on and a new deal begins, or else the game ends.

    Every first seat, round and seat to place last, with 0, 1 or many bills in the deck and with
    returned bills or none; a round in which a seat bets on every casino, and one in which every
    bill is won.
    """
    for setup, first, round_ in _seats_and_rounds(setups):
        yield partial(_change, evolve(setup, first=first), round_)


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
    after = checker.play(*last_die(lone, 0, bets, rest=2, round=round_))
    if isinstance(after.phase, Over):
        checker.examine(after)


@proves("vegas.turn.first")
def every_round_opens_in_order(setups: Sequence[Setup]) -> Iterator[Case]:
    """After the deal comes whatever a variant needs, and then the First Player's turn.

    The deal of the largest bills in every round, from every first seat. Then, from one table for
    each heap of cards or hand of dice, every outcome with its odds: all of them in the first round
    from seat 0, and otherwise the first.
    """
    for setup, first, round_ in _seats_and_rounds(setups):
        yield partial(_open, evolve(setup, first=first), round_)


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


@proves("vegas.end.most-money", "vegas.end.most-bills", "vegas.end.shared")
def every_finish_finds_the_winners(setups: Sequence[Setup]) -> Iterator[Case]:
    """The clauses decide the winners: in the base game by money, then by bills, or else shared.

    Every order of money, with every order of numbers of bills among the richest, while the others
    have more bills than they or fewer. Over five colours, the orders are those that rise or fall
    round the table.
    """
    for setup in setups:
        colours, boxed = box(setup).colours, box(setup)
        levels = product(range(1, colours + 1), range(1, colours + 3))
        largest = {_winnings(money, count)[0] for money, count in levels}
        small, closers = [_SMALL_BILL] * colours * (colours + 1), [boxed.minimum] * boxed.casinos
        rich = tables.with_deck(setup, [*[*largest] * colours, *small, *closers])
        yield from (partial(_finish, rich, money) for money in rankings(colours))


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


def _checks(work: Work) -> Iterator[Proof]:
    """Yield the proofs of the base game, with the variants' clauses that they cover too."""
    covered = [each.also_proved for each in variants(work.variants or ("phantom",))]
    for proof in _of_the_base_game(work):
        more = (ids for each in covered for base, ids in each.items() if base.name == proof.name)
        yield evolve(proof, clauses=(*proof.clauses, *chain(*more)))
    for variant in variants(work.variants):
        yield from (proof for proof in variant.proofs(work) if proof.setups)


def _of_the_base_game(work: Work) -> Iterator[Proof]:
    def with_white_too(*vary: str) -> list[Setup]:
        return list(dict.fromkeys(work.setups(vary=vary) + work.setups(("phantom",), vary=vary)))

    boxed = "vegas.setup.players", "vegas.setup.casinos", "vegas.setup.deck"
    yield evolve(SETUPS, clauses=(*boxed, "vegas.setup.first-player"))
    yield every_turn_passes_clockwise.of(with_white_too())
    yield piles.of_every_deal(work)
    yield piles.every_last_bill_is_dealt_in_turn.of(work.setups(vary=["deal-order"]))
    yield every_round_leads_to_the_next.of(with_white_too("first-player", "rounds", "dice"))
    yield every_round_opens_in_order.of(with_white_too("spare-white", "openers", "first-player"))
    yield every_finish_finds_the_winners.of(work.setups(vary=["tie-break"]))
    yield every_roll_is_placed_by_number.of(setups := with_white_too())
    yield payouts.every_payout_is_by_rank.of(setups, payouts.too_many(setups, work))


PROOFS = Proofs(
    checks=_checks,
    conclude=piles.prove_deck,
    rests_on=(piles.every_pile_is_just_enough, every_round_leads_to_the_next),
    main=(piles.every_pile_is_just_enough, payouts.every_payout_is_by_rank, piles.DECK),
    claims=(claims.bills_are_conserved, claims.dice_are_conserved, claims.the_richest_player_wins),
    conserved=("vegas.setup.bills", "vegas.setup.dice"),
)
