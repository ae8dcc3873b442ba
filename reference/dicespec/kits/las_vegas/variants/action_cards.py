"""What the tools know of ``action-cards``. The rule is ``las_vegas/boulevard/action_cards.py``."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import cycle, product
from random import Random

from dicespec.core.chance import FACES
from dicespec.core.game import Action, Phase, replaced
from dicespec.engine.fields import Fields, alone, counts, each, row, word
from dicespec.engine.kit import Feature, Switch, grid
from dicespec.engine.oracle import Fault, Judgement, Proposal
from dicespec.engine.proofs import Check, Checker, Work, claim, every_action
from dicespec.engine.step import Step
from dicespec.engine.text import number, slug
from dicespec.kits.las_vegas import protocol
from dicespec.kits.las_vegas.model import Model
from dicespec.kits.las_vegas.positions import Layout
from dicespec.kits.las_vegas.proofs import openings, tables
from dicespec.kits.las_vegas.variant import Awaited, Field, Variant, box
from dicespec.kits.las_vegas.variants.bonus_cards import deal_card
from dicespec.las_vegas.boulevard.action_cards import (
    ActionCards,
    DealActionCard,
    DealingActionCards,
    Reroll,
    TakeBack,
)
from dicespec.las_vegas.boulevard.events import TakenBack
from dicespec.las_vegas.dice import WHITE, Die
from dicespec.las_vegas.setup import Setup
from dicespec.las_vegas.state import Choosing, Rolling, State, extra, with_extra

_CARDS = ("reroll", "take-back", "used")


def _held(state: State) -> list[str]:
    return [card or "none" for card in extra(state, ActionCards).cards]


# The oracle


def _any_deck(rng: Random) -> dict[str, int]:
    rerolls = rng.randint(0, 8)
    return {card: n for card, n in (("reroll", rerolls), ("take-back", 8 - rerolls)) if n}


_DECK = Switch(
    {"reroll": 5, "take-back": 5},
    "boulevard.action-cards.cards",
    samples=[{"reroll": 1, "take-back": 7}],
    borderline=[{"reroll": cards} for cards in range(1, 9)],
    draw=_any_deck,
    read=lambda value: counts(value, "action-deck", lambda card: slug(card, "a card")),
    deals=("boulevard.action-cards.cards",),
)


def _judge_setup(proposal: Proposal) -> Judgement:
    cards = sum(proposal.rulings.get("action-deck", _DECK.default).values())
    return Judgement([("boulevard.action-cards.cards",)] * (cards < proposal.players))


def _actions(_players: int) -> list[Action]:
    return [DealActionCard("reroll"), DealActionCard("take-back"), Reroll(), *map(TakeBack, FACES)]


def _awaited(state: State, usual: Awaited) -> Awaited:
    if isinstance(state.phase, DealingActionCards):
        left = Counter(dict(state.setup.action_deck)) - Counter(_held(state))
        return Awaited(
            "boulevard.action-cards.deal",
            (DealActionCard,),
            heap=tuple(left.elements()),
            outcome_clauses=("boulevard.action-cards.cards",),
        )
    return Awaited(usual.clause, (*usual.kinds, Reroll, TakeBack)) if state.roll else usual


def _judge(state: State, action: Action) -> Judgement | None:
    if not isinstance(action, Reroll | TakeBack):
        return None
    card, needed = _held(state)[state.turn], str(action).split()[0]
    clause, faults = f"boulevard.action-cards.{needed}", list[Fault]()
    if card != needed:
        faults.append(("boulevard.action-cards.once" if card == "used" else clause,))
    if isinstance(action, TakeBack):
        colours = {bet.colour for bet in state.casinos[action.casino - 1].bets}
        if state.turn not in colours:
            faults.append((colours and "boulevard.action-cards.own-dice", clause))
    return Judgement(faults, [clause])


# The model


def _opening(model: Model) -> Phase | None:
    if None not in model.extra(ActionCards).cards:
        return None
    model.cite("boulevard.action-cards.order", "vegas.turn.first")
    return DealingActionCards()


def _deal(model: Model, dealt: DealActionCard) -> None:
    deal_card(model, "boulevard.action-cards", ActionCards, dealt.card)


def _reroll(model: Model, _reroll: Reroll) -> None:
    _use(model, "boulevard.action-cards.reroll")


def _take_back(model: Model, card: TakeBack) -> None:
    _use(model, "boulevard.action-cards.take-back", "vegas.turn.place")
    there = model.bets[card.casino]
    model.hands[model.turn] += [die.kind for colour, die in there if colour == model.turn]
    there[:] = [bet for bet in there if bet.colour != model.turn]
    model.cite("boulevard.action-cards.own-dice", "vegas.turn.place", when=there)


def _use(model: Model, clause: str, *amended: str) -> None:
    """Use the card up. Its player rolls again."""
    model.tell(clause, "vegas.turn.roll", *amended)
    model.cite("boulevard.action-cards.once")
    cards = replaced(model.extra(ActionCards).cards, model.turn, "used")
    model.extras[ActionCards], model.phase = ActionCards(cards), Rolling()


def _after_payout(model: Model) -> None:
    model.cite("boulevard.action-cards.reshuffle")
    model.extras[ActionCards] = ActionCards((None,) * model.setup.players)


# Positions, records and the table as numbers


def _read_card(value: object, name: str) -> object:
    return word(*_CARDS, "none")("none" if value is None else value, name)


def _holdings(state: State, fields: Fields) -> State:
    cards = each(fields, "action_cards", ["none"] * state.setup.players)
    return with_extra(state, ActionCards(tuple(None if card == "none" else card for card in cards)))


def _decided(step: Step[State]) -> dict[str, object]:
    casinos = [step.after.casinos[each.casino - 1] for each in step.told(TakenBack)]
    white = any(bet.colour == WHITE for casino in casinos for bet in casino.bets)
    return {"boulevard.action-cards.own-dice": white}


def _extra(table: Layout) -> ActionCards:
    deck = [card for card, count in table.setup.action_deck for _ in range(count)]
    held = table.rng.sample(deck, table.setup.players)
    return ActionCards(tuple(table.rng.choice([card, card, "used"]) for card in held))


def _features(state: State) -> dict[str, Feature]:
    seats = range(state.setup.players)
    return {"action_cards": grid(enumerate(_held(state)), seats, _CARDS, most=1)}


# The proofs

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
    switches={"action-deck": _DECK},
    judge_setup=_judge_setup,
    actions=_actions,
    awaited=_awaited,
    judge=_judge,
    plays={
        (DealingActionCards, DealActionCard): _deal,
        (Choosing, Reroll): _reroll,
        (Choosing, TakeBack): _take_back,
    },
    opening=_opening,
    after_payout=_after_payout,
    verbs={
        "action-card": lambda rest: DealActionCard(slug(rest, "an action card")),
        "reroll": alone(Reroll()),
        "take-back": lambda rest: TakeBack(number(rest, "the casino")),
    },
    fields={"action_cards": Field(row(_read_card), _held)},
    holdings=_holdings,
    decided=_decided,
    extra=_extra,
    facts=lambda state, seat: {"Card": _held(state)[seat]},
    cards=lambda setup: [DealActionCard(card) for card, _ in setup.action_deck],
    features=_features,
    proofs=_proofs,
    shown_in={"boulevard.action-cards": f"{protocol.ANY_DICE} action_cards turn expects"},
)
