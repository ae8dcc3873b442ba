"""What the tools know of ``bonus-cards``."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import product

from dicespec.core.game import Action, Phase
from dicespec.engine.assertions import expect, require
from dicespec.engine.fields import Fields, Shape, Verbs, each, row
from dicespec.engine.parts.observations import Feature, counts
from dicespec.engine.parts.observations import row as numbers
from dicespec.engine.parts.properties import StepInvariant, invariant
from dicespec.engine.parts.setups import Theme
from dicespec.engine.proofs import Check, Checker, Work, claim
from dicespec.engine.text import amount
from dicespec.formats import Record
from dicespec.formats.reasons import Change
from dicespec.kits.las_vegas import (
    edges,
    model,
    notation,
    observations,
    oracle,
    picture,
    properties,
    reasons,
    setups,
)
from dicespec.kits.las_vegas.notation import read_money
from dicespec.kits.las_vegas.oracle import Awaited, ToDo, box
from dicespec.kits.las_vegas.proofs import openings, tables
from dicespec.kits.las_vegas.variant import Variant
from dicespec.kits.las_vegas.variants.cards import deal
from dicespec.las_vegas import Die, Setup, State
from dicespec.las_vegas.boulevard import DealBonusCard
from dicespec.las_vegas.boulevard.bonus_cards import Bonuses, DealingBonusCards
from dicespec.las_vegas.boulevard.events import BonusPaid
from dicespec.las_vegas.dice import Bet, Colour
from dicespec.las_vegas.state import Extra, extra, with_extra

BONUS = 50_000


def cards_of(setup: Setup) -> list[int]:
    """List the cards in the box, by the bills that they name."""
    return [10_000 * n for n in range(1, 11) if n < 10 or "big-bills" in setup.variants]


class Notation(notation.Notation):
    def verbs(self) -> Verbs:
        verbs = super().verbs()
        return {**verbs, "bonus-card": lambda rest: DealBonusCard(amount(rest, "a bonus card"))}

    def view(self, state: State) -> Fields:
        bonuses = extra(state, Bonuses)
        own = {"bonus_cards": [card or 0 for card in bonuses.cards], "bonus": list(bonuses.paid)}
        return super().view(state) | own

    def shape(self, setup: Setup) -> Shape:
        return {**super().shape(setup), "bonus_cards": row(read_money), "bonus": row(read_money)}

    def with_holdings(self, state: State, fields: Fields) -> State:
        cards, paid = (
            each(fields, key, [0] * len(state.hands)) for key in ("bonus_cards", "bonus")
        )
        bonuses = Bonuses(tuple(card or None for card in cards), tuple(paid))
        return with_extra(super().with_holdings(state, fields), bonuses)


class Oracle(oracle.Oracle):
    def actions(self, players: int) -> list[Action]:
        return [*super().actions(players), *map(DealBonusCard, range(10_000, 110_001, 10_000))]

    def awaited(self, state: State) -> Awaited:
        if not isinstance(state.phase, DealingBonusCards):
            return super().awaited(state)
        held = extra(state, Bonuses).cards
        return Awaited(
            "boulevard.bonus-cards.deal",
            (DealBonusCard,),
            heap=tuple(card for card in cards_of(state.setup) if card not in held),
            outcome_clauses=("boulevard.bonus-cards.cards",),
        )

    def to_do(self, state: State) -> ToDo:
        rest = super().to_do(state)
        return rest._replace(cards=rest.cards + extra(state, Bonuses).cards.count(None))


class Model(model.Model):
    def act(self, action: Action) -> None:
        if isinstance(action, DealBonusCard):
            deal(self, "boulevard.bonus-cards", Bonuses, action.bill)
        else:
            super().act(action)

    def opening(self) -> Phase | None:
        if (earlier := super().opening()) or None not in self.extra(Bonuses).cards:
            return earlier
        self.cite("boulevard.bonus-cards.order", "vegas.turn.first")
        return DealingBonusCards()

    def pay_out(self) -> None:
        super().pay_out()
        cards, paid = self.extra(Bonuses).cards, list(self.extra(Bonuses).paid)
        self.cite("boulevard.bonus-cards.bonus")
        self.cite("boulevard.bonus-cards.reshuffle")
        for seat, card in enumerate(cards):
            casinos = [each.number for each in self.scorings if each.awards.get(seat) == card]
            # Only the replacement of a rainbow bill can bring a bill to a casino this late.
            late = any(card not in self.before.casinos[number - 1].bills for number in casinos)
            self.cite("boulevard.bonus-cards.rainbow", when=late)
            self.cite("boulevard.bonus-cards.once", when=len(casinos) > 1)
            if casinos:
                self.tell("boulevard.bonus-cards.bonus")
                paid[seat] += BONUS
        self.extras[Bonuses] = Bonuses((None,) * len(cards), tuple(paid))

    def money(self, colour: int) -> int:
        return super().money(colour) + self.extra(Bonuses).paid[colour]

    def end_game(self) -> None:
        amended = "vegas.end.most-bills", "vegas.end.most-money"
        self.cite("boulevard.bonus-cards.bank", *amended, when=any(self.extra(Bonuses).paid))
        super().end_game()


@invariant(
    "boulevard.bonus-cards.reshuffle",
    "boulevard.bonus-cards.order",
    "boulevard.bonus-cards.deal",
    "boulevard.bonus-cards.cards",
    variant="bonus-cards",
)
def bonus_cards_are_conserved(step: properties.Step, due: Model) -> None:
    """Each player gets a different card, from the First Player on, and holds it to the payout."""
    cards = extra(step.after, Bonuses).cards
    expect("the bonus cards", cards, due.extra(Bonuses).cards)
    surplus = Counter(filter(None, cards)) - Counter(cards_of(due.setup))
    require(not surplus, "the box has no such cards", "boulevard.bonus-cards.cards")


@invariant(
    "boulevard.bonus-cards.once",
    "boulevard.bonus-cards.rainbow",
    "boulevard.bonus-cards.bonus",
    variant="bonus-cards",
)
def bonuses_are_paid_once_for_the_named_bill(step: properties.Step, due: Model) -> None:
    """Bonus money changes only at a payout, by $50,000 to each who won the bill on their card."""
    expect("the bonus money", extra(step.after, Bonuses).paid, due.extra(Bonuses).paid)


class Properties(properties.Properties):
    def invariants(self) -> Sequence[StepInvariant]:
        own = bonus_cards_are_conserved, bonuses_are_paid_once_for_the_named_bill
        return (*super().invariants(), *own)


class Layout(edges.Layout):
    @cached_property
    def paid(self) -> list[int]:
        """Each seat's bonus money."""
        return [0] * self.setup.players

    def win_exactly(self, colour: int, money: int) -> None:
        bonus = BONUS * (self.round > 1 and money > 60_000 and self.rng.random() < 0.5)
        super().win_exactly(colour, money - bonus)
        self.paid[colour] = bonus if self.won[colour] else 0

    def extras(self) -> Iterator[Extra]:
        yield from super().extras()
        cards = self.rng.sample(cards_of(self.setup), self.setup.players)
        yield Bonuses(tuple(cards), tuple(self.paid))


class Setups(setups.Setups):
    def reaches(self, record: Record) -> dict[str, bool]:
        rainbows = "rainbow-bills" in record.variants
        return super().reaches(record) | {"boulevard.bonus-cards.rainbow": rainbows}

    def themes(self) -> list[Theme]:
        meeting = ("big-bills", "rainbow-bills", "bonus-cards", "action-cards")
        return [*super().themes(), Theme(meeting)]


class Picture(picture.Picture):
    def facts(self, state: State, colour: Colour) -> dict[str, str]:
        card = extra(state, Bonuses).cards[colour]
        return super().facts(state, colour) | {"Bonus": self.amount(card) if card else "none"}


class Observations(observations.Observations):
    def deals(self, setup: Setup) -> list[Action]:
        return [*super().deals(setup), *map(DealBonusCard, cards_of(setup))]

    def features(self, state: State) -> Iterator[tuple[str, Feature]]:
        yield from super().features(state)
        setup, bonuses = state.setup, extra(state, Bonuses)
        cards = counts(enumerate(bonuses.cards), range(setup.players), cards_of(setup), most=1)
        yield "bonus_cards", cards
        yield "bonuses", numbers([paid // BONUS for paid in bonuses.paid], setup.rounds)


class Reasons(reasons.Reasons):
    def decided(self, change: Change) -> dict[str, object]:
        rare = "boulevard.bonus-cards.once", "boulevard.bonus-cards.rainbow"
        paid = change.told(BonusPaid)
        return super().decided(change) | (reasons.at_work(change, *rare) if paid else {})


BONUSES = claim(
    "every_bonus_is_paid_once",
    "A card earns one bonus if its holder wins a bill of its value, and is then gathered in.",
    "boulevard.bonus-cards.bonus",
    "boulevard.bonus-cards.once",
    "boulevard.bonus-cards.reshuffle",
)
BONUS_DEALS = claim(
    "every_bonus_card_is_dealt_in_turn",
    "Each player is dealt a bonus card at random, from the First Player on.",
    "boulevard.bonus-cards.cards",
    "boulevard.bonus-cards.deal",
    "boulevard.bonus-cards.order",
)


def _proofs(work: Work) -> Iterator[Check]:
    setups = work.setups(("big-bills", "bonus-cards"))
    yield openings(BONUS_DEALS, setups)
    scope = "every seat with every card, as it or the next seat wins each bill once or twice"
    cases = (
        partial(_bonus, setup, seat, card)
        for setup in setups
        for seat, card in product(range(setup.players), cards_of(setup))
    )
    yield Check(BONUSES, setups, scope, cases)


def _bonus(usual: Setup, seat: int, card: int, checker: Checker) -> None:
    cards, seats, minimum = cards_of(usual), usual.players, box(usual).minimum
    setup = tables.with_deck(usual, [*cards * 2, *[minimum + 1] * 8])
    held = tuple(cards[(cards.index(card) + each - seat) % len(cards)] for each in range(seats))
    for bill, times, winner in product(cards, (1, 2), (seat, (seat + 1) % seats)):
        dice = dict(zip((2, 3)[:times], tables.dice_of(setup)[winner], strict=False))
        bets = {number: [Bet(winner, Die(number, kind))] for number, kind in dice.items()}
        pile = (bill,) if bill >= minimum else (minimum + 1, bill)
        # A small bill is won as a runner-up, behind two dice of another seat.
        ahead = (winner + 1) % seats
        for at, casino in enumerate(bets if bill < minimum else ()):
            two = tables.dice_of(setup)[ahead][2 * at :][:2]
            bets[casino] += [Bet(ahead, Die(casino, kind)) for kind in two]
        table, action = tables.last_die(setup, seat, bets, piles=tuple((n, pile) for n in bets))
        checker.play(with_extra(table, Bonuses(held, (0,) * seats)), action)


VARIANT = Variant(
    name="bonus-cards",
    proofs=_proofs,
    shown_in={
        "boulevard.bonus-cards": "money bonus; bonus_cards",
        "boulevard.bonus-cards.bank": "money bonus; winners",
    },
)
