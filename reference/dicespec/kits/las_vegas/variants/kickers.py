"""What the tools know of ``kickers``. The rule is in ``las_vegas/boulevard/kickers.py``.

The oracle and the model here are its check. In ``tell``, ``cite`` and ``rest_on``, the first clause
has a say, and the rest are the base clauses that it amends.
A kicker is drawn like any die, by ``views.py``, with the mark that its rule gives it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, combinations_with_replacement, product
from random import Random

from attrs import evolve

from dicespec.core.chance import FACES
from dicespec.core.checks import whole
from dicespec.core.game import Action, without
from dicespec.core.wording import counted
from dicespec.engine.fields import Fields, count, each, nullable, required, row, some_of, spaced
from dicespec.engine.oracle import Fault, Judgement, Proposal
from dicespec.engine.proofs import SETUPS, Case, Proof, Work, explore, proves
from dicespec.engine.text import folded, number
from dicespec.engine.views import Feature, grid
from dicespec.kits.las_vegas import protocol, views
from dicespec.kits.las_vegas.model import Model
from dicespec.kits.las_vegas.notation import read_counts
from dicespec.kits.las_vegas.proofs import tables
from dicespec.kits.las_vegas.variants import Awaited, Box, Field, Names, Variant, box
from dicespec.las_vegas import PLAIN, WHITE, WHITE_DIE, Die, Setup, State
from dicespec.las_vegas.boulevard.components import LARGE
from dicespec.las_vegas.boulevard.kickers import KICKER, Kick, Kicking
from dicespec.las_vegas.dice import Bet, Colour, Kind, taken_up

# The oracle


def _kickers(players: int) -> int:
    return 1 if players > 5 else 2


def _judge_setup(proposal: Proposal) -> Judgement:
    faults: list[Fault] = [("boulevard.kickers.players",)] * (proposal.players > 7)
    special = _kickers(proposal.players) + ("large-dice" in proposal.variants)
    if proposal.rulings.get("dice", 8) < special:
        faults.append(("boulevard.kickers.hand",))
    return Judgement(faults)


def _box(boxed: Box, setup: Setup) -> Box:
    boxed = boxed.with_dice(KICKER, _kickers(setup.players), "boulevard.kickers.hand")
    return evolve(boxed, spendable=(*boxed.spendable, KICKER))


def _actions(players: int) -> list[Kick]:
    return [*(Kick(seat, kind) for seat in range(players) for kind in (PLAIN, LARGE)), Kick(WHITE)]


def _judge(state: State, kick: Kick) -> Judgement:
    owed = state.phase
    there = isinstance(owed, Kicking) and (kick.colour, (owed.casino, kick.kind)) in owed.targets
    return Judgement([] if there else [("boulevard.kickers.targets",)], ["boulevard.kickers.kick"])


# The model


def _after_placing(model: Model, casino: int, dice: list[Die]) -> None:
    """Kickers are spent, and aim at the dice that were on their numbered casino before."""
    if kickers := sum(die.kind == KICKER for die in dice):
        model.tell("boulevard.kickers.spent", "vegas.turn.place", "vegas.setup.dice")
        numbered = casino in FACES
        model.rest_on("boulevard.kickers.slot-machine", "vegas.payout.when", when=not numbered)
        model.decided["boulevard.kickers.targets"] = numbered and kickers < len(dice)
        _owe(model, casino, kickers, model.before.casinos[casino - 1].bets if numbered else ())


def _kick(model: Model, kick: Kick) -> None:
    """The die goes back to its owner's hand, or a white one to the player who kicks."""
    owed = model.phase
    assert isinstance(owed, Kicking)
    target = Bet(kick.colour, Die(owed.casino, kick.kind))
    model.tell("boulevard.kickers.kick", "vegas.turn.place")
    model.rest_on("boulevard.kickers.large", "vegas.turn.place", when=kick.kind == LARGE)
    model.rest_on("boulevard.kickers.white", "vegas.turn.place", when=kick.colour == WHITE)
    model.cite("boulevard.kickers.next-seat", "vegas.turn.skip")
    model.bets[owed.casino].remove(target)
    hand = model.hands[model.turn if kick.colour == WHITE else kick.colour]
    model.decided["boulevard.kickers.next-seat"] = not hand
    hand.append(kick.kind)
    if not _owe(model, owed.casino, owed.kickers - 1, without(owed.targets, target)):
        model.end_turn()


def _owe(model: Model, casino: int, kickers: int, targets: tuple[Bet, ...]) -> bool:
    """Each kicker must kick while there is a target, and the turn waits for that."""
    model.cite("boulevard.kickers.targets", "vegas.payout.when")
    model.cite("boulevard.kickers.must-kick", "vegas.payout.when", when=targets)
    if kickers and targets:
        model.cite("boulevard.kickers.next-seat", "vegas.turn.skip")
        model.phase = Kicking(casino, kickers, targets)
    return bool(kickers and targets)


# Positions and records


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
    kicks = row(lambda item, _: _read_kick(spaced([item], name)))(value, name)
    return [_target(*die) for die in sorted((kick.colour, kick.kind) for kick in kicks)]


_read_owed = some_of(
    {"casino": partial(whole, low=1, high=6), "kickers": count, "targets": _read_targets}
)


def _write_kick(state: State) -> Fields | None:
    if not isinstance(owed := state.phase, Kicking):
        return None
    targets = [_target(colour, die.kind) for colour, die in owed.targets]
    return {"casino": owed.casino, "kickers": owed.kickers, "targets": targets}


def _lay_out(state: State, fields: Fields) -> State:
    # A spent kicker leaves no trace on the table, so only the size of a hand can show it.
    most = state.setup.ruleset.hand.count(KICKER)
    rest = [tuple(kind for kind in hand if kind != KICKER) for hand in state.hands]
    sizes = zip(each(fields, "hands", list(map(len, state.hands))), rest, strict=True)
    held = each(fields, "kickers", [min(most, max(0, n - len(hand))) for n, hand in sizes])
    hands = (taken_up(hand, *[KICKER] * n) for hand, n in zip(rest, held, strict=True))
    return evolve(state, hands=tuple(hands), phase=_owed(fields.get("kick")) or state.phase)


def _owed(kick: Fields | None) -> Kicking | None:
    if kick is None:
        return None
    casino = required(kick, "casino", "'kick'")
    kicks = map(_read_kick, required(kick, "targets", "'kick'"))
    targets = tuple(Bet(each.colour, Die(casino, each.kind)) for each in kicks)
    return Kicking(casino, kick.get("kickers", 1), targets)


def _arrange(table: Model, rng: Random, share: float) -> None:
    for hand in table.hands:
        hand += [kind for kind in table.box.hand if kind == KICKER and rng.random() < 2 * share]


# The status line, and the table as numbers


def _status(state: State, who: Names) -> str:
    if not isinstance(owed := state.phase, Kicking):
        return ""
    kickers = counted(owed.kickers, "kicker")
    return f"{who[state.turn]} has {kickers} to use at casino {owed.casino}."


def _effect(choice: Action, names: Sequence[str]) -> str:
    if isinstance(choice, Kick) and choice.colour != WHITE:
        return f"a {choice.kind.name} die of {names[choice.colour]}"
    return ""


def _features(state: State) -> dict[str, Feature]:
    setup, kicks = state.setup, [state.phase] if isinstance(state.phase, Kicking) else []
    owed = ((kick.casino,) for kick in kicks for _ in range(kick.kickers))
    targets = (((colour, die.kind),) for kick in kicks for colour, die in kick.targets)
    return {
        "kickers": grid(owed, FACES, most=setup.ruleset.hand.count(KICKER)),
        "targets": grid(targets, views.lasting_dice(setup), most=views.most_dice(setup)),
    }


# The proofs


@proves(
    "boulevard.kickers.spent",
    "boulevard.kickers.kick",
    "boulevard.kickers.must-kick",
    "boulevard.kickers.large",
    "boulevard.kickers.white",
    "boulevard.kickers.next-seat",
)
def every_kick_returns_one_die(setups: Sequence[Setup]) -> Iterable[Case]:
    """Each kicker is spent, and must send one die that was there before back to a hand.

    One kicker or two, against every set of up to three dice, with every run of kicks; each die
    alone is kicked from every seat. The casino, the dice that come along and the empty hands are
    drawn at random.
    """
    return chain(*map(_every_kick, setups))


def _proofs(work: Work) -> Iterator[Proof]:
    setups = work.setups(("large-dice", "kickers", "phantom"), ("extra-dice", "kickers"))
    yield every_kick_returns_one_die.of(setups)


def _every_kick(setup: Setup) -> Iterator[Case]:
    """Lay out each set of targets that the box allows, and explore every run of kicks at it."""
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
                table = tables.rolled(setup, seat, rolled, {number: bets}, others)
                yield partial(explore, table, _while_kicking)


def _while_kicking(table: State) -> State | None:
    return table if isinstance(table.phase, Kicking) else None


VARIANT = Variant(
    name="kickers",
    judge_setup=_judge_setup,
    box=_box,
    actions=_actions,
    waits={Kicking: lambda _: Awaited("boulevard.kickers.must-kick", (Kick,))},
    judges={Kick: _judge},
    plays={(Kicking, Kick): _kick},
    after_placing=_after_placing,
    kinds=(KICKER,),
    verbs={"kick": _read_kick},
    fields={
        "kickers": Field(read_counts, lambda state: [h.count(KICKER) for h in state.hands]),
        "kick": Field(nullable(_read_owed), _write_kick),
    },
    lay_out=_lay_out,
    reaches=lambda setup: {
        "boulevard.kickers.players": False,  # Only a refusal shows it.
        "boulevard.kickers.large": "large-dice" in setup.variants,
        "boulevard.kickers.white": "phantom" in setup.variants,
        "boulevard.kickers.slot-machine": "slot-machine" in setup.variants,
    },
    arrange=_arrange,
    status=_status,
    effect=_effect,
    features=_features,
    proofs=_proofs,
    also_proved={SETUPS: ["boulevard.kickers.players", "boulevard.kickers.hand"]},
    shown_in={
        "boulevard.kickers": f"kick {protocol.ANY_DICE} kickers {protocol.ROUND}",
        "boulevard.kickers.next-seat": "turn",
    },
)
