"""What a picture of Las Vegas shows: the casinos across, and the colours down.

A special die, such as a kicker, is drawn by the mark of its kind. Its variant adds the words.
"""

from collections import Counter
from collections.abc import Sequence

from dicespec.core.chance import FACES
from dicespec.core.game import Action
from dicespec.core.wording import Named
from dicespec.engine import views
from dicespec.engine.views import Cell
from dicespec.kits.las_vegas.oracle import showing
from dicespec.kits.las_vegas.variants import Names, variants
from dicespec.las_vegas import WHITE, WHITE_DIE, Place
from dicespec.las_vegas.boulevard import Slot
from dicespec.las_vegas.dice import Colour
from dicespec.las_vegas.events import faces
from dicespec.las_vegas.state import Casino, Choosing, Over, Rolling, State, money

_TALLEST_PILE = 5
_BANKNOTE = "#d7ecc6"


def sketch(state: State, names: Sequence[str]) -> views.Sketch:
    """Say what the picture of a table shows."""
    ruleset = state.setup.ruleset
    colours = [*ruleset.contenders, *[WHITE] * (WHITE_DIE in ruleset.hand)]
    who = {c: str(c).capitalize() if isinstance(c, Named) else names[c] for c in colours}
    notes = [note for each in variants(state.setup.variants) if (note := each.note(state, who))]
    if not state.is_over and state.setup.players > 1:
        notes.append(f"{who[state.first_player]} holds the First Player card.")
    dice = state.roll.dice if state.roll else ()
    return views.Sketch(
        title=f"Las Vegas, round {state.round} of {state.setup.rounds}",
        aside=f"deck {len(state.deck)}, returned {len(state.returned)}",
        places=[_place(number, casino) for number, casino in enumerate(state.casinos, 1)],
        rows=[_row(state, colour, name) for colour, name in who.items()],
        notes=notes,
        status=_status(state, who),
        roll=[Cell(f"{n}{kind.mark}", _paint(kind.colour or state.turn), n) for n, kind in dice],
    )


def briefly(money: int) -> str:
    """Write a sum or a bill, which may show no amount."""
    if money < 0:
        return "$?"
    return f"${money // 1000:,}k" if money and not money % 1000 else f"${money:,}"


def _place(number: int, casino: Casino) -> list[Cell]:
    bills = tuple(map(briefly, casino.bills))
    if len(bills) > _TALLEST_PILE:
        bills = tuple(f"{count}x{bill}" for bill, count in Counter(bills).items())
    sign = Cell(f"[{number}]", views.WHITE_PAINT, number) if number in FACES else Cell("[Slot]")
    return [sign, *(Cell(bill, _BANKNOTE) for bill in bills)]


def _row(state: State, colour: Colour, name: str) -> views.Row:
    pieces = [_stake(casino, colour) for casino in state.casinos]
    facts = {} if colour == WHITE else _facts(state, colour)
    row = views.Row(name, _paint(colour), pieces, facts, views.is_marked(state, colour))
    return row if isinstance(colour, Named) else row._replace(name=views.seat_label(colour, name))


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
            return views.who_won([who[colour] for colour in leaders])
        case Rolling():
            return f"{who[state.turn]} rolls next."
        case Choosing():
            return f"{who[state.turn]} has rolled"
    return f"{state.phase.awaits[0].upper()}{state.phase.awaits[1:]}."


def _paint(colour: Colour) -> str:
    return views.WHITE_PAINT if colour == WHITE else views.PAINTS[colour]


def effect(state: State, choice: Action, names: Sequence[str]) -> str:
    """Show the dice that a choice would put down, unless a variant has more to say."""
    for variant in variants(state.setup.variants):
        if words := variant.effect(choice, names):
            return words
    return faces(tuple(showing(state, choice.number))) if isinstance(choice, Place | Slot) else ""


PICTURE = views.Picture(sketch, effect, shortcuts={number: Place(number) for number in FACES})
