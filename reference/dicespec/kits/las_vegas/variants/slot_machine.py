"""What the tools know of ``slot-machine``. The rule is ``las_vegas/boulevard/slot_machine.py``."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, combinations, compress, cycle, permutations, product
from itertools import combinations_with_replacement as multisets
from random import Random

from attrs import astuple, evolve

from dicespec.core.chance import FACES
from dicespec.core.errors import InputError, RuleViolation
from dicespec.engine.assertions import expect
from dicespec.engine.fields import Fields, each, row, spaced
from dicespec.engine.oracle import Fault, Judgement
from dicespec.engine.proofs import SETUPS, Case, Checker, Proof, Work, every_action, proves
from dicespec.engine.text import number
from dicespec.kits.las_vegas import positions, protocol
from dicespec.kits.las_vegas.model import Model
from dicespec.kits.las_vegas.notation import read_dice, read_faces
from dicespec.kits.las_vegas.oracle import RANKS, showing
from dicespec.kits.las_vegas.proofs import payouts, tables
from dicespec.kits.las_vegas.variants import Box, CasinoField, Names, Variant, box
from dicespec.las_vegas.boulevard import LARGE, Slot
from dicespec.las_vegas.boulevard.events import SlotRanked
from dicespec.las_vegas.dice import PLAIN, WHITE, WHITE_DIE, Bet, Colour, Die, Kind, Stakes
from dicespec.las_vegas.events import faces
from dicespec.las_vegas.setup import Setup
from dicespec.las_vegas.state import Bills, Casino, Choosing, State

MACHINE = 7

#: Pairs of bets that are level on pips, or on which the pips and the highest number disagree.
_CLOSE_CALLS = (
    *(([1, 4], [2, 3]), ([2, 6], [3, 5]), ([1, 5], [3, 3]), ([6], [3, 3])),
    *(([1, 5], [3, 4]), ([1, 6], [4, 5]), ([1, 6], [4, 4])),
)


# The oracle and the model


def _box(boxed: Box, _setup: Setup) -> Box:
    return evolve(boxed, casinos=MACHINE).citing("casinos", "boulevard.slot-machine.casino")


def _judge(state: State, action: Slot) -> Judgement:
    faults: list[Fault] = [] if showing(state, action.number) else [("vegas.turn.choose",)]
    if there := {colour for colour, die in state.casinos[-1].bets if die.face == action.number}:
        white = there == {WHITE} and "boulevard.slot-machine.white"
        faults.append((white, "boulevard.slot-machine.free-number"))
    return Judgement(faults, ["boulevard.slot-machine.place"])


def _play(model: Model, slot: Slot) -> None:
    model.tell("boulevard.slot-machine.place", "vegas.turn.place")
    white = Die(slot.number, WHITE_DIE) in showing(model.before, slot.number)
    model.rest_on("boulevard.slot-machine.white", "vegas.turn.place", when=white)
    model.place(slot.number, MACHINE)


def _measure(bets: list[Bet]) -> tuple[int, int, int]:
    """Measure one colour's bet by its dice, its pips and its highest number."""
    shown = [die.face for _, die in bets for _ in range(2 if die.kind == LARGE else 1)]
    return len(shown), sum(shown), max(shown)


def _stakes(bets: list[Bet]) -> Stakes:
    colours = dict.fromkeys(colour for colour, _ in bets)
    return {colour: _measure([bet for bet in bets if bet.colour == colour]) for colour in colours}


def _review(model: Model) -> None:
    last = model.dealt_to and model.first_short() == MACHINE
    model.cite("boulevard.slot-machine.casino", "vegas.deal.minimum", when=last)
    for scoring in model.scorings[MACHINE - 1 :]:
        stakes, bets = scoring.stakes, scoring.bets
        model.told += ["boulevard.slot-machine.ranking"] * len(stakes)
        model.cite("boulevard.slot-machine.ranking", *RANKS, when=len(stakes) > 1)
        level = len(set(stakes.values())) < len(stakes) and scoring.bills
        model.rest_on("boulevard.slot-machine.level", "vegas.payout.ties", when=level)
        pips = {c: sum(die.face for owner, die in bets if owner == c) for c in stakes}
        single = {c: (dice, pips[c], highest) for c, (dice, _, highest) in stakes.items()}
        matters = scoring.differs_from(single)
        model.rest_on("boulevard.slot-machine.large-pips", *RANKS, when=matters)


# Positions, records and the picture


def _faces(casino: Casino, colour: Colour) -> str:
    return faces(tuple(bet.die for bet in casino.bets if bet.colour == colour))


def _own_faces(setup: Setup, casino: Casino) -> list[str]:
    return [_faces(casino, seat) for seat in range(setup.players)]


def _read_white(value: object, name: str) -> str:
    dice = read_dice(spaced(value, name), name)
    if any(die.kind not in {PLAIN, WHITE_DIE} for die in dice):
        raise InputError(f"{name} can hold only white dice")
    return faces(tuple(sorted(Die(die.face, WHITE_DIE) for die in dice)))


def _casino(laid: Casino, setup: Setup, number: int, fields: Fields) -> Casino:
    if number != MACHINE:
        return laid
    own = enumerate(each(fields, "faces", [""] * setup.players))
    bets = [Bet(seat, die) for seat, dice in own for die in read_dice(dice)]
    for _, die in bets:
        if die.kind.colour is not None or die.kind not in setup.ruleset.hand:
            raise RuleViolation("vegas.setup.dice", f"no player owns a {die.kind.name} die")
    bets += (Bet(WHITE, die) for die in read_dice(fields.get("white_faces", "")))
    return Casino(laid.bills, tuple(bets))


def _arrange(table: Model, rng: Random, _share: float) -> None:
    """Move a few dice to the machine that are level there, or nearly so."""
    one, other = rng.sample(range(table.setup.players), 2)
    pair = rng.choice(_CLOSE_CALLS)
    numbers = {one: pair[0], other: pair[1], WHITE: rng.choice([*pair, []])}
    for colour, wanted in numbers.items():
        own = positions.placed(table, [colour])
        # One die of each colour stays, so that the last to be placed can be on a casino.
        for (casino, bet), face in zip(rng.sample(own, len(own))[1:], wanted, strict=False):
            table.bets[casino].remove(bet)
            table.bets[MACHINE].append(Bet(colour, Die(face, bet.die.kind)))


def _note(state: State, who: Names) -> str:
    shown = {name: _faces(state.casinos[-1], colour) for colour, name in who.items()}
    there = "; ".join(f"{name}: {dice}" for name, dice in shown.items() if dice)
    return there and f"On the slot machine, {there}."


# The proofs


@proves(
    "boulevard.slot-machine.place",
    "boulevard.slot-machine.free-number",
    "boulevard.slot-machine.white",
)
def every_slot_play_takes_a_free_number(setups: Sequence[Setup]) -> Iterable[Case]:
    """The machine takes all the dice of a number, if no die there shows it.

    Every number at every seat: with every set of numbers taken, by the colours in turn; and with
    every part of a hand showing it, one seat for each.
    """
    return chain(*map(_slot_plays, setups))


@proves(
    "boulevard.slot-machine.ranking",
    "boulevard.slot-machine.large-pips",
    "boulevard.slot-machine.level",
)
def every_slot_ranking_is_in_order(setups: Sequence[Setup]) -> Iterable[Case]:
    """The slot machine ranks by dice, then pips, then highest number, and level colours cancel.

    At the smallest table and the largest, every two colours, each with one or two small dice or a
    large one, and all the colours at once. At the smallest, every bet of seat 0 alone, its measure
    read from the event; and white, if it plays, against a bet of each measure, the next lower and
    the next higher.
    """
    return chain(*map(_close_bets, dict.fromkeys([setups[0], setups[-1]])), _every_bet(setups[0]))


def _proofs(work: Work) -> list[Proof]:
    full = "large-dice", "slot-machine", "phantom"
    setups = work.setups(full, full[:2], full[1:2])
    proofs = every_slot_play_takes_a_free_number, every_slot_ranking_is_in_order
    return [proof.of(setups) for proof in proofs]


def _slot_plays(setup: Setup) -> Iterator[Case]:
    dice, hand, seats = tables.dice_of(setup), box(setup).hand, range(setup.players)
    spare = [(c, kinds[at]) for at in (1, 2, 3) for c, kinds in dice.items() if at < len(kinds)]
    for seat, marks in product(seats, product([False, True], repeat=len(FACES))):
        taken = zip(compress(FACES, marks), spare[seat:], strict=False)
        bets = [Bet(colour, Die(face, kind)) for face, (colour, kind) in taken]
        left = [*hand]
        for colour, die in bets:
            if colour in {seat, WHITE} and die.kind in left:
                left.remove(die.kind)
        for at in range(0, len(FACES), len(left) or len(FACES)):
            yield partial(_slot_play, setup, seat, bets, list(map(Die, FACES[at:], left or hand)))
    for part, seat, shown in zip(tables.parts_of(hand)[1:], cycle(seats), cycle(FACES)):
        yield partial(_slot_play, setup, seat, [], [Die(shown, kind) for kind in part])


def _slot_play(setup: Setup, seat: int, bets: list[Bet], dice: list[Die], checker: Checker) -> None:
    every_action(tables.rolled(setup, seat, dice, {MACHINE: bets}), checker)


def _bets(colour: int, kinds: Sequence[Kind]) -> Iterator[list[Bet]]:
    """Yield every way for these dice to lie on the machine."""
    ways = [multisets(FACES, kinds.count(kind)) for kind in sorted(set(kinds))]
    for shown in product(*ways):
        yield [Bet(colour, die) for die in map(Die, chain(*shown), sorted(kinds))]


def _close_bets(usual: Setup) -> Iterator[Case]:
    (setup, pile), dice = payouts.unlike_bills(usual), tables.dice_of(usual)
    hands = {c: dict.fromkeys(map(tuple, (own[:1], own[:2], own[-1:]))) for c, own in dice.items()}
    few = {c: [bets for hand in hands[c] for bets in _bets(c, hand)] for c in dice}
    for one, other in combinations(dice, 2):
        for mine, theirs in product(few[one], few[other]):
            if other == WHITE or {b.die.face for b in mine}.isdisjoint(b.die.face for b in theirs):
                yield partial(_rank, setup, pile, mine + theirs)
    for shown in permutations(FACES[: len(dice)]):
        each_one = zip(dice, shown, strict=False)
        bets = [Bet(colour, Die(face, k)) for colour, face in each_one for k in dice[colour][:1]]
        yield partial(_rank, setup, pile, bets)


def _every_bet(usual: Setup) -> Iterator[Case]:
    (setup, pile), dice = payouts.unlike_bills(usual), tables.dice_of(usual)
    for part in tables.parts_of(dice[0])[1:]:
        yield from (partial(_rank, setup, pile, bets) for bets in _bets(0, part))
    # If each measure beats the one before it, then all are in order.
    own, white = _by_measure(0, PLAIN, dice[0]), _by_measure(WHITE, WHITE_DIE, dice.get(WHITE, []))
    measures = sorted(own.keys() & white.keys())
    for at, measure in enumerate(measures):
        for other in measures[max(0, at - 1) : at + 2]:
            yield partial(_rank, setup, pile, own[measure] + white[other])


def _by_measure(colour: int, kind: Kind, dice: list[Kind]) -> dict[tuple[int, ...], list[Bet]]:
    """Find a bet of each measure that a colour's dice of one kind can have."""
    parts = ([kind] * (n + 1) for n in range(dice.count(kind)))
    return {_measure(bets): bets for part in parts for bets in _bets(colour, part)}


def _rank(setup: Setup, pile: Bills, bets: list[Bet], checker: Checker) -> None:
    dice = tables.dice_of(setup)
    if sum(bet.colour != WHITE for bet in bets) == setup.players * len(dice[0]):
        return  # The last die goes on a numbered casino, and so few dice leave none for that.
    checker.play(*tables.last_die(setup, 1, {MACHINE: bets}, piles=((MACHINE, pile),)))
    for event in checker.events:
        if isinstance(event, SlotRanked):
            own = _measure([bet for bet in bets if bet.colour == event.colour])
            expect("a measure", astuple(event)[1:], own, "boulevard.slot-machine.ranking")


VARIANT = Variant(
    name="slot-machine",
    box=_box,
    actions=lambda _: map(Slot, FACES),
    judges={Slot: _judge},
    plays={(Choosing, Slot): _play},
    rankings={MACHINE: _stakes},
    review=_review,
    verbs={"slot": lambda rest: Slot(number(rest, "the number to place"))},
    casino_fields={
        "faces": CasinoField(row(read_faces), _own_faces, MACHINE),
        "white_faces": CasinoField(_read_white, lambda _, casino: _faces(casino, WHITE), MACHINE),
    },
    casino=_casino,
    reaches=lambda setup: {
        "boulevard.slot-machine.white": "phantom" in setup.variants,
        "boulevard.slot-machine.level": "phantom" in setup.variants,
        "boulevard.slot-machine.large-pips": "large-dice" in setup.variants,
    },
    arrange=_arrange,
    note=_note,
    proofs=_proofs,
    also_proved={SETUPS: ["boulevard.slot-machine.casino"]},
    shown_in={
        "boulevard.slot-machine": protocol.ANY_DICE,
        "boulevard.slot-machine.casino": f"{protocol.DICE}; casinos casinos.bills expects",
        "boulevard.slot-machine.ranking": protocol.WINNINGS,
        "boulevard.slot-machine.large-pips": protocol.WINNINGS,
        "boulevard.slot-machine.level": protocol.WINNINGS,
    },
)
