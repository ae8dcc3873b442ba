"""What the tools know of ``bonus-cards``. The rule is ``las_vegas/boulevard/bonus_cards.py``."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product

from attrs import evolve

from dicespec.core.game import Phase, replaced
from dicespec.engine.fields import Fields, each, row
from dicespec.engine.kit import Feature, Theme, grid, vector
from dicespec.engine.proofs import Check, Checker, Work, claim
from dicespec.engine.step import Step
from dicespec.engine.text import amount
from dicespec.kits.las_vegas.model import Model
from dicespec.kits.las_vegas.notation import read_money
from dicespec.kits.las_vegas.picture import briefly
from dicespec.kits.las_vegas.positions import Layout
from dicespec.kits.las_vegas.proofs import openings, tables
from dicespec.kits.las_vegas.reasons import at_work
from dicespec.kits.las_vegas.variant import Awaited, Field, Variant, box
from dicespec.las_vegas.boulevard.bonus_cards import Bonuses, DealBonusCard, DealingBonusCards
from dicespec.las_vegas.boulevard.events import BonusPaid
from dicespec.las_vegas.dice import Bet, Colour, Die
from dicespec.las_vegas.setup import Setup
from dicespec.las_vegas.state import Extra, Over, State, extra, with_extra

BONUS = 50_000


# The oracle and the model


def cards_of(setup: Setup) -> list[int]:
    """List the cards in the box, by the bills that they name."""
    return [10_000 * n for n in range(1, 11) if n < 10 or "big-bills" in setup.variants]


def _awaited(state: State, usual: Awaited) -> Awaited:
    if not isinstance(state.phase, DealingBonusCards):
        return usual
    held = extra(state, Bonuses).cards
    return Awaited(
        "boulevard.bonus-cards.deal",
        (DealBonusCard,),
        heap=tuple(card for card in cards_of(state.setup) if card not in held),
        outcome_clauses=("boulevard.bonus-cards.cards",),
    )


def _opening(model: Model) -> Phase | None:
    if None not in model.extra(Bonuses).cards:
        return None
    model.cite("boulevard.bonus-cards.order", "vegas.turn.first")
    return DealingBonusCards()


def deal_card(model: Model, section: str, kind: type[Extra], card: object) -> None:
    """Give a card to the next seat from the First Player on, in the record of this ``kind``."""
    model.cite(f"{section}.cards")
    model.cite(f"{section}.order")
    model.tell(f"{section}.deal")
    held = model.extras[kind].cards
    seat = (model.first_player() + len(held) - held.count(None)) % len(held)
    model.extras[kind] = evolve(model.extras[kind], cards=replaced(held, seat, card))
    model.open_round()


def _deal(model: Model, card: DealBonusCard) -> None:
    deal_card(model, "boulevard.bonus-cards", Bonuses, card.bill)


def _after_payout(model: Model) -> None:
    """Each card pays once if its holder has won its bill, and is gathered in."""
    cards, paid = model.extra(Bonuses).cards, list(model.extra(Bonuses).paid)
    model.cite("boulevard.bonus-cards.reshuffle")
    model.cite("boulevard.bonus-cards.bonus")
    for seat, card in enumerate(cards):
        casinos = [each.number for each in model.scorings if each.awards.get(seat) == card]
        # Only the replacement of a rainbow bill can bring a bill to a casino this late.
        late = any(card not in model.before.casinos[number - 1].bills for number in casinos)
        model.cite("boulevard.bonus-cards.rainbow", when=late)
        model.cite("boulevard.bonus-cards.once", when=len(casinos) > 1)
        if casinos:
            model.tell("boulevard.bonus-cards.bonus")
            paid[seat] += BONUS
    model.extras[Bonuses], model.bonuses = Bonuses((None,) * len(cards), tuple(paid)), paid


def _review(model: Model) -> None:
    counted = isinstance(model.phase, Over) and any(model.bonuses)
    amended = "vegas.end.most-bills", "vegas.end.most-money"
    model.cite("boulevard.bonus-cards.bank", *amended, when=counted)


# Positions, records, the picture and the table as numbers


def _held(state: State) -> list[int]:
    return [card or 0 for card in extra(state, Bonuses).cards]


def _holdings(state: State, fields: Fields) -> State:
    cards, paid = (each(fields, key, [0] * len(state.hands)) for key in ("bonus_cards", "bonus"))
    return with_extra(state, Bonuses(tuple(card or None for card in cards), tuple(paid)))


def _decided(step: Step[State]) -> Mapping[str, object]:
    rare = "boulevard.bonus-cards.once", "boulevard.bonus-cards.rainbow"
    return at_work(step, *rare) if step.told(BonusPaid) else {}


def _extra(table: Layout) -> Bonuses:
    """Deal the cards. Some seats have a bonus in the place of a bill, and so the same money."""
    paid = [0] * table.setup.players
    for seat, won in enumerate(table.won):
        if table.round > 1 and BONUS in won and len(won) > 1 and table.rng.random() < 0.7:
            table.returned.append(won.pop(won.index(BONUS)))
            paid[seat] = BONUS
    return Bonuses(tuple(table.rng.sample(cards_of(table.setup), len(paid))), tuple(paid))


def _facts(state: State, seat: Colour) -> dict[str, str]:
    return {"Bonus": briefly(card) if (card := _held(state)[seat]) else "none"}


def _features(state: State) -> dict[str, Feature]:
    setup, bonuses = state.setup, extra(state, Bonuses)
    return {
        "bonus_cards": grid(
            enumerate(bonuses.cards), range(setup.players), cards_of(setup), most=1
        ),
        "bonuses": vector([paid // BONUS for paid in bonuses.paid], setup.rounds),
    }


# The proofs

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
    actions=lambda _: map(DealBonusCard, range(10_000, 110_001, 10_000)),
    awaited=_awaited,
    plays={(DealingBonusCards, DealBonusCard): _deal},
    opening=_opening,
    after_payout=_after_payout,
    review=_review,
    verbs={"bonus-card": lambda rest: DealBonusCard(amount(rest, "a bonus card"))},
    fields={
        "bonus_cards": Field(row(read_money), _held),
        "bonus": Field(row(read_money), lambda state: list(extra(state, Bonuses).paid)),
    },
    holdings=_holdings,
    decided=_decided,
    reaches=lambda setup: {"boulevard.bonus-cards.rainbow": "rainbow-bills" in setup.variants},
    theme=Theme(("big-bills", "rainbow-bills", "bonus-cards", "action-cards")),
    extra=_extra,
    facts=_facts,
    cards=lambda setup: map(DealBonusCard, cards_of(setup)),
    features=_features,
    bonus=BONUS,
    proofs=_proofs,
    shown_in={
        "boulevard.bonus-cards": "money bonus; bonus_cards",
        "boulevard.bonus-cards.bank": "money bonus winners",
    },
)
