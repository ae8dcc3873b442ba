"""What the tools know of the two games for one, ``solo`` and ``solitaire``.

The rules are in ``las_vegas/solo.py`` and ``las_vegas/boulevard/solitaire.py``.
"""

from collections.abc import Callable, Iterable
from itertools import chain
from random import Random

from attrs import evolve, frozen

from dicespec.core.checks import whole
from dicespec.core.game import Phase
from dicespec.engine.fields import Fields, each, nullable, row
from dicespec.engine.kit import Switch
from dicespec.engine.oracle import Judgement, Proposal
from dicespec.engine.proofs import SETUPS
from dicespec.engine.text import number
from dicespec.kits.las_vegas import oracle, positions, proofs, protocol
from dicespec.kits.las_vegas.model import Model
from dicespec.kits.las_vegas.notation import read_bills, read_counts, read_money
from dicespec.kits.las_vegas.variants import Awaited, Box, CasinoField, Field, Variant, box
from dicespec.las_vegas import Setup, solo
from dicespec.las_vegas.boulevard import solitaire
from dicespec.las_vegas.dice import PLAIN, Bet, Die, Kind, Roll
from dicespec.las_vegas.solo import RIVAL_DICE, DrawingRival, DrawRival, RivalRolling
from dicespec.las_vegas.state import Bills, Casino, Over, Rolling, State, pending


def _rivals(setup: Setup) -> range:
    return range(1, box(setup).colours)


def _next_dice(setup: Setup, bets: Iterable[Bet]) -> list[Kind]:
    """Take one die of each rival that has not placed all of them."""
    colours = [bet.colour for bet in bets]
    return [RIVAL_DICE[rival] for rival in _rivals(setup) if colours.count(rival) < setup.dice]


@frozen
class _ForOne:
    """What the two games share, given the ``section`` of one's clauses and its own phases."""

    section: str
    rivals: int
    drawing: type[DrawingRival]
    rolling: type[RivalRolling]
    openers: Callable[[Setup], int]

    # The oracle

    def judge_setup(self, proposal: Proposal) -> Judgement:
        """Only ``big-bills`` may join in."""
        others = set(proposal.variants) - {self.section.partition(".")[2], "big-bills"}
        return Judgement([(f"{self.section}.combinations",)] * bool(others))

    def box(self, boxed: Box, setup: Setup) -> Box:
        """Each rival has a colour, and as many dice as the set-up says."""
        owners = {RIVAL_DICE[rival]: rival for rival in range(1, self.rivals + 1)}
        dice = tuple(sorted([*owners] * setup.dice))
        boxed = evolve(boxed, colours=1 + self.rivals, unseated=dice, owners=owners)
        return boxed.citing("colours", f"{self.section}.rivals")

    def awaited(self, state: State) -> Awaited:
        """A rival that has not opened is drawn, and rolls all its dice."""
        phase, opening = state.phase, f"{self.section}.opening"
        if isinstance(phase, DrawingRival):
            opened = {bet.colour for bet in oracle.all_bets(state)}
            others = tuple(rival for rival in _rivals(state.setup) if rival not in opened)
            return Awaited(opening, (DrawRival,), heap=others)
        if isinstance(phase, RivalRolling):
            return Awaited(opening, (Roll,), dice=(RIVAL_DICE[phase.rival],) * state.setup.dice)
        # In solo, a turn's roll has only one die of each colour.
        dice = sorted(set(state.hands[0])) if "solo" in state.setup.variants else state.hands[0]
        clauses = f"{self.section}.roll", "vegas.turn.roll"
        return Awaited("vegas.turn.roll", (Roll,), tuple(dice), outcome_clauses=clauses)

    # The model

    def opening(self, model: Model) -> Phase | None:
        """Rivals are drawn until enough have their dice down."""
        opened = {bet.colour for bets in model.bets.values() for bet in bets}
        if len(opened) >= self.openers(model.setup):
            return None
        model.cite(f"{self.section}.opening", "vegas.turn.first")
        return self.drawing()

    def draw(self, model: Model, drawn: DrawRival) -> None:
        """That rival rolls next."""
        model.tell(f"{self.section}.opening", "vegas.turn.first")
        model.phase = self.rolling(drawn.rival)

    def roll(self, model: Model, roll: Roll) -> None:
        """Its dice go on the casinos that they show."""
        model.tell(f"{self.section}.opening", "vegas.turn.first", "vegas.turn.place")
        model.scatter(roll)
        if not self.opening(model):
            self.take_up(model)
        model.open_round()

    def after_placing(self, model: Model, _casino: int, dice: list[Die]) -> None:
        """The player goes on while any rival has a die left."""
        theirs = any(die.kind.mark for die in dice)
        model.cite(f"{self.section}.place", "vegas.turn.place", when=theirs)
        self.take_up(model)
        only_rivals = model.hands[0] and all(kind.mark for kind in model.hands[0])
        amended = "vegas.turn.skip", "vegas.payout.when"
        model.cite(f"{self.section}.play-on", *amended, when=only_rivals)

    def take_up(self, model: Model) -> None:
        """Add to the hand the next die of each rival that has none there."""
        model.cite(f"{self.section}.roll", "vegas.turn.place", "vegas.setup.dice")
        bets, hand = chain(*model.bets.values()), model.hands[0]
        hand += [kind for kind in _next_dice(model.setup, bets) if kind not in hand]

    def review(self, model: Model) -> None:
        """Rivals win bills, and the game."""
        paid = any(colour > 0 for scoring in model.scorings for colour in scoring.awards)
        model.cite(f"{self.section}.rivals", "vegas.payout.most-dice", when=paid)
        over = isinstance(model.phase, Over)
        model.cite(f"{self.section}.winner", "vegas.end.most-money", when=over)

    # Positions

    def casino(self, laid: Casino, _setup: Setup, number: int, fields: Fields) -> Casino:
        """Add the rivals' dice."""
        placed = zip(RIVAL_DICE.items(), each(fields, "rivals", [0] * self.rivals), strict=False)
        theirs = (Bet(rival, Die(number, kind)) for (rival, kind), n in placed for _ in range(n))
        return Casino(laid.bills, (*laid.bets, *theirs))

    def lay_out(self, state: State, fields: Fields) -> State:
        """Add the rivals' bills, any rival that is drawn and, in play, the rivals' next dice."""
        theirs: Iterable[Bills] = map(tuple, each(fields, "rival_won", [()] * self.rivals))
        state, drawn = evolve(state, won=(*state.won, *theirs)), fields.get("rival")
        if not pending(state, state.setup.ruleset.openings):
            state = solo.with_rival_dice(state)
        return state if drawn is None else evolve(state, phase=self.rolling(DrawRival(drawn).rival))

    def variant(self, *proved: str) -> Variant:
        """Put it all together. The proof of the opening has ``proved`` these clauses."""
        section, name = self.section, self.section.partition(".")[2]
        sentence = "A rival is drawn at random, and its whole roll goes on the casinos."
        title = f"every_{name}_round_opens_with_a_rival"
        opens = proofs.every_round_opens_in_order.restated(title, *proved, claim=sentence)
        return Variant(
            name=name,
            seats=(range(1, 2), f"{section}.players"),
            judge_setup=self.judge_setup,
            box=self.box,
            actions=lambda _: [DrawRival(1)],
            waits=dict.fromkeys([self.drawing, self.rolling, Rolling], self.awaited),
            plays={(self.drawing, DrawRival): self.draw, (self.rolling, Roll): self.roll},
            opening=self.opening,
            after_placing=self.after_placing,
            review=self.review,
            kinds=tuple(RIVAL_DICE.values()),
            verbs={"rival": lambda rest: DrawRival(number(rest, "the rival"))},
            fields={
                "rival": Field(nullable(whole), _drawn),
                "rival_hands": Field(read_counts, _dice_left, f"{section}.rivals"),
                "rival_won": Field(row(read_bills), lambda state: [*map(list, state.won[1:])]),
                "rival_money": Field(
                    row(read_money), lambda state: [*map(sum, state.won[1:])], f"{section}.rivals"
                ),
            },
            casino_fields={"rivals": CasinoField(read_counts, _on_casino)},
            casino=self.casino,
            lay_out=self.lay_out,
            arrange=_arrange,
            facts=lambda state, at: {"Hand": str(_dice_left(state)[at - 1])} if at else {},
            shown_in={
                section: f"{protocol.DICE}; rival rival_hands casinos.rivals {protocol.ROUND}",
                f"{section}.winner": "winners",
            },
            proofs=lambda work: [opens.of(work.setups((name,), vary=["openers"]))],
            also_proved={SETUPS: [f"{section}.players", f"{section}.combinations"]},
            borrowed=lambda setup: _next_dice(setup, ())[setup.openers :],
        )


def _drawn(state: State) -> int | None:
    return int(state.phase.rival) if isinstance(state.phase, RivalRolling) else None


def _dice_left(state: State) -> list[int]:
    return list(solo.dice_left(state).values())


def _on_casino(setup: Setup, casino: Casino) -> list[int]:
    return [*map([bet.colour for bet in casino.bets].count, _rivals(setup))]


def _arrange(table: Model, rng: Random, share: float) -> None:
    """The openers placed all their dice before the first turn, so only the others' come back."""
    rivals = rng.sample(_rivals(table.setup), table.box.colours - 1)
    for casino, bet in positions.placed(table, rivals[table.setup.openers :]):
        if rng.random() < share:
            table.bets[casino].remove(bet)
    table.hands[0] += _next_dice(table.setup, chain(*table.bets.values()))


SOLITAIRE = _ForOne(
    "boulevard.solitaire", 5, solitaire.DrawingRival, solitaire.RivalRolling, lambda _: 1
).variant("boulevard.solitaire.opening")


# What solo has of its own

_SOLO = _ForOne("vegas.solo", 4, DrawingRival, RivalRolling, lambda setup: setup.openers)


def _solo_box(boxed: Box, setup: Setup) -> Box:
    own = setup.dice if setup.own_dice == 8 else setup.own_dice
    boxed = evolve(_SOLO.box(boxed, setup), hand=(PLAIN,) * own)
    return boxed.citing(PLAIN, "vegas.solo.own-dice", "vegas.setup.dice")


def _solo_ending(model: Model) -> None:
    """The player's money must be more than half of all that was won."""
    model.tell("vegas.solo.winner")
    wins = 2 * sum(model.won[0]) > sum(map(sum, model.won))
    model.phase = Over((0,) if wins else (1, 2, 3, 4))


def _solo_review(model: Model) -> None:
    _SOLO.review(model)
    phase = model.before.phase
    model.cite("vegas.solo.drawn", "vegas.turn.first", when=isinstance(phase, DrawingRival))
    model.cite("vegas.solo.openers", "vegas.turn.first", when=isinstance(phase, RivalRolling))
    model.cite("vegas.solo.length", "vegas.end.four-rounds", when=model.scorings)
    model.decided["vegas.solo.drawn"] = isinstance(phase, DrawingRival) and model.round > 1
    model.decided["vegas.solo.length"] = (model.before.round, model.round) == (1, 2)


SOLO = evolve(
    _SOLO.variant("vegas.solo.opening", "vegas.solo.drawn", "vegas.solo.openers"),
    switches={
        "openers": Switch(1, "vegas.solo.openers", samples=[2]),
        "own-dice": Switch(8, "vegas.solo.own-dice", [3], draw=lambda rng: rng.randint(1, 7)),
    },
    box=_solo_box,
    ending=_solo_ending,
    review=_solo_review,
    status=lambda state, _: "The rivals together win." * (state.is_over and not state.winners),
    also_proved={SETUPS: ["vegas.solo.players", "vegas.solo.combinations", "vegas.solo.own-dice"]},
)
