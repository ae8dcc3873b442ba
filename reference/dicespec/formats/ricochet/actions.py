"""Read Ricochet actions."""

import re

from dicespec.core.errors import InputError
from dicespec.core.game import Action
from dicespec.formats.text import folded, number
from dicespec.formats.verbs import Verbs, alone, words
from dicespec.ricochet import Move, Pass, Roll, Split, State, TakePot, apply, legal_actions
from dicespec.ricochet.events import SecondDieDropped


def read_roll(text: object) -> Roll:
    """Read ``3 4``, ``3,4`` or ``3-4``."""
    faces = words(re.sub(r"(?<=\d) ?- ?(?=\d)", " ", folded(text, "a roll")))
    if len(faces) != 2:
        raise InputError(f"a roll is two dice, not {len(faces)}")
    return Roll(*(number(face, "a die's number") for face in faces))


def read_move(text: str) -> Move | Split:
    """Read ``8+5`` or ``0+3 8+4``."""
    halves = [half.partition("+") for half in words(re.sub(r" ?\+ ?", "+", text))]
    if len(halves) not in {1, 2} or not all(plus for _, plus, _ in halves):
        raise InputError("write a move as 'move 8+5', or a split as 'move 0+3 8+4'")
    moves = [Move(number(at, "a square"), number(pips, "the pips")) for at, _, pips in halves]
    return Split(*moves) if len(moves) == 2 else moves[0]


def in_full(state: State, action: Action) -> Action:
    """Add the second die to half a split, if the first ends the match and so it was not played."""
    if not isinstance(action, Move):
        return action
    for split in legal_actions(state):
        if isinstance(split, Split) and split.first == action:
            _, events = apply(state, split)
            return split if SecondDieDropped(state.turn) in events else action
    return action


VERBS: Verbs = {
    "roll": read_roll,
    "move": read_move,
    "take-pot": alone(TakePot()),
    "pass": alone(Pass()),
}
