"""Las Vegas tables that random play seldom reaches, and actions that are nearly legal.

A table is laid out on a model as a round ends, and then wound back.
"""

from collections.abc import Container, Iterator
from functools import cache
from itertools import cycle, groupby
from random import Random

from attrs import evolve

from dicespec.core.chance import FACES
from dicespec.core.game import Action
from dicespec.engine.kit import Positions, Theme
from dicespec.engine.oracle import Proposal
from dicespec.kits.las_vegas.model import Model
from dicespec.kits.las_vegas.oracle import actions_of, all_actions, awaited
from dicespec.kits.las_vegas.variants import box, descending, variants
from dicespec.las_vegas import PLAIN, VARIANTS, WHITE_DIE, Deal, Die, Roll, Setup
from dicespec.las_vegas.boulevard import Kick
from dicespec.las_vegas.dice import Bet, Kind
from dicespec.las_vegas.state import Casino, Choosing, Extra, Rolling, State

_THEMES = (
    Theme(("extra-dice", "phantom"), players=5),
    Theme(("large-dice", "slot-machine", "phantom")),
    Theme(("large-dice", "slot-machine", "kickers", "action-cards", "phantom")),
    Theme(("big-bills", "rainbow-bills", "bonus-cards", "action-cards")),
    Theme(("phantom",), players=3),
)


def mid_round(setup: Setup, rng: Random) -> State:
    """Lay out any stage of a round."""
    table = _under_way(setup, rng)
    _place(table, rng, alike=0, casinos=rng.randint(2, 6))
    _wind_back(table, rng, share=rng.choice([0.05, 0.1, 0.2, 0.5]))
    return _state(table, rng)


def multiway_tie(setup: Setup, rng: Random) -> State:
    """Lay out a round whose last die leaves several colours level, or all of them."""
    table = _under_way(setup, rng)
    _place(table, rng, alike=rng.randint(2, max(3, table.box.colours)), casinos=rng.randint(1, 5))
    _wind_back(table, rng, share=0)
    return _state(table, rng)


def empty_deck(setup: Setup, rng: Random) -> State:
    """Lay out the end of a round with at most two bills undealt, and a few returned."""
    table = dealt(setup, rng, rng.randint(min(2, setup.rounds), setup.rounds))
    table.deck.sort(key=lambda bill: bill not in table.box.spendable or rng.random() < 0.7)
    _share_out(table, rng, rng.randint(0, 2), rng.choice([0, 0, 1, 3]))
    _place(table, rng, alike=0, casinos=6)
    return _state(table, rng)


def level_finish(setup: Setup, rng: Random) -> State:
    """Lay out the last die of a game in which several colours have won the same money."""
    table, money = dealt(setup, rng, setup.rounds), rng.randrange(20_000, 160_000, 10_000)
    for won in rng.sample(table.won, len(table.won)):
        won.extend(_take_exactly(table, rng, money - rng.choice([0, 0, 0, 10_000])))
    _place(table, rng, alike=table.box.colours + 1, casinos=1)
    return _state(table, rng)


def dealt(setup: Setup, rng: Random, round_: int) -> Model:
    """Deal to the casinos from a shuffled deck. There are no dice yet."""
    boxed = box(setup)
    casinos, hands, won = (Casino(),) * boxed.casinos, ((),) * setup.players, ((),) * boxed.colours
    table = Model(State(setup, round_, 0, Rolling(), casinos, hands, won, boxed.bills, (), ()))
    table.deck = rng.sample(table.deck, len(table.deck))
    while table.deck and (casino := table.first_short()):
        table.piles[casino].append(table.deck.pop())
    return table


def _under_way(setup: Setup, rng: Random) -> Model:
    table = dealt(setup, rng, rng.randint(1, setup.rounds))
    _share_out(table, rng, max(0, len(table.deck) - 8 * (table.round - 1)), rng.randint(0, 5))
    return table


def _share_out(table: Model, rng: Random, undealt: int, returned: int) -> None:
    """Let earlier rounds have used up all but so many bills."""
    table.deck, used = table.deck[:undealt], table.deck[undealt:]
    for bill in (bill for bill in used if bill not in table.box.spendable):
        heap = table.returned if len(table.returned) < returned else rng.choice(table.won)
        heap.append(bill)


def _take_exactly(table: Model, rng: Random, money: int) -> list[int]:
    """Take bills that add up to this, or as near as the deck allows."""
    for _ in range(8):
        bills: list[int] = []
        for bill in rng.sample(table.deck, len(table.deck)):
            if bill not in table.box.spendable and sum(bills) + bill <= money:
                bills.append(bill)
        if sum(bills) == money:
            break
    for bill in bills:
        table.deck.remove(bill)
    return bills


def final_dice(setup: Setup) -> dict[int, list[Kind]]:
    """List the dice of each colour that are on the casinos when a round ends."""
    boxed = box(setup)
    own = [kind for kind in boxed.hand if kind.colour is None and kind not in boxed.spendable]
    dice = dict.fromkeys(range(setup.players), own)
    return dice | {kind.colour: [*alike] for kind, alike in groupby(boxed.unseated) if kind.colour}


def _place(table: Model, rng: Random, alike: int, casinos: int) -> None:
    """Put every die on so many numbered casinos; so many colours do so in the same way."""
    dice = sorted(final_dice(table.setup).items())
    crowded, most = rng.sample(FACES, casinos), max(len(kinds) for _, kinds in dice)
    pattern = rng.choices(crowded, k=most)
    for rank, (colour, kinds) in enumerate(rng.sample(dice, len(dice))):
        for die in map(Die, pattern if rank < alike else rng.choices(crowded, k=most), kinds):
            table.bets[die.face].append(Bet(colour, die))


def _wind_back(table: Model, rng: Random, share: float) -> None:
    """Set up the variants' close calls, and return about this share of the dice to the hands."""
    for variant in table.variants:
        variant.arrange(table, rng, share)
    for number, bet in placed(table, range(table.setup.players)):
        if rng.random() < share:
            lift(table, number, bet, bet.colour)


def placed(table: Model, colours: Container[int]) -> list[tuple[int, Bet]]:
    """List the dice that these colours have placed, each with its casino."""
    return [(n, bet) for n, bets in table.bets.items() for bet in bets if bet.colour in colours]


def lift(table: Model, casino: int, bet: Bet, seat: int) -> None:
    """Take a die back into a hand."""
    table.bets[casino].remove(bet)
    table.hands[seat].append(bet.die.kind)


def extras(table: Model, rng: Random) -> tuple[Extra, ...]:
    """Make up the variants' records."""
    return tuple(variant.extra(table, rng) for variant in table.variants if variant.extra)


def _state(table: Model, rng: Random) -> State:
    """Return the table before a roll; or, if no die is in hand, before the last is placed."""
    if not any(table.hands):
        if own := [bet for n, bet in placed(table, range(table.setup.players)) if n in FACES]:
            seat, die = last = rng.choice(own)
            lift(table, die.face, last, seat)
        else:  # The hands are so small that every die in them is used up when it is placed.
            die = Die(1, table.box.hand[0])
            table.hands[0].append(die.kind)
        table.phase = Choosing(Roll([die]))
    table.extras = {type(extra): extra for extra in extras(table, rng)}
    table.turn = rng.choice([seat for seat, hand in enumerate(table.hands) if hand])
    table.restock()
    return table.table()


def impossible(state: State) -> Iterator[tuple[str, State, str]]:
    """Spoil a table in several ways. Yield what was done, the table, and the clause broken."""
    boxed = box(state.setup)
    extra = descending((*state.won[0], max(boxed.bills)))
    yield "a bill too many", evolve(state, won=(extra, *state.won[1:])), "vegas.setup.bills"
    if len(state.deck) > 1 and state.deck[0] not in boxed.spendable:
        yield "a bill too few", evolve(state, deck=state.deck[1:]), "vegas.setup.bills"
    if isinstance(state.phase, Rolling):
        first, *others = state.casinos
        bets = tuple(sorted((*first.bets, *[Bet(0, Die(1))] * (len(boxed.hand) + 1))))
        casinos = Casino(first.bills, bets), *others
        yield "too many dice on a casino", evolve(state, casinos=casinos), "vegas.setup.dice"
        late = evolve(state, round=state.setup.rounds + 1)
        yield "a round too many", late, "vegas.end.four-rounds"


def reaches(proposal: Proposal) -> dict[str, bool]:
    """Say whether a set-up brings into play each clause that only some do."""
    return {
        "vegas.setup.players": 2 <= proposal.players <= 5,
        "vegas.turn.skip": 2 <= proposal.players <= 8,
        **{clause: reached for v in variants() for clause, reached in v.reaches(proposal).items()},
    }


# Actions


def near_misses(state: State) -> list[Action]:
    """List actions that a careless program might allow here. Some may be legal."""
    due, near = awaited(state), list[Action]()
    if dice := [Die(2, kind) for kind in due.dice]:
        swapped = Die(2, PLAIN if dice[-1].kind != PLAIN else WHITE_DIE)
        rolls = (dice[1:], dice[:-1], [*dice, dice[0]], [*dice[:-1], swapped])
        near += map(Roll, filter(None, rolls))
    elif Deal in due.kinds:
        near += map(Deal, sorted({*box(state.setup).bills, 100_000} - set(state.deck))[-12:])
    elif due.heap:
        near += actions_of(state.setup, *due.kinds)
    return near + _one_of_each()


@cache
def _one_of_each() -> list[Action]:
    """List the first action of each kind that any variant has, in play or not."""
    return [next(alike) for _, alike in groupby(all_actions(VARIANTS, 1), type)]


def is_foreign(setup: Setup, action: Action) -> bool:
    """Whether an action has a verb or a piece of a variant that is not in play."""
    if isinstance(action, Roll):
        return not set(action.hand) <= box(setup).kinds
    if isinstance(action, Deal):
        return action.bill < 0 and action.bill not in box(setup).bills
    if isinstance(action, Kick) and action.kind not in box(setup).kinds:
        return True
    return type(action) not in map(type, actions_of(setup, Action))


def hasten(_state: State, action: Action, rng: Random) -> Action:
    """Crowd the dice onto a few casinos, where they tie."""
    if not isinstance(action, Roll):
        return action
    faces = rng.choice([(1,), (1,), (1,), (2,), (3,), (1, 2), (1, 2)])
    return Roll([Die(rng.choice(faces), die.kind) for die in action.dice])


def refit(wanted: Action, possible: Action) -> Action:
    """Give the dice that can be rolled the faces that were wanted."""
    if not (isinstance(wanted, Roll) and isinstance(possible, Roll)):
        return possible
    faces = cycle(die.face for die in wanted.dice)
    return Roll([Die(next(faces), die.kind) for die in possible.dice])


POSITIONS = Positions(
    edges=(mid_round, multiway_tie, empty_deck, level_finish),
    sample=(40, 200),
    near_misses=near_misses,
    impossible=impossible,
    hasten=hasten,
    stage=lambda state: state.round,
    reaches=reaches,
    themes=lambda: _THEMES,
    is_foreign=is_foreign,
    refit=refit,
)
