"""What the tools know of ``solitaire``."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from attrs import evolve

from dicespec.core.checks import whole
from dicespec.core.game import Action, Phase
from dicespec.engine.assertions import expect
from dicespec.engine.parts.oracle import Fault
from dicespec.formats import Record
from dicespec.formats.fields import Fields, Shape, each, nullable, row
from dicespec.formats.text import number
from dicespec.formats.verbs import Verbs
from dicespec.kits.las_vegas import (
    edges,
    model,
    notation,
    oracle,
    picture,
    positions,
    properties,
    protocol,
)
from dicespec.kits.las_vegas.notation import read_bills, read_money, read_pieces
from dicespec.kits.las_vegas.oracle import Awaited, Box, ToDo
from dicespec.las_vegas import Casino, Die, Roll, Setup, State
from dicespec.las_vegas.boulevard import RIVAL_DICE, DrawRival
from dicespec.las_vegas.boulevard.solitaire import (
    DrawingRival,
    RivalRolling,
    dice_left,
    with_rival_dice,
)
from dicespec.las_vegas.dice import Bet, Colour, Hand, Kind
from dicespec.las_vegas.state import Bills, Rolling, money

RIVALS = (1, 2, 3, 4, 5)


def next_dice(bets: Iterable[Bet]) -> list[Kind]:
    """Take one die of each rival that has not placed all eight."""
    colours = [bet.colour for bet in bets]
    return [RIVAL_DICE[rival] for rival in RIVALS if colours.count(rival) < 8]


class Notation(notation.Notation):
    def kinds(self) -> list[Kind]:
        return [*super().kinds(), *RIVAL_DICE.values()]

    def verbs(self) -> Verbs:
        return {**super().verbs(), "rival": lambda rest: DrawRival(number(rest, "the rival"))}

    def view(self, state: State) -> Fields:
        return super().view(state) | {
            "rival": int(state.phase.rival) if isinstance(state.phase, RivalRolling) else None,
            "rival_hands": list(dice_left(state).values()),
            "rival_won": [list(state.won[rival]) for rival in RIVALS],
            "rival_money": [money(state, rival) for rival in RIVALS],
        }

    def casino_view(self, setup: Setup, number: int, casino: Casino) -> Fields:
        colours = [bet.colour for bet in casino.bets]
        return super().casino_view(setup, number, casino) | {
            "rivals": [*map(colours.count, RIVALS)]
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
        own = dict.fromkeys(["rival_hands", "rival_money"], "boulevard.solitaire.rivals")
        return super().defined_by() | own

    def bets(self, setup: Setup, number: int, fields: Fields) -> list[Bet]:
        placed = zip(RIVAL_DICE.items(), each(fields, "rivals", [0] * len(RIVALS)), strict=True)
        own = [Bet(rival, Die(number, kind)) for (rival, kind), n in placed for _ in range(n)]
        return super().bets(setup, number, fields) + own

    def won(self, state: State, fields: Fields) -> list[Bills]:
        return [
            *super().won(state, fields),
            *map(tuple, each(fields, "rival_won", [()] * len(RIVALS))),
        ]

    def with_holdings(self, state: State, fields: Fields) -> State:
        state = super().with_holdings(state, fields)
        return state if all(dice_left(state).values()) else with_rival_dice(state)

    def phase(self, state: State, fields: Fields) -> Phase:
        if fields.get("roll") is None and fields.get("rival") is not None:
            return RivalRolling(DrawRival(fields["rival"]).rival)
        return super().phase(state, fields)


class Oracle(oracle.Oracle):
    def box(self, setup: Setup) -> Box:
        return evolve(super().box(setup), colours=1 + len(RIVALS))

    def seats(self, players: int) -> tuple[range, str]:
        return range(1, 2), "boulevard.solitaire.players"

    def colour_of(self, kind: Kind, seat: int) -> int:
        return int(kind.mark[1:]) if kind.mark.startswith("r") else super().colour_of(kind, seat)

    def setup_faults(self, record: Record) -> Iterator[Fault]:
        yield from super().setup_faults(record)
        if set(record.variants) - {"solitaire", "big-bills"}:
            yield ("boulevard.solitaire.combinations",)

    def awaited(self, phase: Phase) -> Awaited:
        if isinstance(phase, DrawingRival | RivalRolling):
            kind = Roll if isinstance(phase, RivalRolling) else DrawRival
            return "boulevard.solitaire.opening", (kind,)
        return super().awaited(phase)

    def dice_due(self, state: State) -> Hand:
        if isinstance(state.phase, RivalRolling):
            return (RIVAL_DICE[state.phase.rival],) * 8
        return super().dice_due(state)

    def heap(self, state: State) -> Counter[Action]:
        drawing = isinstance(state.phase, DrawingRival)
        return Counter(map(DrawRival, RIVALS)) if drawing else super().heap(state)

    def chance_clauses(self, state: State, action: Action) -> tuple[str, ...]:
        own = ("boulevard.solitaire.roll",) if isinstance(state.phase, Rolling) else ()
        return own + super().chance_clauses(state, action)

    def to_do(self, state: State) -> ToDo:
        rest = super().to_do(state)
        return rest._replace(roll=rest.roll and not isinstance(state.phase, RivalRolling))


class Model(model.Model):
    def act(self, action: Action) -> None:
        if isinstance(action, DrawRival):
            self.tell("boulevard.solitaire.opening", "vegas.turn.first")
            self.opens, self.phase = True, RivalRolling(action.rival)
        elif isinstance(action, Roll) and isinstance(self.phase, RivalRolling):
            self.tell("boulevard.solitaire.opening", "vegas.turn.first", "vegas.turn.place")
            for die in action.dice:
                self.dice_added.append(die.kind)
                self.put(die.face, die)
            self.take_up()
            self.open_round()
        else:
            super().act(action)

    def opening(self) -> Phase | None:
        if any(self.bets.values()):
            return super().opening()
        self.cite("boulevard.solitaire.opening", "vegas.turn.first")
        return DrawingRival()

    def place(self, number: int, casino: int) -> list[Die]:
        dice = super().place(number, casino)
        rivals = any(die.kind.mark for die in dice)
        self.cite("boulevard.solitaire.place", "vegas.turn.place", when=rivals)
        self.take_up()
        only_rivals = self.hands[0] and all(kind.mark for kind in self.hands[0])
        amended = "vegas.turn.skip", "vegas.payout.when"
        self.cite("boulevard.solitaire.play-on", *amended, when=only_rivals)
        return dice

    def take_up(self) -> None:
        """Add to the hand the next die of each rival that has none there."""
        self.cite("boulevard.solitaire.roll", "vegas.turn.place", "vegas.setup.dice")
        bets = [bet for there in self.bets.values() for bet in there]
        new = [kind for kind in next_dice(bets) if kind not in self.hands[0]]
        self.hands[0] += new
        self.dice_added += new

    def award(self, colour: int, bill: int, place: int) -> None:
        self.cite("boulevard.solitaire.rivals", "vegas.payout.most-dice", when=colour in RIVALS)
        super().award(colour, bill, place)

    def end_game(self) -> None:
        self.cite("boulevard.solitaire.winner", "vegas.end.most-money")
        super().end_game()


class Properties(properties.Properties):
    def check_opening(self, record: Record, state: State) -> list[str]:
        expect("the colours that win bills", len(state.won), 6, "boulevard.solitaire.rivals")
        return ["boulevard.solitaire.rivals", *super().check_opening(record, state)]


class Layout(edges.Layout):
    @cached_property
    def opener(self) -> int:
        """The rival that placed all its dice before the first turn."""
        return self.rng.choice(RIVALS)

    def dice(self) -> dict[int, list[Kind]]:
        return super().dice() | {rival: [kind] * 8 for rival, kind in RIVAL_DICE.items()}

    def lift(self, placed: edges.Placed) -> None:
        if placed[1].colour in set(RIVALS) - {self.opener}:
            self.bets.remove(placed)
        else:
            super().lift(placed)

    def wind_back(self, share: float) -> None:
        super().wind_back(share)
        self.hands[0] += next_dice(bet for _, bet in self.bets)


class Positions(positions.Positions):
    def one_of_each(self) -> list[Action]:
        return [*super().one_of_each(), DrawRival(1)]

    def kinds(self, setup: Setup) -> set[Kind]:
        return {*super().kinds(setup), *RIVAL_DICE.values()}


class Picture(picture.Picture):
    def hand(self, state: State, colour: Colour) -> str:
        left = [*dice_left(state).values()]
        return str(left[colour - 1]) if colour in RIVALS else super().hand(state, colour)


class GameProtocol(protocol.GameProtocol):
    def shown_in(self) -> dict[str, str]:
        return super().shown_in() | {
            "vegas.payout": f"{protocol.WINNINGS}; rival_won rival_money winners",
            "boulevard.solitaire": f"{protocol.DICE}; rival rival_hands casinos.rivals expects",
            "boulevard.solitaire.winner": "winners",
        }
