"""Mistakes in passing on numbers, dice and bills, which would be taken for broken rules."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from random import Random

from attrs import evolve

from dicespec.conformance.comparison import Mismatch, stated
from dicespec.conformance.examiner import Examiner, Played, exchanges_of
from dicespec.conformance.program import FATAL
from dicespec.core.chance import FACES
from dicespec.core.game import Action, State
from dicespec.core.wording import joined
from dicespec.engine.protocol import Message
from dicespec.formats import Record, parse_action
from dicespec.games import GAMES, game_of
from dicespec.kits import kit_of
from dicespec.sampling.games import fair, walk
from dicespec.sampling.scope import is_playable

_MONEY = (
    "The program counts money in {0:,}s of dollars, and the protocol in dollars. Divide each "
    "amount that the adapter is sent by {0:,}, and multiply each that it replies with."
)
_SEATS = (
    "The program counts seats from 1, and the protocol from 0. Take 1 from each seat in 'turn', "
    "'winners' and any 'finisher'."
)
_WHITE_DICE = (
    "The program plays 'phantom' though 'variants' does not name it. Turn it off for such a "
    "game, or answer 'unsupported'."
)
_OWN_DECK = (
    "The program does not deal the bills that it is given. Make each 'start' a new game that "
    "deals from 'bills', unshuffled and first item first, or that waits for each 'deal'."
)
_OWN_DICE = (
    "The program does not use the dice that it is given. Make each 'start' a new game that waits "
    "for each 'roll', and takes those numbers in place of its own."
)
_UNITS = (1_000, 10_000)

Change = Callable[[Message], Message]


def in_the_replies(mismatches: Sequence[Mismatch]) -> list[Mismatch]:
    """Look for amounts or seats that are wrong in the same way each time."""
    found = []
    for each, unit in product(mismatches, _UNITS):
        paths = [path for path in each.expected if path.endswith(("won", "money", "bills"))]
        ours, theirs = (_numbers([side[p] for p in paths]) for side in (each.expected, each.got))
        if any(ours) and ours == [amount * unit for amount in theirs]:
            found.append(_MONEY.format(unit))
    for name in ("turn", "winners", "finisher"):
        seats = [(seat, m.record.players) for m in mismatches for seat in _numbers(m.got.get(name))]
        if any(seat == players for seat, players in seats) and all(seat for seat, _ in seats):
            found.append(_SEATS)
    return [stated("slip", message) for message in dict.fromkeys(found)]


def _numbers(value: object) -> list[float]:
    if isinstance(value, list):
        return [number for item in value for number in _numbers(item)]
    return [value] if isinstance(value, int | float) else []


def in_short_games(examiner: Examiner, setup: Record) -> list[Mismatch]:
    """Play a short game with each face of the die. If one goes wrong, vary what is passed on."""
    stuck: list[Mismatch] = []

    def play(game: Record, send: Change = dict, receive: Change = dict) -> Played:
        changed = evolve(examiner, program=lambda sent: receive(examiner.program(send(sent))))
        played = Played() if stuck else changed.play(game)
        stuck.extend(each for each in played.mismatches if each.kind in FATAL)
        return played

    found = _varied(play, setup, deals=examiner.deals)
    return [] if stuck else found  # The run will come to that by itself.


def _varied(play: Callable[..., Played], setup: Record, *, deals: bool) -> list[Mismatch]:
    # A program with other dice may let another seat win the roll-off.
    starter = max(range(setup.players), key=lambda s: len(play(_showing(1, setup, s)).agreed))
    games = {face: _showing(face, setup, starter) for face in FACES}
    if not (game := next((game for game in games.values() if play(game).mismatches), None)):
        return []
    played, white = play(game), evolve(setup, variants=(*setup.variants, "phantom"))
    first = [*played.mismatches, stated("", "")][0]
    piles = [value for path, value in first.got.items() if path.endswith(".bills")]
    unsteady = any(play(game).course != played.course for _ in range(3))
    if unsteady or (deals and any(piles) and play(game, _upside_down).course == played.course):
        pays = piles or first.fields & {"won", "money"}
        return [stated("slip", _OWN_DECK if pays and deals else _OWN_DICE)]
    lower = play(game, dict, _a_seat_lower)
    if "turn" in first.fields - lower.wrong and len(lower.agreed) > len(played.agreed):
        return [stated("slip", _SEATS)]
    if first.kind == "refused" and str(first.subject.action).startswith("deal"):
        smaller = (play(game, partial(_in_units, unit)) for unit in _UNITS)
        return in_the_replies([mismatch for each in smaller for mismatch in each.mismatches])
    if "phantom" in GAMES[setup.game].VARIANTS and is_playable(white):
        with_white = play(_showing(1, white, 0), lambda sent: sent | {"variants": setup.variants})
        if len(with_white.agreed) > len(play(games[1]).agreed):
            return [stated("slip", _WHITE_DICE)]
    pairs = product(FACES, repeat=2)
    table = {(due, sent): play(games[due], partial(_loaded, sent)) for due, sent in pairs}
    roll = exchanges_of(game)[-2].steps[0].before.phase.clause
    return [*_in_the_dice(table, roll)]


def _in_the_dice(table: dict[tuple[int, int], Played], clause: str) -> Iterator[Mismatch]:
    """Tell which face a program takes each for, by the face that was due and the one sent."""
    if all(table[due, sent].course == table[due, 1].course for due, sent in table):
        # What is sent makes no difference. That is a slip if the program shows dice of its own.
        one = table[1, 1]
        other_choices = one.cut_short and any(each.got.get("legal") for each in one.mismatches)
        if other_choices or any(table[due, 1].course != one.course for due in FACES):
            yield stated("slip", _OWN_DICE)
        return
    best = max(len(played.agreed) for played in table.values())
    fits = {sent: [due for due in FACES if len(table[due, sent].agreed) == best] for sent in FACES}
    taken = [f"a {s} as a {due[0]}" for s, due in fits.items() if len(due) == 1 and due != [s]]
    missing = [f"a {face}" for face in FACES if not any(face in due for due in fits.values())]
    if taken and missing:
        message = f"The program never rolls {' or '.join(missing)}: it plays {joined(taken)}."
        yield stated("unfair", message, clause)
    elif taken:
        yield stated("slip", f"The program plays {joined(taken)}. Give it the faces in order.")


def _showing(face: int, setup: Record, starter: int) -> Record:
    """Play a turn for each seat, in which every die shows one face."""

    def policy(state: State, rng: Random) -> Action:
        return parse_action(game_of(state.setup), _with_face(face, str(fair(state, rng))))

    roll_off = kit_of(GAMES[setup.game]).protocol.roll_off
    opening = evolve(setup, actions=roll_off(setup.players, starter))
    table, actions, turns = exchanges_of(opening)[-1].after, [*opening.actions], 0
    assert table
    for step in walk(table, policy, Random(0)):
        actions.append(str(step.action))
        if (turns := turns + (step.before.expects == "choice")) == setup.players:
            break
    return evolve(setup, actions=actions)


def _with_face(face: int, action: str) -> str:
    return re.sub(r" \d", f" {face}", action) if action.startswith("roll") else action


def _loaded(face: int, request: Message) -> Message:
    """Change a roll whose dice all show one face, which those of a roll-off do not."""
    alike = len(set(re.findall(r" \d", request.get("action", "")))) == 1
    return request | {"action": _with_face(face, request["action"])} if alike else request


def _a_seat_lower(reply: Message) -> Message:
    with suppress(LookupError, TypeError):
        reply["view"]["turn"] -= 1
    return reply


def _upside_down(request: Message) -> Message:
    return request | {"bills": request["bills"][::-1]} if "bills" in request else request


def _in_units(unit: int, request: Message) -> Message:
    verb, _, bill = request.get("action", "").partition(" ")
    is_bill = verb == "deal" and bill.isdigit()
    return request | {"action": f"deal {int(bill) // unit}"} if is_bill else request
