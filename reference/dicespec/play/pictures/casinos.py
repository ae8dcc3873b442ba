"""Sketch a Las Vegas table."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from dicespec.core.chance import FACES
from dicespec.core.wording import Named, counted
from dicespec.formats import view
from dicespec.las_vegas import WHITE, WHITE_DIE, Casino, State
from dicespec.las_vegas.boulevard import LARGE, RAINBOW
from dicespec.las_vegas.boulevard.kickers import Kicking
from dicespec.las_vegas.box import ROUNDS
from dicespec.las_vegas.dice import Colour
from dicespec.las_vegas.events import faces
from dicespec.las_vegas.payout import count_dice
from dicespec.las_vegas.state import Bills, Choosing, Over, Rolling, money
from dicespec.play.pictures.sketch import (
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

_TALLEST_PILE = 5


def sketch(state: State, names: Sequence[str]) -> Sketch:
    """Put the casinos across, and every colour that has dice down."""
    ruleset = state.setup.ruleset
    colours = [*ruleset.contenders, *[WHITE] * (WHITE_DIE in ruleset.hand)]
    who = {c: str(c).capitalize() if isinstance(c, Named) else names[c] for c in colours}
    rolled = state.roll.dice if state.roll else ()
    return Sketch(
        title=f"Las Vegas, round {state.round} of {ROUNDS}",
        aside=f"deck {len(state.deck)}, returned {len(state.returned)}",
        places=[
            Place(str(number) if number in FACES else "Slot", _pile(casino.bills))
            for number, casino in zip(ruleset.casinos, state.casinos, strict=True)
        ],
        rows=[_row(state, colour, name) for colour, name in who.items()],
        notes=list(_notes(state, who)),
        status=_status(state, who),
        roll=[
            Face(face, _paint(state.turn if kind.colour is None else kind.colour), kind.mark)
            for face, kind in rolled
        ],
    )


def _paint(colour: Colour) -> str:
    return WHITE_PAINT if colour == WHITE else PAINTS[colour]


def _amount(dollars: int) -> str:
    if dollars == RAINBOW:
        return "$?"
    return f"${dollars // 1000:,}k" if dollars and not dollars % 1000 else f"${dollars:,}"


def _pile(bills: Bills) -> tuple[str, ...]:
    if len(bills) <= _TALLEST_PILE:
        return tuple(map(_amount, bills))
    return tuple(f"{count}x{_amount(bill)}" for bill, count in Counter(bills).items())


def _row(state: State, colour: Colour, name: str) -> Row:
    pieces = [_stake(casino, colour) for casino in state.casinos]
    if isinstance(colour, Named):
        return Row(name, _paint(colour), pieces, _facts(state, colour))
    facts = _facts(state, colour) | _cards(state, colour)
    return Row(numbered(colour, name), _paint(colour), pieces, facts, is_marked(state, colour))


def _stake(casino: Casino, colour: Colour) -> str:
    counts, _ = count_dice(casino.bets)
    large = any(bet.colour == colour and bet.die.kind == LARGE for bet in casino.bets)
    return f"{counts.get(colour, '')}{'*' * large}"


def _facts(state: State, colour: Colour) -> dict[str, str]:
    if colour == WHITE:
        return {}
    if isinstance(colour, Named):
        hand = str(view(state)["rival_hands"][colour - 1])
    else:
        kinds = Counter(kind for kind in state.hands[colour] if kind.colour in {None, WHITE})
        hand = "+".join(f"{count}{kind.mark}" for kind, count in kinds.items()) or "0"
    won = _amount(money(state, colour))
    return {"Hand": hand, "Won": won, "Bills": str(len(state.won[colour]))}


def _cards(state: State, seat: int) -> dict[str, str]:
    table, cards = view(state), {}
    if "bonus_cards" in table:
        cards["Bonus"] = _amount(bill) if (bill := table["bonus_cards"][seat]) else "none"
    if "action_cards" in table:
        cards["Card"] = table["action_cards"][seat]
    return cards


def _notes(state: State, who: Mapping[Colour, str]) -> Iterator[str]:
    if any(bet.die.kind == LARGE for casino in state.casinos for bet in casino.bets):
        yield "* includes a large die, counted as two."
    if any(RAINBOW in casino.bills for casino in state.casinos):
        yield "$? is a rainbow bill."
    for machine in state.casinos[len(FACES) :]:
        shown = {c: tuple(bet.die for bet in machine.bets if bet.colour == c) for c in who}
        if claims := [f"{who[colour]}: {faces(dice)}" for colour, dice in shown.items() if dice]:
            yield f"On the slot machine, {'; '.join(claims)}."
    if not state.is_over and state.setup.players > 1:
        yield f"{who[state.first_player]} holds the First Player card."


def _status(state: State, who: Mapping[Colour, str]) -> str:
    name = who[state.turn]
    match state.phase:
        case Over(leaders):
            return outcome([who[colour] for colour in leaders])
        case Rolling():
            return f"{name} rolls next."
        case Choosing():
            return f"{name} has rolled"
        case Kicking(casino, kickers):
            return f"{name} has {counted(kickers, 'kicker')} to use at casino {casino}."
    return awaited(state)
