"""What the tools know of ``kickers``."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations_with_replacement, product
from random import Random

from attrs import evolve

from dicespec.core.chance import FACES
from dicespec.core.checks import listed, whole
from dicespec.core.game import Action, Phase
from dicespec.core.wording import counted
from dicespec.engine.assertions import expect
from dicespec.engine.fields import (
    Fields,
    Shape,
    Verbs,
    count,
    each,
    nullable,
    required,
    row,
    some_of,
    spaced,
)
from dicespec.engine.parts.observations import Feature, counts
from dicespec.engine.parts.oracle import Fault, Judgement
from dicespec.engine.parts.properties import StepInvariant, invariant
from dicespec.engine.parts.setups import Theme
from dicespec.engine.proofs import SETUPS, Case, Check, Checker, Work, claim, explore
from dicespec.engine.text import folded, number
from dicespec.formats import Record
from dicespec.formats.reasons import Change
from dicespec.kits.las_vegas import (
    edges,
    model,
    notation,
    observations,
    oracle,
    picture,
    positions,
    properties,
    protocol,
    reasons,
    setups,
)
from dicespec.kits.las_vegas.observations import lasting_dice, most_dice
from dicespec.kits.las_vegas.oracle import Awaited, Box, ToDo, box, exchanged
from dicespec.kits.las_vegas.proofs import tables
from dicespec.kits.las_vegas.variant import Variant
from dicespec.las_vegas import PLAIN, WHITE, WHITE_DIE, Die, Setup, State
from dicespec.las_vegas.boulevard import KICKER, LARGE, Kick
from dicespec.las_vegas.boulevard.events import Kicked, KickersSpent
from dicespec.las_vegas.boulevard.kickers import Kicking
from dicespec.las_vegas.dice import Bet, Colour, Kind, taken_up
from dicespec.las_vegas.events import Placed


def _read_kick(text: object) -> Kick:
    """Read ``1``, ``1b`` or ``w``."""
    die = folded(text, "a kicker's target")
    if die == WHITE_DIE.mark:
        return Kick(WHITE)
    kind = LARGE if die.endswith(LARGE.mark) else PLAIN
    return Kick(number(die.removesuffix(kind.mark), "the seat to kick"), kind)


def _target(colour: Colour, kind: Kind) -> str:
    return str(Kick(colour, kind)).removeprefix("kick ")


def _read_targets(value: object, name: str) -> list[str]:
    kicks = [_read_kick(spaced([item], name)) for item in listed(value, name)]
    return [_target(*die) for die in sorted((kick.colour, kick.kind) for kick in kicks)]


class Notation(notation.Notation):
    def kinds(self) -> list[Kind]:
        return [*super().kinds(), KICKER]

    def verbs(self) -> Verbs:
        return {**super().verbs(), "kick": _read_kick}

    def view(self, state: State) -> Fields:
        phase, kick = state.phase, None
        if isinstance(phase, Kicking):
            targets = [_target(colour, die.kind) for colour, die in phase.targets]
            kick = {"casino": phase.casino, "kickers": phase.kickers, "targets": targets}
        held = [hand.count(KICKER) for hand in state.hands]
        return super().view(state) | {"kickers": held, "kick": kick}

    def shape(self, setup: Setup) -> Shape:
        kick: Shape = {
            "casino": partial(whole, low=1, high=6),
            "kickers": count,
            "targets": _read_targets,
        }
        own = {"kickers": row(notation.read_pieces), "kick": nullable(some_of(kick))}
        return {**super().shape(setup), **own}

    def with_holdings(self, state: State, fields: Fields) -> State:
        # A spent kicker leaves no trace on the table, so only the size of a hand can show it.
        state, most = super().with_holdings(state, fields), state.setup.ruleset.hand.count(KICKER)
        rest = [tuple(kind for kind in hand if kind != KICKER) for hand in state.hands]
        sizes = zip(each(fields, "hands", list(map(len, state.hands))), rest, strict=True)
        held = each(fields, "kickers", [min(most, max(0, n - len(hand))) for n, hand in sizes])
        hands = (taken_up(hand, *[KICKER] * n) for hand, n in zip(rest, held, strict=True))
        return evolve(state, hands=tuple(hands))

    def phase(self, state: State, fields: Fields) -> Phase:
        if fields.get("roll") is not None or (kick := fields.get("kick")) is None:
            return super().phase(state, fields)
        casino = required(kick, "casino", "'kick'")
        kicks = map(_read_kick, required(kick, "targets", "'kick'"))
        targets = tuple(Bet(each.colour, Die(casino, each.kind)) for each in kicks)
        return Kicking(casino, kick.get("kickers", 1), targets)


def _kickers(players: int) -> int:
    return 1 if players > 5 else 2


class Oracle(oracle.Oracle):
    def box(self, setup: Setup) -> Box:
        boxed = super().box(setup).citing(KICKER, "boulevard.kickers.hand")
        hand = exchanged(boxed.hand, KICKER, _kickers(setup.players))
        return evolve(boxed, hand=hand, spendable=(*boxed.spendable, KICKER))

    def setup_faults(self, record: Record) -> Iterator[Fault]:
        yield from super().setup_faults(record)
        if record.players > 7:
            yield ("boulevard.kickers.players",)
        special = _kickers(record.players) + ("large-dice" in record.variants)
        if record.rulings.get("dice", 8) < special:
            yield ("boulevard.kickers.hand",)

    def actions(self, players: int) -> list[Action]:
        kicks = (Kick(seat, kind) for seat in range(players) for kind in (PLAIN, LARGE))
        return [*super().actions(players), *kicks, Kick(WHITE)]

    def awaited(self, state: State) -> Awaited:
        if isinstance(state.phase, Kicking):
            return Awaited("boulevard.kickers.must-kick", (Kick,))
        return super().awaited(state)

    def judge_choice(self, state: State, action: Action) -> Judgement:
        if not (isinstance(action, Kick) and isinstance(state.phase, Kicking)):
            return super().judge_choice(state, action)
        there = (action.colour, (state.phase.casino, action.kind)) in state.phase.targets
        faults = [] if there else [("boulevard.kickers.targets",)]
        return Judgement(faults, ["boulevard.kickers.kick"])

    def to_do(self, state: State) -> ToDo:
        rest, held = super().to_do(state), sum(hand.count(KICKER) for hand in state.hands)
        owed = state.phase.kickers if isinstance(state.phase, Kicking) else 0
        return rest._replace(second_chances=rest.second_chances + 2 * held + owed)


class Model(model.Model):
    #: The kicks that are still owed.
    kicking: Kicking | None = None

    def act(self, action: Action) -> None:
        if not (isinstance(action, Kick) and isinstance(self.phase, Kicking)):
            super().act(action)
            return
        casino, targets = self.phase.casino, list(self.phase.targets)
        target = Bet(action.colour, Die(casino, action.kind))
        self.tell("boulevard.kickers.kick", "vegas.turn.place")
        self.cite("boulevard.kickers.large", "vegas.turn.place", when=action.kind == LARGE)
        self.cite("boulevard.kickers.white", "vegas.turn.place", when=action.colour == WHITE)
        self.cite("boulevard.kickers.next-seat", "vegas.turn.skip")
        self.bets[casino].remove(target)
        self.hands[self.turn if action.colour == WHITE else action.colour].append(action.kind)
        targets.remove(target)
        self.owe(casino, self.phase.kickers - 1, targets)
        self.end_turn()

    def place(self, number: int, casino: int) -> list[Die]:
        there, dice = list(self.bets[casino]), super().place(number, casino)
        if kickers := dice.count(Die(number, KICKER)):
            self.tell("boulevard.kickers.spent", "vegas.turn.place", "vegas.setup.dice")
            self.cite("boulevard.kickers.slot-machine", when=casino not in FACES)
            self.owe(casino, kickers, there if casino in FACES else [])
        return dice

    def put(self, casino: int, die: Die) -> None:
        if die.kind == KICKER:
            self.dice_spent.append(KICKER)
        else:
            super().put(casino, die)

    def owe(self, casino: int, kickers: int, targets: list[Bet]) -> None:
        """Each kicker must kick, while there is a target."""
        self.cite("boulevard.kickers.targets")
        self.cite("boulevard.kickers.must-kick", when=targets)
        if kickers and targets:
            self.kicking = Kicking(casino, kickers, tuple(sorted(targets)))

    def end_turn(self) -> None:
        if self.kicking:
            self.cite("boulevard.kickers.next-seat", "vegas.turn.skip", "vegas.payout.when")
            self.phase = self.kicking
        else:
            super().end_turn()


@invariant(
    "boulevard.kickers.slot-machine",
    "boulevard.kickers.must-kick",
    "boulevard.kickers.targets",
    variant="kickers",
)
def kickers_kick_while_they_can(step: properties.Step, due: Model) -> None:
    """Each kicker owes one kick, at the dice that were on its numbered casino before."""
    got, owed = step.after.phase, due.kicking
    expect("whether a kick is owed", isinstance(got, Kicking), bool(owed))
    if owed and isinstance(got, Kicking):
        expect(
            "the dice that may be kicked", got.targets, owed.targets, "boulevard.kickers.targets"
        )
        expect("the kicks owed", got.kickers, owed.kickers, "boulevard.kickers.must-kick")
        expect("the casino to kick on", got.casino, owed.casino, "boulevard.kickers.kick")


class Properties(properties.Properties):
    def invariants(self) -> Sequence[StepInvariant]:
        return (kickers_kick_while_they_can, *super().invariants())


class Layout(edges.Layout):
    def wind_back(self, share: float) -> None:
        super().wind_back(share)
        for hand in self.hands:
            hand += [k for k in self.box.hand if k == KICKER and self.rng.random() < 2 * share]


class Positions(positions.Positions):
    def is_foreign(self, setup: Setup, action: Action) -> bool:
        unknown_die = isinstance(action, Kick) and action.kind not in box(setup).kinds
        return unknown_die or super().is_foreign(setup, action)


class Setups(setups.Setups):
    def reaches(self, record: Record) -> dict[str, bool]:
        return super().reaches(record) | {
            "boulevard.kickers.players": False,  # Only a set-up that cannot be played shows it.
            "boulevard.kickers.large": "large-dice" in record.variants,
            "boulevard.kickers.white": "phantom" in record.variants,
            "boulevard.kickers.slot-machine": "slot-machine" in record.variants,
        }

    def themes(self) -> list[Theme]:
        meeting = ("large-dice", "slot-machine", "kickers", "action-cards", "phantom")
        return [*super().themes(), Theme(meeting)]


class Picture(picture.Picture):
    def status(self, state: State, who: Mapping[Colour, str]) -> str:
        if not isinstance(state.phase, Kicking):
            return super().status(state, who)
        kickers = counted(state.phase.kickers, "kicker")
        return f"{who[state.turn]} has {kickers} to use at casino {state.phase.casino}."

    def effect(self, state: State, choice: Action, names: Sequence[str]) -> str:
        if isinstance(choice, Kick) and choice.colour != WHITE:
            return f"a {choice.kind.name} die of {names[choice.colour]}"
        return super().effect(state, choice, names)


class Observations(observations.Observations):
    def features(self, state: State) -> Iterator[tuple[str, Feature]]:
        yield from super().features(state)
        setup, kicks = state.setup, [state.phase] if isinstance(state.phase, Kicking) else []
        owed = ((kick.casino,) for kick in kicks for _ in range(kick.kickers))
        yield "kickers", counts(owed, FACES, most=setup.ruleset.hand.count(KICKER))
        targets = (((colour, die.kind),) for kick in kicks for colour, die in kick.targets)
        yield "targets", counts(targets, lasting_dice(setup), most=most_dice(setup))


class Reasons(reasons.Reasons):
    def decided(self, change: Change) -> dict[str, object]:
        kicks, spent = change.told(Kicked), change.told(KickersSpent)
        dice = [die for placed in change.told(Placed) for die in placed.dice]
        return super().decided(change) | {
            "boulevard.kickers.targets": any(each.casino in FACES for each in spent)
            and any(die.kind != KICKER for die in dice),
            "boulevard.kickers.large": any(kick.target.die.kind == LARGE for kick in kicks),
            "boulevard.kickers.white": any(kick.target.colour == WHITE for kick in kicks),
            "boulevard.kickers.next-seat": any(not change.before.hands[kick.to] for kick in kicks),
            "boulevard.kickers.slot-machine": any(each.casino not in FACES for each in spent),
        }


KICKS = claim(
    "every_kick_returns_one_die",
    "Each kicker is spent, and must send one die that was there before back to a hand.",
    "boulevard.kickers.spent",
    "boulevard.kickers.kick",
    "boulevard.kickers.must-kick",
    "boulevard.kickers.large",
    "boulevard.kickers.white",
    "boulevard.kickers.next-seat",
)


def _proofs(work: Work) -> Iterator[Check]:
    setups = work.setups(("large-dice", "kickers", "phantom"), ("extra-dice", "kickers"))
    scope = (
        "one kicker or two, against every set of up to three dice, with every run of kicks; "
        "each die alone is kicked from every seat. The casino, the dice that come along and "
        "the empty hands are drawn at random"
    )
    yield Check(KICKS, setups, scope, (c for each in setups for c in _kicks(each)))


def _kicks(setup: Setup) -> Iterator[Case]:
    rng, hand, seats = Random(0), box(setup).hand, range(setup.players)
    dice = Counter((c, kind) for c, kinds in tables.dice_of(setup).items() for kind in kinds)
    sets = (each for n in range(4) for each in combinations_with_replacement(dice, n))
    for targets, kickers in product(sets, range(1, hand.count(KICKER) + 1)):
        for seat in seats if len(targets) < 2 else [rng.choice(seats)]:
            number, left = rng.choice(FACES), dice - Counter(targets)
            along = [k for c, k in left if c in {seat, WHITE} and rng.random() < 0.3]
            bets = [Bet(colour, Die(number, kind)) for colour, kind in targets]
            rolled = [Die(number, kind) for kind in (*[KICKER] * kickers, *along)]
            others = [each for each in seats if left[each, PLAIN] and rng.random() < 0.5]
            if Counter(targets) <= dice:
                yield partial(_kick, setup, seat, rolled, bets, others)


def _kick(  # noqa: PLR0913, PLR0917
    setup: Setup, seat: int, dice: list[Die], bets: list[Bet], others: list[int], checker: Checker
) -> None:
    table = tables.rolled(setup, seat, dice, {dice[0].face: bets}, others)
    explore(table, lambda each: isinstance(each.phase, Kicking) and each, checker)


VARIANT = Variant(
    name="kickers",
    proofs=_proofs,
    also_proved={SETUPS: ["boulevard.kickers.players", "boulevard.kickers.hand"]},
    shown_in={"boulevard.kickers": f"{protocol.ANY_DICE} kickers kick turn expects"},
)
