"""What a picture of Las Vegas shows: the casinos across, and the colours down."""

from collections import Counter
from collections.abc import Sequence

from dicespec import las_vegas
from dicespec.core.chance import FACES
from dicespec.core.game import Action
from dicespec.core.wording import Named
from dicespec.engine.kit import (
    PAINTS,
    WHITE_PAINT,
    Face,
    Picture,
    Place,
    Row,
    Sketch,
    is_marked,
    seat_label,
    who_won,
)
from dicespec.kits.las_vegas.oracle import showing
from dicespec.kits.las_vegas.variant import Names, variants
from dicespec.las_vegas.boulevard.slot_machine import Slot
from dicespec.las_vegas.dice import WHITE, WHITE_DIE, Colour
from dicespec.las_vegas.events import faces
from dicespec.las_vegas.state import Casino, Choosing, Over, Rolling, State, money

_TALLEST_PILE = 5


def sketch(state: State, names: Sequence[str]) -> Sketch:
    """Say what the picture of a table shows."""
    ruleset = state.setup.ruleset
    colours = [*ruleset.contenders, *[WHITE] * (WHITE_DIE in ruleset.hand)]
    who = {c: str(c).capitalize() if isinstance(c, Named) else names[c] for c in colours}
    notes = [note for each in variants(state.setup.variants) if (note := each.note(state, who))]
    if not state.is_over and state.setup.players > 1:
        notes.append(f"{who[state.first_player]} holds the First Player card.")
    return Sketch(
        title=f"Las Vegas, round {state.round} of {state.setup.rounds}",
        aside=f"deck {len(state.deck)}, returned {len(state.returned)}",
        places=[_place(number, casino) for number, casino in enumerate(state.casinos, 1)],
        rows=[_row(state, colour, name) for colour, name in who.items()],
        notes=notes,
        status=_status(state, who),
        roll=[
            Face(face, _paint(state.turn if kind.colour is None else kind.colour), kind.mark)
            for face, kind in (state.roll.dice if state.roll else ())
        ],
    )


def briefly(money: int) -> str:
    """Write a sum or a bill, which may show no amount."""
    if money < 0:
        return "$?"
    return f"${money // 1000:,}k" if money and not money % 1000 else f"${money:,}"


def _place(number: int, casino: Casino) -> Place:
    label = str(number) if number in FACES else "Slot"
    if len(casino.bills) <= _TALLEST_PILE:
        return Place(label, tuple(map(briefly, casino.bills)))
    return Place(label, tuple(f"{n}x{briefly(bill)}" for bill, n in Counter(casino.bills).items()))


def _row(state: State, colour: Colour, name: str) -> Row:
    pieces = [_stake(casino, colour) for casino in state.casinos]
    facts = {} if colour == WHITE else _facts(state, colour)
    if isinstance(colour, Named):
        return Row(name, _paint(colour), pieces, facts)
    return Row(seat_label(colour, name), _paint(colour), pieces, facts, is_marked(state, colour))


def _stake(casino: Casino, colour: Colour) -> str:
    """Write what a colour counts on a casino, with a star if that is more than its dice."""
    count, dice = casino.count(colour), sum(bet.colour == colour for bet in casino.bets)
    return str(count or "") + "*" * (count > dice)


def _facts(state: State, colour: Colour) -> dict[str, str]:
    """Say what a contender has off the casinos."""
    hand = state.hands[colour] if colour < state.setup.players else ()
    kinds = Counter(kind for kind in hand if kind.colour in {None, WHITE})
    facts = {
        "Hand": "+".join(f"{count}{kind.mark}" for kind, count in kinds.items()) or "0",
        "Won": briefly(money(state, colour)),
        "Bills": str(len(state.won[colour])),
    }
    for variant in variants(state.setup.variants):
        facts |= variant.facts(state, colour)
    return facts


def _status(state: State, who: Names) -> str:
    for variant in variants(state.setup.variants):
        if status := variant.status(state, who):
            return status
    match state.phase:
        case Over(leaders):
            return who_won([who[colour] for colour in leaders])
        case Rolling():
            return f"{who[state.turn]} rolls next."
        case Choosing():
            return f"{who[state.turn]} has rolled"
    return f"{state.phase.awaits[0].upper()}{state.phase.awaits[1:]}."


def _paint(colour: Colour) -> str:
    return WHITE_PAINT if colour == WHITE else PAINTS[colour]


def effect(state: State, choice: Action, names: Sequence[str]) -> str:
    """Show the dice that a choice would put down, unless a variant has more to say."""
    for variant in variants(state.setup.variants):
        if words := variant.effect(choice, names):
            return words
    if isinstance(choice, las_vegas.Place | Slot):
        return faces(tuple(showing(state, choice.number)))
    return ""


PICTURE = Picture(sketch, effect, shortcuts={number: las_vegas.Place(number) for number in FACES})
