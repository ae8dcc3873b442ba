"""Las Vegas's actions, views and positions as text and data."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache, partial
from itertools import chain
from numbers import Integral

from attrs import evolve

from dicespec import las_vegas
from dicespec.core import house
from dicespec.core.chance import FACES
from dicespec.core.checks import listed, shown, whole
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Phase
from dicespec.core.wording import dollars, thousands_hint
from dicespec.engine import fields as read
from dicespec.engine.fields import Fields, Reader, Shape, Verbs
from dicespec.engine.kit import Notation
from dicespec.engine.text import amount, folded, number
from dicespec.kits.las_vegas.oracle import all_bets
from dicespec.kits.las_vegas.variants import Field, variants
from dicespec.las_vegas.deal import restock, short_casino
from dicespec.las_vegas.dice import PLAIN, WHITE, WHITE_DIE, Bet, Deal, Die, Kind, Pass, Place, Roll
from dicespec.las_vegas.events import casino_name, faces
from dicespec.las_vegas.game import check_position, phase_due
from dicespec.las_vegas.setup import Setup
from dicespec.las_vegas.state import (
    DEALING,
    Bills,
    Casino,
    Choosing,
    State,
    holding_the_card,
    largest_first,
)

# No count of pieces comes near the bound, and so a wild one costs no memory.
read_pieces = partial(whole, low=0, high=100)
read_counts = read.row(read_pieces)
read_money = partial(amount, low=0)
read_bills = read.heap(amount, reverse=True)


# Actions and switches


@cache
def verbs() -> Verbs:
    """Return a reader for each kind of action."""
    return {
        "deal": lambda rest: Deal(amount(rest)),
        "roll": lambda rest: Roll(read_dice(rest)),
        "place": lambda rest: Place(number(rest, "the number to place")),
        "pass": read.alone(Pass),
        **{verb: reader for variant in variants() for verb, reader in variant.verbs.items()},
    }


@cache
def _kinds() -> dict[str, Kind]:
    theirs = (kind for variant in variants() for kind in variant.kinds)
    return {kind.mark: kind for kind in (PLAIN, WHITE_DIE, *theirs)}


@lru_cache(maxsize=256)  # The rules remember recent rolls, which are smaller if they share dice.
def _read_die(text: str) -> Die:
    kinds = _kinds()
    found = re.fullmatch(r"(\d{1,9})(.*)", text)
    if not found or found[2] not in kinds:
        marks = ", ".join(sorted(filter(None, kinds)))
        raise InputError(f"{shown(text)} is no die; write a number, then its mark if any: {marks}")
    return Die(int(found[1]), kinds[found[2]])


def read_dice(text: object, name: str = "a roll") -> list[Die]:
    """Read ``1 1w 5``, or ``11w5``."""
    return [_read_die(word) for word in read.dice_words(folded(text, name), _kinds())]


def read_faces(value: object, name: str) -> str:
    """Read dice, and write them as a view does."""
    return faces(tuple(sorted(read_dice(read.spaced(value, name), name))))


def read_deck(value: object) -> object:
    """Read a table of counts, or the year of a box."""
    if not isinstance(value, str | Integral):
        return read.counts(value, "deck", amount)
    year = folded(value, "deck") if isinstance(value, str) else int(value)
    return dict(Setup(2, deck=year).deck)


def doubts(settings: Fields) -> Iterator[str]:
    """Find a sum under $1,000 beside larger ones. A game of small money alone is no slip."""
    standard = Setup(2)
    deck = settings.get("deck", dict(standard.deck))
    minimum = settings.get("minimum", standard.minimum)
    if (small := min([*deck, minimum])) < 1_000 <= max([*deck, minimum]):
        what = "the deck has bills of" if small in deck else "the minimum is"
        yield f"{what} {dollars(small)}, beside sums of thousands; did you mean {small}k?"


# Writing a table


def view(state: State) -> Fields:
    """Return what the players see."""
    return {
        "round": state.round,
        "turn": None if state.is_over else state.turn,
        "expects": state.expects,
        "roll": faces(state.roll.dice) if state.roll else None,
        "casinos": [_casino_view(state.setup, *each) for each in enumerate(state.casinos, 1)],
        "hands": [sum(kind.colour is None for kind in hand) for hand in state.hands],
        "white": [hand.count(WHITE_DIE) for hand in state.hands],
        "won": [list(bills) for bills in state.won[: state.setup.players]],
        "money": list(state.money),
        "winners": list(state.winners),
        **{name: field.write(state) for name, field in _fields(state.setup) if field.in_view},
    }


def _casino_view(setup: Setup, number: int, casino: Casino) -> Fields:
    weights = [0] * setup.players
    for colour, die in casino.bets:
        if die.kind.colour is None:
            weights[colour] += die.kind.weight
    white = [bet.colour for bet in casino.bets].count(WHITE)
    fields = {"bills": _amounts(casino.bills), "dice": weights, "white": white}
    for variant in variants(setup.variants):
        for name, field in variant.casino_fields.items():
            if field.only in {None, number}:
                fields[name] = field.write(setup, casino)
    return fields


def position(state: State) -> Fields:
    """Return the view, and all that it does not show."""
    hidden = {name: field.write(state) for name, field in _fields(state.setup) if not field.in_view}
    hidden |= {"first_player": state.first_player} if state.setup.house_rules else {}
    heaps = {"deck": _amounts(state.deck), "returned": _amounts(state.returned)}
    return view(state) | heaps | hidden


def _fields(setup: Setup) -> list[tuple[str, Field]]:
    every = (named for variant in variants(setup.variants) for named in variant.fields.items())
    return [(name, each) for name, each in every if setup.house_rules or not each.for_house_rules]


def _amounts(bills: Bills) -> list[int]:
    """Leave out the bills that show no amount."""
    return [bill for bill in bills if bill > 0]


# Reading the fields of a position


def shape(setup: Setup) -> Shape:
    """Return a reader for each field."""
    return {
        "round": whole,
        "turn": read.nullable(whole),
        "expects": read.nullable(read.word("deal", "roll", "choice")),
        "roll": read.nullable(read_faces),
        "casinos": partial(_read_casinos, setup),
        "hands": read_counts,
        "white": read_counts,
        "won": read.row(read_bills),
        "money": read.row(read_money),
        "winners": read.heap(read.count),
        "deck": read_bills,
        "returned": read_bills,
        **({"first_player": partial(whole, low=0)} if setup.house_rules else {}),
        **{name: field.read for name, field in _fields(setup)},
    }


def defined_by(setup: Setup) -> dict[str, str]:
    """Name the clause that each field breaks when it disagrees with the rest of a position."""
    return {
        "hands": "vegas.setup.dice",
        "white": "vegas.phantom.share",
        "money": "vegas.end.most-money",
        "winners": "vegas.end.most-money",
        **{name: field.clause for name, field in _fields(setup) if field.clause},
    }


def _read_casinos(setup: Setup, value: object, name: str) -> Fields | list[Fields]:
    """Read a list of all the casinos, or a table of some by their numbers."""
    known: dict[str, Reader] = {"bills": read_bills, "dice": read_counts, "white": read_pieces}
    known |= {key: field.read for each in variants() for key, field in each.casino_fields.items()}
    readers: dict[str, Reader] = {
        str(n): read.some_of({key: known[key] for key in _casino_view(setup, n, Casino())})
        for n in range(1, len(setup.ruleset.casinos) + 1)
    }
    if isinstance(value, Mapping):
        given = read.table(value, name, readers)
        return {n: readers[n](casino, f"casino {n}") for n, casino in given.items()}
    # A list of the wrong length breaks a rule, which is for the lay-out to say.
    every = read.numbered(list(listed(value, name)))
    return [readers.get(n, read.some_of(known))(every[n], f"casino {n}") for n in every]


# Laying a position out, and working out what it leaves out


def lay_out(setup: Setup, fields: Fields) -> State:
    """Make a table of fields that have been read, or refuse one that is impossible."""
    given, wanted = fields.get("casinos", {}), len(setup.ruleset.casinos)
    if isinstance(given, list) and len(given) != wanted:
        reason = f"this game has {wanted} casinos, not {len(given)}"
        raise RuleViolation("vegas.setup.casinos", reason)
    casinos = (casino(setup, n, read.numbered(given).get(str(n), {})) for n in range(1, wanted + 1))
    state = evolve(las_vegas.start(setup), round=fields.get("round", 1), casinos=tuple(casinos))
    state = holding_the_card(state, fields.get("first_player", state.first_player))
    turn = fields.get("turn")
    state = evolve(state, turn=state.first_player if turn is None else turn)
    state = _with_deck(_with_holdings(state, fields), fields)
    over = fields.get("expects", "") is None
    phase = setup.ruleset.ending(state, ())[0].phase if over else _phase(state, fields)
    check_position(state := evolve(state, phase=phase))
    return house.declared(state)


def casino(setup: Setup, number: int, fields: Fields) -> Casino:
    """Lay out one casino."""
    bets: list[Bet] = []
    if number in FACES:
        dice = enumerate(read.each(fields, "dice", [0] * setup.players))
        bets += [Bet(seat, Die(number)) for seat, placed in dice for _ in range(placed)]
        bets += [Bet(WHITE, Die(number, WHITE_DIE))] * fields.get("white", 0)
    laid = Casino(tuple(fields.get("bills", ())), tuple(bets))
    for variant in variants(setup.variants):
        laid = variant.casino(laid, setup, number, fields)
    if WHITE_DIE not in setup.ruleset.hand and any(bet.colour == WHITE for bet in laid.bets):
        raise RuleViolation("vegas.phantom.share", "only the phantom variant has white dice")
    return Casino(laid.bills, tuple(sorted(laid.bets)))


def _with_holdings(state: State, fields: Fields) -> State:
    """Give each player their bills, the dice that are not on a casino, and whatever else."""
    setup, bets = state.setup, all_bets(state)
    won: tuple[Bills, ...] = tuple(map(tuple, read.each(fields, "won", [()] * setup.players)))
    read.each(fields, "hands", [0] * setup.players)
    own = Counter(kind for kind in setup.ruleset.hand if kind.colour is None)
    placed = (Counter(die.kind for c, die in bets if c == seat) for seat in range(setup.players))
    hands = (tuple(sorted((own - dice).elements())) for dice in placed)
    state = evolve(state, won=won, hands=tuple(hands))
    for variant in variants(setup.variants):
        state = variant.lay_out(state, fields)
    return state


def _with_deck(state: State, fields: Fields) -> State:
    """Leave in the deck every bill that is nowhere else."""
    returned = (*fields.get("returned", ()), *state.returned)
    piles = (casino.bills for casino in state.casinos)
    boxed, out = set(state.setup.ruleset.deck), Counter(chain(returned, *state.won, *piles))
    for bill in (bill for bill in chain(out, fields.get("deck", ())) if bill not in boxed):
        reason = f"this game has no {dollars(bill)} bill{thousands_hint([bill], boxed)}"
        with house.unless_amended(state.setup):
            raise RuleViolation("vegas.setup.bills", reason)
    deck = largest_first((Counter(state.deck) - out).elements())
    state = evolve(state, returned=returned, deck=deck)
    if "deck" in fields:
        return evolve(state, deck=tuple(fields["deck"]) + deck[len(_amounts(deck)) :])
    return restock(state, ())[0]


def _phase(state: State, fields: Fields) -> Phase:
    """Work out what a game that is not over waits for."""
    if fields.get("roll") is not None:
        return Choosing(Roll(read_dice(fields["roll"])))
    if state.phase != DEALING:  # A variant's field has named it.
        return state.phase
    due, short = phase_due(state), short_casino(state)
    # A short casino is far more often a slip than a deal that is still under way.
    dealt = any(casino.bills for casino in state.casinos)
    if short and due == DEALING and dealt and "expects" not in fields:
        hint = 'if the deal is still under way, add expects = "deal"'
        reason = f"{casino_name(short)} is under the minimum; {hint}"
        raise RuleViolation("vegas.deal.minimum", reason)
    return due


NOTATION = Notation(
    verbs=verbs,
    view=view,
    position=position,
    shape=shape,
    lay_out=lay_out,
    defined_by=defined_by,
    basics=("round", "turn", "casinos"),
    seat_fields=("turn", "winners", "first_player"),
    turn_clause=lambda _: "vegas.turn.order",
    doubts=doubts,
)
