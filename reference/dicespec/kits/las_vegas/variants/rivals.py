"""What the tools know of both games for one. Each sets ``own`` in the classes that need it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

from attrs import evolve

from dicespec.core.checks import whole
from dicespec.core.game import Action, Phase
from dicespec.engine.fields import Fields, Shape, Verbs, each, nullable, row
from dicespec.engine.parts.oracle import Fault
from dicespec.engine.proofs import Check, Work, claim
from dicespec.engine.text import number
from dicespec.formats import Record
from dicespec.kits.las_vegas import edges, model, notation, oracle, picture, protocol
from dicespec.kits.las_vegas.notation import read_bills, read_money, read_pieces
from dicespec.kits.las_vegas.oracle import Awaited, Box, ToDo, all_bets, box
from dicespec.kits.las_vegas.proofs import openings
from dicespec.las_vegas import Casino, Die, Roll, Setup, State
from dicespec.las_vegas.dice import Bet, Colour, Kind
from dicespec.las_vegas.solo import (
    RIVAL_DICE,
    DrawingRival,
    DrawRival,
    RivalRolling,
    dice_left,
    with_rival_dice,
)
from dicespec.las_vegas.state import Bills, Rolling, money, pending


def rivals(setup: Setup) -> range:
    """Number the rivals of a game."""
    return range(1, box(setup).colours)


def next_dice(setup: Setup, bets: Iterable[Bet]) -> list[Kind]:
    """Take one die of each rival that has not placed all of them."""
    colours = [bet.colour for bet in bets]
    return [RIVAL_DICE[rival] for rival in rivals(setup) if colours.count(rival) < setup.dice]


class Game(NamedTuple):
    """What tells one game for one from the other."""

    section: str
    rivals: int
    drawing: type[DrawingRival]
    rolling: type[RivalRolling]


class Notation(notation.Notation):
    own: ClassVar[Game]

    def kinds(self) -> list[Kind]:
        return [*super().kinds(), *RIVAL_DICE.values()]

    def verbs(self) -> Verbs:
        return {**super().verbs(), "rival": lambda rest: DrawRival(number(rest, "the rival"))}

    def view(self, state: State) -> Fields:
        return super().view(state) | {
            "rival": int(state.phase.rival) if isinstance(state.phase, RivalRolling) else None,
            "rival_hands": list(dice_left(state).values()),
            "rival_won": [list(state.won[rival]) for rival in rivals(state.setup)],
            "rival_money": [money(state, rival) for rival in rivals(state.setup)],
        }

    def casino_view(self, setup: Setup, number: int, casino: Casino) -> Fields:
        colours = [bet.colour for bet in casino.bets]
        return super().casino_view(setup, number, casino) | {
            "rivals": [*map(colours.count, rivals(setup))]
        }

    def shape(self, setup: Setup) -> Shape:
        return {
            **super().shape(setup),
            "rival": nullable(whole),
            "rival_hands": row(read_pieces),
            "rival_won": row(read_bills),
            "rival_money": row(read_money),
        }

    def casino_shape(self) -> Shape:
        return {**super().casino_shape(), "rivals": row(read_pieces)}

    def defined_by(self) -> dict[str, str]:
        own = dict.fromkeys(["rival_hands", "rival_money"], f"{self.own.section}.rivals")
        return super().defined_by() | own

    def bets(self, setup: Setup, number: int, fields: Fields) -> list[Bet]:
        placed = zip(
            RIVAL_DICE.items(), each(fields, "rivals", [0] * self.own.rivals), strict=False
        )
        own = [Bet(rival, Die(number, kind)) for (rival, kind), n in placed for _ in range(n)]
        return super().bets(setup, number, fields) + own

    def won(self, state: State, fields: Fields) -> list[Bills]:
        return [
            *super().won(state, fields),
            *map(tuple, each(fields, "rival_won", [()] * self.own.rivals)),
        ]

    def with_holdings(self, state: State, fields: Fields) -> State:
        state = super().with_holdings(state, fields)
        return state if pending(state, state.setup.ruleset.openings) else with_rival_dice(state)

    def phase(self, state: State, fields: Fields) -> Phase:
        if fields.get("roll") is None and fields.get("rival") is not None:
            return self.own.rolling(DrawRival(fields["rival"]).rival)
        return super().phase(state, fields)


class Oracle(oracle.Oracle):
    own: ClassVar[Game]

    def box(self, setup: Setup) -> Box:
        boxed = super().box(setup).citing("colours", f"{self.own.section}.rivals")
        dice = [RIVAL_DICE[rival + 1] for rival in range(self.own.rivals)] * setup.dice
        return evolve(boxed, colours=1 + self.own.rivals, unseated=tuple(sorted(dice)))

    def seats(self, players: int) -> tuple[range, str]:
        return range(1, 2), f"{self.own.section}.players"

    def colour_of(self, kind: Kind, seat: int) -> int:
        return int(kind.mark[1:]) if kind.mark.startswith("r") else super().colour_of(kind, seat)

    def setup_faults(self, record: Record) -> Iterator[Fault]:
        yield from super().setup_faults(record)
        for section in ("boulevard.solitaire", "vegas.solo"):
            name = section.partition(".")[2]
            if name in record.variants and set(record.variants) - {name, "big-bills"}:
                yield (f"{section}.combinations",)

    def actions(self, players: int) -> list[Action]:
        return [*super().actions(players), DrawRival(1)]

    def awaited(self, state: State) -> Awaited:
        phase, opening = state.phase, f"{self.own.section}.opening"
        if isinstance(phase, DrawingRival):
            opened = {bet.colour for bet in all_bets(state)}
            others = tuple(rival for rival in rivals(state.setup) if rival not in opened)
            return Awaited(opening, (DrawRival,), heap=others)
        if isinstance(phase, RivalRolling):
            return Awaited(opening, (Roll,), dice=(RIVAL_DICE[phase.rival],) * state.setup.dice)
        usual = super().awaited(state)
        if isinstance(phase, Rolling):
            return usual._replace(outcome_clauses=(f"{self.own.section}.roll", usual.clause))
        return usual

    def to_do(self, state: State) -> ToDo:
        rest = super().to_do(state)
        return rest._replace(roll=rest.roll and not isinstance(state.phase, RivalRolling))


class Model(model.Model):
    own: ClassVar[Game]

    def openers(self) -> int:
        """Count the rivals that open a round."""
        return 1

    def act(self, action: Action) -> None:
        if isinstance(action, DrawRival):
            self.tell(f"{self.own.section}.opening", "vegas.turn.first")
            self.opens, self.phase = True, self.own.rolling(action.rival)
        elif isinstance(action, Roll) and isinstance(self.phase, RivalRolling):
            self.tell(f"{self.own.section}.opening", "vegas.turn.first", "vegas.turn.place")
            self.scatter(action)
            if not self.opening():
                self.take_up()
            self.open_round()
        else:
            super().act(action)

    def opening(self) -> Phase | None:
        if len({bet.colour for bets in self.bets.values() for bet in bets}) >= self.openers():
            return super().opening()
        self.cite(f"{self.own.section}.opening", "vegas.turn.first")
        return self.own.drawing()

    def place(self, number: int, casino: int) -> list[Die]:
        dice = super().place(number, casino)
        theirs = any(die.kind.mark for die in dice)
        self.cite(f"{self.own.section}.place", "vegas.turn.place", when=theirs)
        self.take_up()
        only_rivals = self.hands[0] and all(kind.mark for kind in self.hands[0])
        amended = "vegas.turn.skip", "vegas.payout.when"
        self.cite(f"{self.own.section}.play-on", *amended, when=only_rivals)
        return dice

    def take_up(self) -> None:
        """Add to the hand the next die of each rival that has none there."""
        self.cite(f"{self.own.section}.roll", "vegas.turn.place", "vegas.setup.dice")
        bets = [bet for there in self.bets.values() for bet in there]
        new = [kind for kind in next_dice(self.setup, bets) if kind not in self.hands[0]]
        self.hands[0] += new
        self.dice_added += new

    def award(self, colour: int, bill: int, place: int) -> None:
        self.cite(f"{self.own.section}.rivals", "vegas.payout.most-dice", when=colour > 0)
        super().award(colour, bill, place)

    def end_game(self) -> None:
        self.cite(f"{self.own.section}.winner", "vegas.end.most-money")
        super().end_game()


class Layout(edges.Layout):
    @cached_property
    def openers(self) -> list[int]:
        """The rivals that placed all their dice before the first turn."""
        return self.rng.sample(rivals(self.setup), self.setup.openers)

    def lift(self, placed: edges.Placed) -> None:
        if placed[1].colour in set(rivals(self.setup)) - set(self.openers):
            self.bets.remove(placed)
        else:
            super().lift(placed)

    def wind_back(self, share: float) -> None:
        super().wind_back(share)
        self.hands[0] += next_dice(self.setup, (bet for _, bet in self.bets))


class Picture(picture.Picture):
    def hand(self, state: State, colour: Colour) -> str:
        left = [*dice_left(state).values()]
        return str(left[colour - 1]) if colour else super().hand(state, colour)


def shown_in(section: str) -> dict[str, str]:
    """Say in which fields of a view a game's clauses take effect."""
    return {
        section: f"{protocol.DICE}; rival rival_hands casinos.rivals expects",
        f"{section}.winner": "winners",
    }


def borrowed(setup: Setup) -> list[Kind]:
    """List the most of the rivals' dice that the player can roll at once."""
    return next_dice(setup, ())[setup.openers :]


def proofs(variant: str, clauses: Sequence[str], work: Work) -> Iterator[Check]:
    """Draw every rival that can open a round, and roll all its dice."""
    sentence = "A rival is drawn at random, and its whole roll goes on the casinos."
    opens = claim(f"every_{variant}_round_opens_with_a_rival", sentence, *clauses)
    yield openings(opens, work.setups((variant,), vary=["openers"]))
