"""What a picture of the base game shows: the casinos across, and the colours down."""

from collections import Counter
from collections.abc import Mapping, Sequence

from dicespec import las_vegas
from dicespec.core.chance import FACES
from dicespec.core.game import Action
from dicespec.core.wording import Named
from dicespec.engine.parts import picture
from dicespec.engine.parts.picture import (
    PAINTS,
    WHITE_PAINT,
    Face,
    Place,
    Row,
    Sketch,
    awaited,
    is_marked,
    numbered,
    outcome,
)
from dicespec.kits.las_vegas.oracle import showing
from dicespec.las_vegas import WHITE, Casino, State
from dicespec.las_vegas.dice import Colour
from dicespec.las_vegas.events import faces
from dicespec.las_vegas.state import Choosing, Over, Rolling, money

_TALLEST_PILE = 5


class Picture(picture.Picture):
    def sketch(self, state: State, names: Sequence[str]) -> Sketch:
        colours = self.colours(state)
        who = {c: str(c).capitalize() if isinstance(c, Named) else names[c] for c in colours}
        notes = self.notes(state, who)
        if not state.is_over and state.setup.players > 1:
            notes.append(f"{who[state.first_player]} holds the First Player card.")
        return Sketch(
            title=f"Las Vegas, round {state.round} of {state.setup.rounds}",
            aside=f"deck {len(state.deck)}, returned {len(state.returned)}",
            places=[self.place(number, casino) for number, casino in enumerate(state.casinos, 1)],
            rows=[self._row(state, colour, name) for colour, name in who.items()],
            notes=notes,
            status=self.status(state, who),
            roll=[
                Face(face, _paint(state.turn if kind.colour is None else kind.colour), kind.mark)
                for face, kind in (state.roll.dice if state.roll else ())
            ],
        )

    def colours(self, state: State) -> list[Colour]:
        """List the colours that have a row."""
        return list(state.setup.ruleset.contenders)

    def amount(self, dollars: int) -> str:
        """Write a bill or a sum briefly."""
        return f"${dollars // 1000:,}k" if dollars and not dollars % 1000 else f"${dollars:,}"

    def place(self, number: int, casino: Casino) -> Place:
        """Head a casino's column with its number and its bills."""
        if len(casino.bills) <= _TALLEST_PILE:
            return Place(str(number), tuple(map(self.amount, casino.bills)))
        pile = Counter(casino.bills).items()
        return Place(str(number), tuple(f"{count}x{self.amount(bill)}" for bill, count in pile))

    def _row(self, state: State, colour: Colour, name: str) -> Row:
        pieces = [self.stake(casino, colour) for casino in state.casinos]
        facts = {} if colour == WHITE else self.facts(state, colour)
        if isinstance(colour, Named):
            return Row(name, _paint(colour), pieces, facts)
        return Row(numbered(colour, name), _paint(colour), pieces, facts, is_marked(state, colour))

    def stake(self, casino: Casino, colour: Colour) -> str:
        """Write what a colour has on a casino."""
        return str(casino.count(colour) or "")

    def hand(self, state: State, colour: Colour) -> str:
        """Write what a colour has yet to place."""
        kinds = Counter(kind for kind in state.hands[colour] if kind.colour in {None, WHITE})
        return "+".join(f"{count}{kind.mark}" for kind, count in kinds.items()) or "0"

    def facts(self, state: State, colour: Colour) -> dict[str, str]:
        """Say what a contender has off the casinos."""
        won, bills = self.amount(money(state, colour)), str(len(state.won[colour]))
        return {"Hand": self.hand(state, colour), "Won": won, "Bills": bills}

    def notes(self, state: State, who: Mapping[Colour, str]) -> list[str]:
        """Explain what the grid cannot show."""
        return []

    def status(self, state: State, who: Mapping[Colour, str]) -> str:
        """Say what happens next."""
        match state.phase:
            case Over(leaders):
                return outcome([who[colour] for colour in leaders])
            case Rolling():
                return f"{who[state.turn]} rolls next."
            case Choosing():
                return f"{who[state.turn]} has rolled"
        return awaited(state)

    def shortcuts(self) -> Mapping[int, Action]:
        return {number: las_vegas.Place(number) for number in FACES}

    def effect(self, state: State, choice: Action, names: Sequence[str]) -> str:
        return faces(tuple(showing(state, getattr(choice, "number", 0))))


def _paint(colour: Colour) -> str:
    return WHITE_PAINT if colour == WHITE else PAINTS[colour]
