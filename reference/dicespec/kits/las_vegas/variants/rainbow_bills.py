"""What the tools know of ``rainbow-bills``. Its rule is in ``las_vegas/boulevard``."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import cycle, product

from attrs import evolve

from dicespec.engine.fields import Fields
from dicespec.engine.proofs import SETUPS, Case, Checker, Proof, Work, every_action, proves
from dicespec.engine.text import amount
from dicespec.kits.las_vegas import oracle, protocol
from dicespec.kits.las_vegas.model import Model
from dicespec.kits.las_vegas.notation import read_pieces
from dicespec.kits.las_vegas.proofs import piles, tables
from dicespec.kits.las_vegas.variants import Awaited, Box, CasinoField, Field, Names, Variant, box
from dicespec.las_vegas import Casino, Deal, Setup, State
from dicespec.las_vegas.boulevard.rainbow_bills import RAINBOW, Replacing

# The oracle and the model


def _box(boxed: Box, _setup: Setup) -> Box:
    boxed = boxed.with_bills(RAINBOW, 6, "boulevard.rainbow-bills.deck")
    return evolve(boxed, worths={RAINBOW: 40_000}, spendable=(*boxed.spendable, RAINBOW))


def _awaited(state: State) -> Awaited:
    return Awaited("boulevard.rainbow-bills.replace", (Deal,), heap=state.deck)


def _rainbows(model: Model) -> list[int]:
    """List the casinos that hold a rainbow bill."""
    return [number for number, pile in model.piles.items() if RAINBOW in pile]


def _before_payout(model: Model) -> bool:
    """The payout waits for each rainbow bill's replacement, while there is a bill to deal."""
    if _rainbows(model) and model.deck:
        model.cite("boulevard.rainbow-bills.replace", "vegas.payout.when", "vegas.turn.first")
        model.turn, model.phase = model.first_player(), Replacing()
        return True
    while left := _rainbows(model):
        model.tell("boulevard.rainbow-bills.unreplaced", "vegas.setup.bills")
        model.decided["boulevard.rainbow-bills.unreplaced"] = True
        _discard(model, left[0])
    return False


def _deal(model: Model, deal: Deal) -> None:
    first, *others = _rainbows(model)
    model.tell("boulevard.rainbow-bills.replace", "vegas.deal.order")
    model.cite("boulevard.rainbow-bills.order", "vegas.deal.order", when=others)
    model.rest_on("boulevard.rainbow-bills.again", "vegas.payout.when", when=deal.bill == RAINBOW)
    _discard(model, first)
    model.draw(first, deal.bill)
    model.close_round()
    unbet = not model.before.casinos[first - 1].bets
    model.decided["boulevard.rainbow-bills.order"] = unbet or _ran_out(model)


def _ran_out(model: Model) -> bool:
    return bool({"vegas.deal.reshuffle", "boulevard.rainbow-bills.unreplaced"} & set(model.told))


def _discard(model: Model, casino: int) -> None:
    model.cite("boulevard.rainbow-bills.leave", "vegas.setup.bills")
    model.piles[casino].remove(RAINBOW)


def _review(model: Model) -> None:
    amended = "vegas.deal.minimum", "vegas.deal.enough"
    model.cite("boulevard.rainbow-bills.minimum", *amended, when=RAINBOW in model.dealt_to)
    # A bill that had gone under the deck would count only once the deck ran out.
    model.decided["boulevard.rainbow-bills.leave"] = _ran_out(model) and _gone(model.table())


# Positions, records and the picture


def _gone(state: State) -> int:
    return box(state.setup).bills.count(RAINBOW) - oracle.all_bills(state).count(RAINBOW)


def _casino(laid: Casino, _setup: Setup, _number: int, fields: Fields) -> Casino:
    return Casino(laid.bills + (RAINBOW,) * fields.get("rainbows", 0), laid.bets)


def _lay_out(state: State, fields: Fields) -> State:
    left = Counter(state.deck) - Counter({RAINBOW: fields.get("rainbows_gone", 0)})
    under = (RAINBOW,) * fields.get("rainbows_returned", 0)
    return evolve(state, deck=tuple(left.elements()), returned=under)


def _note(state: State, _who: Names) -> str:
    return "$? is a rainbow bill." * any(RAINBOW in casino.bills for casino in state.casinos)


# The proofs


@proves(
    "boulevard.rainbow-bills.replace",
    "boulevard.rainbow-bills.order",
    "boulevard.rainbow-bills.again",
    "boulevard.rainbow-bills.leave",
    "boulevard.rainbow-bills.unreplaced",
)
def every_rainbow_bill_is_replaced(setups: Sequence[Setup]) -> Iterable[Case]:
    """Before the payout each rainbow bill leaves the game, for the next bill if there is one.

    Every way to have up to two rainbow bills on each casino, with every next bill, and with 0 to 2
    bills left to deal; the set-ups and the rounds taken in turn.
    """
    every = product(range(3), repeat=box(setups[0]).casinos)
    counts = (each for each in every if 0 < sum(each) <= box(setups[0]).bills.count(RAINBOW))
    return (partial(_replace, setup, each) for each, setup in zip(counts, cycle(setups)))


def _proofs(work: Work) -> Iterator[Proof]:
    name, clause = "every_rainbow_pile_is_just_enough", "boulevard.rainbow-bills.minimum"
    dealt = piles.every_pile_is_just_enough.restated(name, clause)
    setups = work.setups(("rainbow-bills",))
    yield dealt.of(setups[:1], piles.too_many(setups[:1], work))
    yield every_rainbow_bill_is_replaced.of(setups)


def _replace(setup: Setup, counts: Sequence[int], checker: Checker) -> None:
    # One more bill closes a pile that a rainbow bill leaves short.
    closers = [bill for bill in box(setup).bills if bill != RAINBOW][: len(counts)]
    made = ((*closers[at : at + 1] * (n == 1), *[RAINBOW] * n) for at, n in enumerate(counts))
    given = tuple((number, pile) for number, pile in enumerate(made, 1) if pile)
    deck, seat = tables.dealt(setup, given)[1], counts.count(1) % setup.players
    round_ = counts.count(2) % setup.rounds + 1
    for left in ({}, *(tables.heaps(setup, deck, *sizes) for sizes in [(0, 0), (1, 0), (1, 1)])):
        last = tables.last_die(setup, seat, {}, piles=given, round=round_, **left)
        if isinstance((table := checker.play(*last)).phase, Replacing):
            every_action(table, checker)


VARIANT = Variant(
    name="rainbow-bills",
    box=_box,
    waits={Replacing: _awaited},
    plays={(Replacing, Deal): _deal},
    before_payout=_before_payout,
    review=_review,
    verbs={"deal": lambda rest: Deal(RAINBOW if rest == "rainbow" else amount(rest))},
    fields={
        "rainbows_gone": Field(read_pieces, _gone, "vegas.setup.bills", in_view=False),
        "rainbows_returned": Field(
            read_pieces, lambda at: at.returned.count(RAINBOW), in_view=False, for_house_rules=True
        ),
    },
    casino_fields={"rainbows": CasinoField(read_pieces, lambda _, at: at.bills.count(RAINBOW))},
    casino=_casino,
    lay_out=_lay_out,
    note=_note,
    proofs=_proofs,
    also_proved={SETUPS: ["boulevard.rainbow-bills.deck"]},
    shown_in={
        "boulevard.rainbow-bills": f"{protocol.WINNINGS} {protocol.DEAL}",
        "boulevard.rainbow-bills.deck": protocol.DECK,
    },
)
