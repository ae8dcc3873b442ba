"""What the tools know of ``action-cards``."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle, product
from random import Random

from dicespec.core.chance import FACES
from dicespec.core.game import Action, Phase, replaced
from dicespec.engine import fields
from dicespec.engine.assertions import expect, require
from dicespec.engine.fields import Fields, Shape, Verbs, alone, each, row, word
from dicespec.engine.parts.observations import Feature, counts
from dicespec.engine.parts.oracle import Fault, Judgement
from dicespec.engine.parts.properties import StepInvariant, invariant
from dicespec.engine.proofs import Check, Checker, Work, claim, every_action
from dicespec.engine.text import number, slug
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
    protocol,
    reasons,
    setups,
)
from dicespec.kits.las_vegas.oracle import Awaited, ToDo, box
from dicespec.kits.las_vegas.proofs import openings, tables
from dicespec.kits.las_vegas.variant import Variant
from dicespec.kits.las_vegas.variants.cards import deal
from dicespec.las_vegas import WHITE, Die, Setup, State
from dicespec.las_vegas.boulevard import DealActionCard, Reroll, TakeBack
from dicespec.las_vegas.boulevard.action_cards import ActionCards, DealingActionCards
from dicespec.las_vegas.boulevard.events import TakenBack
from dicespec.las_vegas.dice import Colour
from dicespec.las_vegas.state import Extra, Rolling, extra, with_extra

_CARDS = ("reroll", "take-back", "used")


def _held(state: State) -> tuple[str | None, ...]:
    return extra(state, ActionCards).cards


def _read_card(value: object, name: str) -> object:
    return word(*_CARDS, "none")("none" if value is None else value, name)


class Notation(notation.Notation):
    def verbs(self) -> Verbs:
        return {
            **super().verbs(),
            "action-card": lambda rest: DealActionCard(slug(rest, "an action card")),
            "reroll": alone(Reroll()),
            "take-back": lambda rest: TakeBack(number(rest, "the casino")),
        }

    def setting(self, switch: str, value: object) -> object:
        if switch == "action-deck":
            return fields.counts(value, switch, lambda card: slug(card, "a card"))
        return super().setting(switch, value)

    def decks(self) -> dict[str, str]:
        return super().decks() | {"boulevard.action-cards.cards": "action-deck"}

    def view(self, state: State) -> Fields:
        return super().view(state) | {"action_cards": [card or "none" for card in _held(state)]}

    def shape(self, setup: Setup) -> Shape:
        return {**super().shape(setup), "action_cards": row(_read_card)}

    def with_holdings(self, state: State, fields: Fields) -> State:
        cards = each(fields, "action_cards", ["none"] * state.setup.players)
        held = ActionCards(tuple(None if card == "none" else card for card in cards))
        return with_extra(super().with_holdings(state, fields), held)


class Oracle(oracle.Oracle):
    def defaults(self) -> dict[str, tuple[object, str]]:
        deck = {"reroll": 5, "take-back": 5}
        return super().defaults() | {"action-deck": (deck, "boulevard.action-cards.cards")}

    def setup_faults(self, record: Record) -> Iterator[Fault]:
        yield from super().setup_faults(record)
        if sum(record.rulings.get("action-deck", {"any": 10}).values()) < record.players:
            yield ("boulevard.action-cards.cards",)

    def actions(self, players: int) -> list[Action]:
        cards = DealActionCard("reroll"), DealActionCard("take-back")
        return [*super().actions(players), *cards, Reroll(), *map(TakeBack, FACES)]

    def awaited(self, state: State) -> Awaited:
        if isinstance(state.phase, DealingActionCards):
            left = Counter(dict(state.setup.action_deck)) - Counter(filter(None, _held(state)))
            return Awaited(
                "boulevard.action-cards.deal",
                (DealActionCard,),
                heap=tuple(left.elements()),
                outcome_clauses=("boulevard.action-cards.cards",),
            )
        usual = super().awaited(state)
        return Awaited(usual.clause, (*usual.kinds, Reroll, TakeBack)) if state.roll else usual

    def judge_choice(self, state: State, action: Action) -> Judgement:
        if not isinstance(action, Reroll | TakeBack):
            return super().judge_choice(state, action)
        card, needed = _held(state)[state.turn], str(action).split()[0]
        clause, faults = f"boulevard.action-cards.{needed}", list[Fault]()
        if card != needed:
            faults.append(("boulevard.action-cards.once" if card == "used" else clause,))
        if isinstance(action, TakeBack):
            colours = {bet.colour for bet in state.casinos[action.casino - 1].bets}
            if state.turn not in colours:
                faults.append((colours and "boulevard.action-cards.own-dice", clause))
        return Judgement(faults, [clause])

    def to_do(self, state: State) -> ToDo:
        rest, cards = super().to_do(state), _held(state)
        unused = rest.second_chances + len(cards) - cards.count("used")
        return rest._replace(second_chances=unused, cards=rest.cards + cards.count(None))


class Model(model.Model):
    def act(self, action: Action) -> None:
        match action:
            case DealActionCard(card):
                deal(self, "boulevard.action-cards", ActionCards, card)
            case Reroll():
                self.use("boulevard.action-cards.reroll")
            case TakeBack(casino):
                self.use("boulevard.action-cards.take-back", "vegas.turn.place")
                self.hands[self.turn] += [d.kind for c, d in self.bets[casino] if c == self.turn]
                self.bets[casino] = [bet for bet in self.bets[casino] if bet.colour != self.turn]
                others = self.bets[casino]
                self.cite("boulevard.action-cards.own-dice", "vegas.turn.place", when=others)
            case _:
                super().act(action)

    def use(self, clause: str, *amended: str) -> None:
        """Use the card up. Its player rolls again."""
        self.tell(clause, "vegas.turn.roll", *amended)
        self.cite("boulevard.action-cards.once")
        self.extras[ActionCards] = ActionCards(replaced(_held(self.before), self.turn, "used"))
        self.phase = Rolling()

    def opening(self) -> Phase | None:
        if (earlier := super().opening()) or None not in self.extra(ActionCards).cards:
            return earlier
        self.cite("boulevard.action-cards.order", "vegas.turn.first")
        return DealingActionCards()

    def pay_out(self) -> None:
        super().pay_out()
        self.cite("boulevard.action-cards.reshuffle")
        self.extras[ActionCards] = ActionCards((None,) * self.setup.players)


@invariant(
    "boulevard.action-cards.once",
    "boulevard.action-cards.reshuffle",
    "boulevard.action-cards.order",
    "boulevard.action-cards.deal",
    "boulevard.action-cards.cards",
    variant="action-cards",
)
def action_cards_are_conserved(step: properties.Step, due: Model) -> None:
    """Each player gets a card from the deck, may use it once, and gives it back at the payout."""
    cards = _held(step.after)
    expect("the action cards", cards, due.extra(ActionCards).cards)
    unused = Counter(card for card in cards if card not in {None, "used"})
    surplus = unused - Counter(dict(due.setup.action_deck))
    require(not surplus, "the deck has no such cards", "boulevard.action-cards.cards")


class Properties(properties.Properties):
    def invariants(self) -> Sequence[StepInvariant]:
        return (*super().invariants(), action_cards_are_conserved)


class Layout(edges.Layout):
    def extras(self) -> Iterator[Extra]:
        yield from super().extras()
        deck = [card for card, count in self.setup.action_deck for _ in range(count)]
        held = self.rng.sample(deck, len(deck))[: self.setup.players]
        yield ActionCards(tuple(self.rng.choice([card, card, "used"]) for card in held))


class Setups(setups.Setups):
    def draw(self, switch: str, rng: Random) -> object:
        if switch != "action-deck":
            return super().draw(switch, rng)
        rerolls = rng.randint(0, 8)
        return {card: n for card, n in (("reroll", rerolls), ("take-back", 8 - rerolls)) if n}

    def samples(self, switch: str) -> Sequence[object]:
        own = switch == "action-deck"
        return [{"reroll": 1, "take-back": 7}] if own else super().samples(switch)

    def borderline(self, usual: Record) -> Iterator[tuple[str, object]]:
        yield from super().borderline(usual)
        for cards in (max(1, usual.players - 1), usual.players):
            yield "action-deck", {"reroll": cards}


class Picture(picture.Picture):
    def facts(self, state: State, colour: Colour) -> dict[str, str]:
        return super().facts(state, colour) | {"Card": _held(state)[colour] or "none"}


class Observations(observations.Observations):
    def deals(self, setup: Setup) -> list[Action]:
        return [*super().deals(setup), *(DealActionCard(card) for card, _ in setup.action_deck)]

    def features(self, state: State) -> Iterator[tuple[str, Feature]]:
        yield from super().features(state)
        seats = range(state.setup.players)
        yield "action_cards", counts(enumerate(_held(state)), seats, _CARDS, most=1)


class Reasons(reasons.Reasons):
    def decided(self, change: Change) -> dict[str, object]:
        casinos = [change.after.casinos[each.casino - 1] for each in change.told(TakenBack)]
        white = any(bet.colour == WHITE for casino in casinos for bet in casino.bets)
        return super().decided(change) | {"boulevard.action-cards.own-dice": white}


CARD_PLAYS = claim(
    "every_action_card_is_played_once",
    "A card throws the roll away, and a take-back returns the player's own dice from one casino.",
    "boulevard.action-cards.reroll",
    "boulevard.action-cards.take-back",
    "boulevard.action-cards.own-dice",
    "boulevard.action-cards.once",
)
CARD_DEALS = claim(
    "every_action_card_is_dealt_in_turn",
    "Each player is dealt an action card at random, from the First Player on.",
    "boulevard.action-cards.cards",
    "boulevard.action-cards.deal",
    "boulevard.action-cards.order",
)


def _proofs(work: Work) -> Iterator[Check]:
    cards = "large-dice", "bonus-cards", "action-cards", "phantom"
    setups = work.setups(cards, cards[:3], cards[2:3])
    yield openings(CARD_DEALS, setups)
    scope = (
        "every seat with each card or a used one, and every part of its other dice on a "
        "casino, alone or beside a die of every colour; the casinos taken in turn"
    )
    cases = (
        partial(_play_card, setup, seat, card)
        for setup in setups
        for seat, card in product(range(setup.players), (*dict(setup.action_deck), "used"))
    )
    yield Check(CARD_PLAYS, setups, scope, cases)


def _play_card(setup: Setup, seat: int, card: str, checker: Checker) -> None:
    dice, cards = tables.dice_of(setup), replaced(("used",) * setup.players, seat, card)
    trials = product(tables.parts_of(dice[seat][1:]), (0, 1))
    for (own, others), casino in zip(trials, cycle(FACES)):
        there = {colour: kinds[:others] for colour, kinds in dice.items()} | {seat: list(own)}
        bets = tables.bets_on(casino, there.items())
        table = tables.rolled(setup, seat, [Die(casino, box(setup).hand[0])], {casino: bets})
        every_action(with_extra(table, ActionCards(cards)), checker)


VARIANT = Variant(
    name="action-cards",
    proofs=_proofs,
    shown_in={"boulevard.action-cards": f"{protocol.ANY_DICE} action_cards turn expects"},
)
