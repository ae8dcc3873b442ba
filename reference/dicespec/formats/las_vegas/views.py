"""Write a Las Vegas table as data."""

from typing import Any

from dicespec.core.chance import FACES
from dicespec.formats.las_vegas.actions import target
from dicespec.las_vegas import WHITE, WHITE_DIE, Casino, State
from dicespec.las_vegas.boulevard import KICKER, LARGE, RAINBOW
from dicespec.las_vegas.boulevard.action_cards import held
from dicespec.las_vegas.boulevard.bonus_cards import Bonuses
from dicespec.las_vegas.boulevard.kickers import Kicking
from dicespec.las_vegas.boulevard.solitaire import Rival, RivalRolling, dice_left
from dicespec.las_vegas.events import faces
from dicespec.las_vegas.extras import extra
from dicespec.las_vegas.payout import count_dice
from dicespec.las_vegas.state import Bills, money


def view(state: State) -> dict[str, Any]:
    """Return what the players see."""
    seats = range(state.setup.players)
    casinos = zip(state.setup.ruleset.casinos, state.casinos, strict=True)
    return {
        "round": state.round,
        "turn": None if state.is_over else state.turn,
        "expects": state.expects,
        "roll": faces(state.roll.dice) if state.roll else None,
        "casinos": [_casino(state, number, casino) for number, casino in casinos],
        "hands": [sum(kind.colour is None for kind in hand) for hand in state.hands],
        "white": [hand.count(WHITE_DIE) for hand in state.hands],
        "won": [list(state.won[seat]) for seat in seats],
        "money": [money(state, seat) for seat in seats],
        "winners": list(state.winners),
        **_boulevard(state),
    }


def position(state: State) -> dict[str, Any]:
    """Return the view, and the bills that are out of sight."""
    fields = {**view(state), "deck": _amounts(state.deck), "returned": list(state.returned)}
    if "rainbow-bills" in state.setup.variants:
        piles = (state.deck, *(casino.bills for casino in state.casinos))
        in_play = sum(pile.count(RAINBOW) for pile in piles)
        fields["rainbows_gone"] = state.setup.ruleset.deck.count(RAINBOW) - in_play
    return fields


def _amounts(bills: Bills) -> list[int]:
    return [bill for bill in bills if bill != RAINBOW]


def _casino(state: State, number: int, casino: Casino) -> dict[str, Any]:
    variants, seats = state.setup.variants, range(state.setup.players)
    counts, _ = count_dice(casino.bets)
    fields: dict[str, Any] = {
        "bills": _amounts(casino.bills),
        "dice": [counts.get(seat, 0) for seat in seats],
        "white": counts.get(WHITE, 0),
    }
    if "large-dice" in variants:
        owners = [colour for colour, die in casino.bets if die.kind == LARGE]
        fields["large"] = [owners.count(seat) for seat in seats]
    if "rainbow-bills" in variants:
        fields["rainbows"] = casino.bills.count(RAINBOW)
    if "solitaire" in variants:
        fields["rivals"] = [counts.get(rival, 0) for rival in Rival]
    if number not in FACES:
        fields["faces"] = [_faces(casino, seat) for seat in seats]
        fields["white_faces"] = _faces(casino, WHITE)
    return fields


def _faces(casino: Casino, colour: int) -> str:
    return faces(tuple(bet.die for bet in casino.bets if bet.colour == colour))


def _boulevard(state: State) -> dict[str, Any]:
    variants, phase = state.setup.variants, state.phase
    fields: dict[str, Any] = {}
    if "large-dice" in variants:
        fields["large"] = [hand.count(LARGE) for hand in state.hands]
    if "kickers" in variants:
        fields["kickers"] = [hand.count(KICKER) for hand in state.hands]
        fields["kick"] = _kick(phase) if isinstance(phase, Kicking) else None
    if "bonus-cards" in variants:
        bonuses = extra(state, Bonuses)
        fields["bonus_cards"] = [card or 0 for card in bonuses.cards]
        fields["bonus"] = list(bonuses.paid)
    if "action-cards" in variants:
        fields["action_cards"] = [card or "none" for card in held(state)]
    if "solitaire" in variants:
        fields["rival"] = int(phase.rival) if isinstance(phase, RivalRolling) else None
        fields["rival_hands"] = list(dice_left(state).values())
        fields["rival_won"] = [list(state.won[rival]) for rival in Rival]
        fields["rival_money"] = [money(state, rival) for rival in Rival]
    return fields


def _kick(phase: Kicking) -> dict[str, Any]:
    targets = [target(colour, die.kind) for colour, die in phase.targets]
    return {"casino": phase.casino, "kickers": phase.kickers, "targets": targets}
