"""What the tools know of ``bonus-cards`` and ``action-cards``, which are dealt in the same way.

The rules are ``bonus_cards.py`` and ``action_cards.py`` in ``las_vegas/boulevard``.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle, product
from random import Random

from attrs import evolve

from dicespec.core.chance import FACES
from dicespec.core.game import Phase, replaced
from dicespec.engine.fields import Fields, alone, counts, each, row, word
from dicespec.engine.kit import Switch
from dicespec.engine.oracle import Fault, Judgement, Proposal
from dicespec.engine.proofs import Case, Checker, Proof, Work, every_action, proves
from dicespec.engine.text import amount, number, slug
from dicespec.engine.views import Feature, grid, vector
from dicespec.kits.las_vegas import notation, protocol, views
from dicespec.kits.las_vegas.model import Model
from dicespec.kits.las_vegas.proofs import every_round_opens_in_order, tables
from dicespec.kits.las_vegas.variants import Awaited, Field, Variant, box
from dicespec.las_vegas import WHITE, Die, Setup
from dicespec.las_vegas.boulevard import DealActionCard, DealBonusCard, Reroll, TakeBack
from dicespec.las_vegas.boulevard.action_cards import ActionCards, DealingActionCards
from dicespec.las_vegas.boulevard.bonus_cards import Bonuses, DealingBonusCards
from dicespec.las_vegas.dice import Bet, Colour
from dicespec.las_vegas.state import Choosing, Extra, Over, Rolling, State, extra, with_extra

BONUS = 50_000
_CARDS = ("reroll", "take-back", "used")
_Dealt = DealBonusCard | DealActionCard


def _opening(section: str, kind: type[Extra], dealing: type[Phase], model: Model) -> Phase | None:
    """Cards are dealt until every seat has one, in the record of this ``kind``."""
    if None not in model.extras[kind].cards:
        return None
    model.cite(f"{section}.order", "vegas.turn.first")
    return dealing()


def _deal(section: str, kind: type[Extra], model: Model, dealt: _Dealt) -> None:
    """Give a card to the next seat from the First Player on."""
    model.cite(f"{section}.cards")
    model.cite(f"{section}.order")
    model.tell(f"{section}.deal")
    held = model.extras[kind].cards
    card = dealt.bill if isinstance(dealt, DealBonusCard) else dealt.card
    seat = (model.first_player() + len(held) - held.count(None)) % len(held)
    model.extras[kind] = evolve(model.extras[kind], cards=replaced(held, seat, card))
    model.open_round()


# Bonus cards


def _bonus_cards(setup: Setup) -> list[int]:
    """List the cards in the box, by the bills that they name."""
    return [10_000 * n for n in range(1, 11) if n < 10 or "big-bills" in setup.variants]


def _await_bonus_card(state: State) -> Awaited:
    held = extra(state, Bonuses).cards
    left = tuple(card for card in _bonus_cards(state.setup) if card not in held)
    due = Awaited("boulevard.bonus-cards.deal", (DealBonusCard,), heap=left)
    return due._replace(outcome_clauses=("boulevard.bonus-cards.cards",))


def _pay_bonuses(model: Model) -> None:
    """Each card pays once if its holder has won its bill, and is gathered in."""
    cards, paid = model.extras[Bonuses].cards, list(model.extras[Bonuses].paid)
    model.cite("boulevard.bonus-cards.reshuffle")
    model.cite("boulevard.bonus-cards.bonus")
    for seat, card in enumerate(cards):
        casinos = [each.number for each in model.scorings if each.awards.get(seat, 0) == card]
        # Only the replacement of a rainbow bill can bring a bill to a casino this late.
        late = any(card not in model.before.casinos[number - 1].bills for number in casinos)
        model.rest_on("boulevard.bonus-cards.rainbow", when=late)
        model.rest_on("boulevard.bonus-cards.once", when=len(casinos) > 1)
        if casinos:
            model.tell("boulevard.bonus-cards.bonus")
            paid[seat] += BONUS
    model.extras[Bonuses], model.bonuses = Bonuses((None,) * len(cards), tuple(paid)), paid


def _review_bonuses(model: Model) -> None:
    counted = isinstance(model.phase, Over) and any(model.bonuses)
    amended = "vegas.end.most-bills", "vegas.end.most-money"
    model.cite("boulevard.bonus-cards.bank", *amended, when=counted)


def _bonus_cards_held(state: State) -> list[int]:
    return [card or 0 for card in extra(state, Bonuses).cards]


def _lay_out_bonuses(state: State, fields: Fields) -> State:
    cards, paid = (each(fields, key, [0] * len(state.hands)) for key in ("bonus_cards", "bonus"))
    return with_extra(state, Bonuses(tuple(card or None for card in cards), tuple(paid)))


def _any_bonuses(table: Model, rng: Random) -> Bonuses:
    """Deal the cards. Some seats have a bonus in the place of a bill, and so the same money."""
    paid = [0] * table.setup.players
    for seat, won in enumerate(table.won):
        if table.round > 1 and BONUS in won and len(won) > 1 and rng.random() < 0.7:
            table.returned.append(won.pop(won.index(BONUS)))
            paid[seat] = BONUS
    return Bonuses(tuple(rng.sample(_bonus_cards(table.setup), len(paid))), tuple(paid))


def _bonus_facts(state: State, seat: Colour) -> dict[str, str]:
    return {"Bonus": views.briefly(card) if (card := _bonus_cards_held(state)[seat]) else "none"}


def _bonus_features(state: State) -> dict[str, Feature]:
    setup, bonuses = state.setup, extra(state, Bonuses)
    held = grid(enumerate(bonuses.cards), range(setup.players), _bonus_cards(setup), most=1)
    paid = vector([money // BONUS for money in bonuses.paid], setup.rounds)
    return {"bonus_cards": held, "bonuses": paid}


def _prove_dealing(kind: str) -> Proof:
    clauses = (f"boulevard.{kind}-cards.{name}" for name in ("cards", "deal", "order"))
    claim = f"Each player is dealt one {kind} card at random, from the First Player on."
    name = f"every_{kind}_card_is_dealt_in_turn"
    return every_round_opens_in_order.restated(name, *clauses, claim=claim)


@proves(
    "boulevard.bonus-cards.bonus", "boulevard.bonus-cards.once", "boulevard.bonus-cards.reshuffle"
)
def every_bonus_is_paid_once(setups: Sequence[Setup]) -> Iterator[Case]:
    """A card earns one bonus if its holder wins a bill of its value, and is then gathered in.

    Every seat with every card, as it or the next seat wins each bill once or twice.
    """
    for setup in setups:
        for seat, card in product(range(setup.players), _bonus_cards(setup)):
            yield partial(_bonus, setup, seat, card)


def _prove_bonuses(work: Work) -> list[Proof]:
    setups = work.setups(("big-bills", "bonus-cards"))
    return [_prove_dealing("bonus").of(setups), every_bonus_is_paid_once.of(setups)]


def _bonus(usual: Setup, seat: int, card: int, checker: Checker) -> None:
    cards, seats, minimum = _bonus_cards(usual), usual.players, box(usual).minimum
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


BONUS_CARDS = Variant(
    name="bonus-cards",
    actions=lambda _: map(DealBonusCard, range(10_000, 110_001, 10_000)),
    waits={DealingBonusCards: _await_bonus_card},
    plays={(DealingBonusCards, DealBonusCard): partial(_deal, "boulevard.bonus-cards", Bonuses)},
    opening=partial(_opening, "boulevard.bonus-cards", Bonuses, DealingBonusCards),
    after_payout=_pay_bonuses,
    review=_review_bonuses,
    verbs={"bonus-card": lambda rest: DealBonusCard(amount(rest, "a bonus card"))},
    fields={
        "bonus_cards": Field(row(notation.read_money), _bonus_cards_held),
        "bonus": Field(row(notation.read_money), lambda state: list(extra(state, Bonuses).paid)),
    },
    lay_out=_lay_out_bonuses,
    reaches=lambda setup: {"boulevard.bonus-cards.rainbow": "rainbow-bills" in setup.variants},
    extra=_any_bonuses,
    facts=_bonus_facts,
    cards=lambda setup: map(DealBonusCard, _bonus_cards(setup)),
    features=_bonus_features,
    bonus=BONUS,
    proofs=_prove_bonuses,
    shown_in={
        "boulevard.bonus-cards": "money bonus; bonus_cards",
        "boulevard.bonus-cards.bank": "money bonus winners",
    },
)


# Action cards


def _action_cards_held(state: State) -> list[str]:
    return [card or "none" for card in extra(state, ActionCards).cards]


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


def _judge_deck(proposal: Proposal) -> Judgement:
    cards = sum(proposal.rulings.get("action-deck", _DECK.default).values())
    return Judgement([("boulevard.action-cards.cards",)] * (cards < proposal.players))


def _await_action_card(state: State) -> Awaited:
    left = Counter(dict(state.setup.action_deck)) - Counter(_action_cards_held(state))
    due = Awaited("boulevard.action-cards.deal", (DealActionCard,), heap=tuple(left.elements()))
    return due._replace(outcome_clauses=("boulevard.action-cards.cards",))


def _judge_card(state: State, action: Reroll | TakeBack) -> Judgement:
    card, needed = _action_cards_held(state)[state.turn], str(action).split()[0]
    clause, faults = f"boulevard.action-cards.{needed}", list[Fault]()
    if card != needed:
        faults.append(("boulevard.action-cards.once" if card == "used" else clause,))
    if isinstance(action, TakeBack):
        colours = {bet.colour for bet in state.casinos[action.casino - 1].bets}
        if state.turn not in colours:
            faults.append((colours and "boulevard.action-cards.own-dice", clause))
    return Judgement(faults, [clause])


def _take_back(model: Model, card: TakeBack) -> None:
    _use(model, "boulevard.action-cards.take-back", "vegas.turn.place")
    there = model.bets[card.casino]
    model.hands[model.turn] += [die.kind for colour, die in there if colour == model.turn]
    there[:] = [bet for bet in there if bet.colour != model.turn]
    model.cite("boulevard.action-cards.own-dice", "vegas.turn.place", when=there)
    model.decided["boulevard.action-cards.own-dice"] = any(bet.colour == WHITE for bet in there)


def _use(model: Model, clause: str, *amended: str) -> None:
    """Use the card up. Its player rolls again."""
    model.tell(clause, "vegas.turn.roll", *amended)
    model.cite("boulevard.action-cards.once")
    cards = replaced(model.extras[ActionCards].cards, model.turn, "used")
    model.extras[ActionCards], model.phase = ActionCards(cards), Rolling()


def _gather_in(model: Model) -> None:
    model.cite("boulevard.action-cards.reshuffle")
    model.extras[ActionCards] = ActionCards((None,) * model.setup.players)


def _read_card(value: object, name: str) -> object:
    return word(*_CARDS, "none")("none" if value is None else value, name)


def _lay_out_action_cards(state: State, fields: Fields) -> State:
    cards = each(fields, "action_cards", ["none"] * state.setup.players)
    return with_extra(state, ActionCards(tuple(None if card == "none" else card for card in cards)))


def _any_action_cards(table: Model, rng: Random) -> ActionCards:
    deck = [card for card, count in table.setup.action_deck for _ in range(count)]
    held = rng.sample(deck, table.setup.players)
    return ActionCards(tuple(rng.choice([card, card, "used"]) for card in held))


def _action_features(state: State) -> dict[str, Feature]:
    seats = range(state.setup.players)
    return {"action_cards": grid(enumerate(_action_cards_held(state)), seats, _CARDS, most=1)}


@proves(
    "boulevard.action-cards.reroll",
    "boulevard.action-cards.take-back",
    "boulevard.action-cards.own-dice",
    "boulevard.action-cards.once",
)
def every_action_card_is_played_once(setups: Sequence[Setup]) -> Iterator[Case]:
    """A card throws the roll away, and a take-back returns the player's own dice from one casino.

    Every seat with each card or a used one, and every part of its other dice on a casino, alone or
    beside a die of every colour; the casinos taken in turn.
    """
    for setup in setups:
        for seat, card in product(range(setup.players), (*dict(setup.action_deck), "used")):
            yield partial(_play_card, setup, seat, card)


def _prove_action_cards(work: Work) -> list[Proof]:
    cards = "large-dice", "bonus-cards", "action-cards", "phantom"
    setups = work.setups(cards, cards[:3], cards[2:3])
    return [_prove_dealing("action").of(setups), every_action_card_is_played_once.of(setups)]


def _play_card(setup: Setup, seat: int, card: str, checker: Checker) -> None:
    dice, cards = tables.dice_of(setup), replaced(("used",) * setup.players, seat, card)
    trials = product(tables.parts_of(dice[seat][1:]), (0, 1))
    for (own, others), casino in zip(trials, cycle(FACES)):
        there = {colour: kinds[:others] for colour, kinds in dice.items()} | {seat: list(own)}
        bets = tables.bets_on(casino, there.items())
        table = tables.rolled(setup, seat, [Die(casino, box(setup).hand[0])], {casino: bets})
        every_action(with_extra(table, ActionCards(cards)), checker)


ACTION_CARDS = Variant(
    name="action-cards",
    switches={"action-deck": _DECK},
    judge_setup=_judge_deck,
    actions=lambda _: [*map(DealActionCard, _CARDS[:2]), Reroll(), *map(TakeBack, FACES)],
    waits={DealingActionCards: _await_action_card},
    judges={Reroll: _judge_card, TakeBack: _judge_card},
    plays={
        (DealingActionCards, DealActionCard): partial(_deal, "boulevard.action-cards", ActionCards),
        (Choosing, Reroll): lambda model, _: _use(model, "boulevard.action-cards.reroll"),
        (Choosing, TakeBack): _take_back,
    },
    opening=partial(_opening, "boulevard.action-cards", ActionCards, DealingActionCards),
    after_payout=_gather_in,
    verbs={
        "action-card": lambda rest: DealActionCard(slug(rest, "an action card")),
        "reroll": alone(Reroll),
        "take-back": lambda rest: TakeBack(number(rest, "the casino")),
    },
    fields={"action_cards": Field(row(_read_card), _action_cards_held)},
    lay_out=_lay_out_action_cards,
    extra=_any_action_cards,
    facts=lambda state, seat: {"Card": _action_cards_held(state)[seat]},
    cards=lambda setup: [DealActionCard(card) for card, _ in setup.action_deck],
    features=_action_features,
    proofs=_prove_action_cards,
    shown_in={"boulevard.action-cards": f"{protocol.ANY_DICE} action_cards {protocol.ROUND}"},
)
