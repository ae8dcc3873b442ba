"""What the tools know of ``slot-machine``. The rule is ``las_vegas/boulevard/slot_machine.py``."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import (
    chain,
    combinations,
    combinations_with_replacement,
    compress,
    cycle,
    permutations,
    product,
)

from attrs import astuple, evolve

from dicespec.core.chance import FACES
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action
from dicespec.engine.assertions import expect
from dicespec.engine.fields import Fields, each, row, spaced
from dicespec.engine.kit import Theme
from dicespec.engine.oracle import Fault, Judgement
from dicespec.engine.proofs import SETUPS, Case, Check, Checker, Work, claim, every_action
from dicespec.engine.step import Step
from dicespec.engine.text import number
from dicespec.kits.las_vegas import protocol
from dicespec.kits.las_vegas.model import Model
from dicespec.kits.las_vegas.notation import read_dice, read_faces
from dicespec.kits.las_vegas.oracle import RANKS, showing
from dicespec.kits.las_vegas.positions import Layout
from dicespec.kits.las_vegas.proofs import tables
from dicespec.kits.las_vegas.proofs.payouts import unlike_bills
from dicespec.kits.las_vegas.reasons import at_work
from dicespec.kits.las_vegas.variant import Awaited, Box, CasinoField, Names, Stakes, Variant, box
from dicespec.las_vegas.boulevard.events import SlotRanked
from dicespec.las_vegas.boulevard.slot_machine import Slot
from dicespec.las_vegas.dice import PLAIN, WHITE, WHITE_DIE, Bet, Colour, Die, Hand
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


def _awaited(state: State, usual: Awaited) -> Awaited:
    return Awaited(usual.clause, (*usual.kinds, Slot)) if state.roll else usual


def _judge(state: State, action: Action) -> Judgement | None:
    if not isinstance(action, Slot):
        return None
    faults: list[Fault] = [] if showing(state, action.number) else [("vegas.turn.choose",)]
    if there := {colour for colour, die in state.casinos[-1].bets if die.face == action.number}:
        white = there == {WHITE} and "boulevard.slot-machine.white"
        faults.append((white, "boulevard.slot-machine.free-number"))
    return Judgement(faults, ["boulevard.slot-machine.place"])


def _play(model: Model, slot: Slot) -> None:
    model.tell("boulevard.slot-machine.place", "vegas.turn.place")
    white = Die(slot.number, WHITE_DIE) in showing(model.before, slot.number)
    model.cite("boulevard.slot-machine.white", "vegas.turn.place", when=white)
    model.place(slot.number, MACHINE)


def _stakes(boxed: Box, bets: list[Bet]) -> Stakes:
    """Measure each colour by its dice, its pips and its highest number."""
    shown = defaultdict[int, list[int]](list)
    for colour, die in bets:
        shown[colour] += [die.face] * boxed.weights.get(die.kind, 1)
    return {colour: (len(faces), sum(faces), max(faces)) for colour, faces in shown.items()}


def _review(model: Model) -> None:
    last = model.dealt_to and model.first_short() == MACHINE
    model.cite("boulevard.slot-machine.casino", "vegas.deal.minimum", when=last)
    for scoring in model.scorings[MACHINE - 1 :]:
        stakes, bets = scoring.stakes, scoring.bets
        model.told += ["boulevard.slot-machine.ranking"] * len(stakes)
        model.cite("boulevard.slot-machine.ranking", *RANKS, when=len(stakes) > 1)
        level = len(set(stakes.values())) < len(stakes) and scoring.bills
        model.cite("boulevard.slot-machine.level", "vegas.payout.ties", when=level)
        pips = {c: sum(die.face for owner, die in bets if owner == c) for c in stakes}
        single = {c: (dice, pips[c], highest) for c, (dice, _, highest) in stakes.items()}
        model.cite("boulevard.slot-machine.large-pips", *RANKS, when=scoring.differs_from(single))


# Positions, records and the picture


def _faces(casino: Casino, colour: Colour) -> str:
    return faces(tuple(bet.die for bet in casino.bets if bet.colour == colour))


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


def _decided(step: Step[State]) -> Mapping[str, object]:
    ranks = "boulevard.slot-machine.large-pips", "boulevard.slot-machine.level"
    found = isinstance(step.action, Slot) or step.told(SlotRanked)
    return at_work(step, "boulevard.slot-machine.white", *ranks) if found else {}


def _contest(table: Layout) -> None:
    """Move a few dice to the machine that are level there, or nearly so."""
    one, other = table.rng.sample(range(table.setup.players), 2)
    pair = table.rng.choice(_CLOSE_CALLS)
    numbers = {one: pair[0], other: pair[1], WHITE: table.rng.choice([*pair, []])}
    for colour, wanted in numbers.items():
        own = [placed for placed in table.bets if placed[1].colour == colour]
        # One die of each colour stays, so that the last to be placed can be on a casino.
        for placed, face in zip(table.rng.sample(own, len(own))[1:], wanted, strict=False):
            table.bets.remove(placed)
            table.bets.append((MACHINE, Bet(colour, Die(face, placed[1].die.kind))))


def _note(state: State, who: Names) -> str:
    shown = {name: _faces(state.casinos[-1], colour) for colour, name in who.items()}
    there = "; ".join(f"{name}: {dice}" for name, dice in shown.items() if dice)
    return there and f"On the slot machine, {there}."


# The proofs

RANKING = claim(
    "every_slot_ranking_is_in_order",
    "The slot machine ranks by dice, then pips, then highest number, and level colours cancel.",
    "boulevard.slot-machine.ranking",
    "boulevard.slot-machine.large-pips",
    "boulevard.slot-machine.level",
)
SLOT_PLAYS = claim(
    "every_slot_play_takes_a_free_number",
    "The machine takes all the dice of a number, if no die there shows it.",
    "boulevard.slot-machine.place",
    "boulevard.slot-machine.free-number",
    "boulevard.slot-machine.white",
)


def _proofs(work: Work) -> Iterator[Check]:
    full = "large-dice", "slot-machine", "phantom"
    setups = work.setups(full, full[:2], full[1:2])
    scope = (
        "every number at every seat: with every set of numbers taken, by the colours in turn; "
        "and with every part of a hand showing it, one seat for each"
    )
    yield Check(SLOT_PLAYS, setups, scope, chain(*map(_slot_plays, setups)))
    scope = (
        "at the smallest table and the largest, every two colours, each with one or two small "
        "dice or a large one, and all the colours at once; at the smallest, every bet of "
        "seat 0 alone, its measure read from the event"
    )
    if any(WHITE in tables.dice_of(setup) for setup in setups):
        scope += ", and white against a bet of each measure, the next lower and the next higher"
    cases = chain(
        *map(_close_bets, dict.fromkeys(setups[:1] + setups[-1:])), *map(_every_bet, setups[:1])
    )
    yield Check(RANKING, setups, scope, cases)


def _slot_plays(setup: Setup) -> Iterator[Case]:
    dice, hand, seats = tables.dice_of(setup), box(setup).hand, range(setup.players)
    spare = [
        (colour, kind) for at in range(3) for colour in dice for kind in dice[colour][at + 1 :][:1]
    ]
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


def _bets(colour: int, kinds: Hand) -> Iterator[list[Bet]]:
    """Yield every way for these dice to lie on the machine."""
    ways = [combinations_with_replacement(FACES, kinds.count(kind)) for kind in sorted(set(kinds))]
    for shown in product(*ways):
        yield [Bet(colour, die) for die in map(Die, chain(*shown), sorted(kinds))]


def _close_bets(usual: Setup) -> Iterator[Case]:
    (setup, pile), dice = unlike_bills(usual), tables.dice_of(usual)
    hands = {c: dict.fromkeys(map(tuple, (own[:1], own[:2], own[-1:]))) for c, own in dice.items()}
    few = {c: [bets for hand in hands[c] for bets in _bets(c, hand)] for c in dice}
    for one, other in combinations(dice, 2):
        for mine, theirs in product(few[one], few[other]):
            if other == WHITE or {b.die.face for b in mine}.isdisjoint(b.die.face for b in theirs):
                yield partial(_rank, setup, pile, mine + theirs)
    for shown in permutations(FACES[: len(dice)]):
        bets = [
            Bet(c, Die(face, k)) for c, face in zip(dice, shown, strict=False) for k in dice[c][:1]
        ]
        yield partial(_rank, setup, pile, bets)


def _every_bet(usual: Setup) -> Iterator[Case]:
    (setup, pile), dice = unlike_bills(usual), tables.dice_of(usual)
    for part in tables.parts_of(dice[0])[1:]:
        yield from (partial(_rank, setup, pile, bets) for bets in _bets(0, part))
    # If each measure beats the one before it, then all are in order.
    own, white = (
        {
            _measure(bets): bets
            for n in range(len(kinds))
            for bets in _bets(c, tuple(kinds[: n + 1]))
        }
        for c, kinds in ((0, [k for k in dice[0] if k == PLAIN]), (WHITE, dice.get(WHITE, [])))
    )
    measures = sorted(own.keys() & white.keys())
    for at, measure in enumerate(measures):
        for other in measures[max(0, at - 1) : at + 2]:
            yield partial(_rank, setup, pile, own[measure] + white[other])


def _measure(bets: Sequence[Bet]) -> tuple[int, int, int]:
    shown = [die.face for _, die in bets for _ in range(2 if die.kind.mark == "b" else 1)]
    return len(shown), sum(shown), max(shown)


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
    awaited=_awaited,
    judge=_judge,
    plays={(Choosing, Slot): _play},
    rankings={MACHINE: _stakes},
    review=_review,
    verbs={"slot": lambda rest: Slot(number(rest, "the number to place"))},
    casino_fields={
        "faces": CasinoField(
            row(read_faces),
            lambda setup, casino: [_faces(casino, seat) for seat in range(setup.players)],
            only=MACHINE,
        ),
        "white_faces": CasinoField(_read_white, lambda _, casino: _faces(casino, WHITE), MACHINE),
    },
    casino=_casino,
    decided=_decided,
    reaches=lambda setup: {
        "boulevard.slot-machine.white": "phantom" in setup.variants,
        "boulevard.slot-machine.level": "phantom" in setup.variants,
        "boulevard.slot-machine.large-pips": "large-dice" in setup.variants,
    },
    theme=Theme(("large-dice", "slot-machine", "phantom")),
    contest=_contest,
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
