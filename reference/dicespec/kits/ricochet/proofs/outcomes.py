"""What must be true after any action of seat 0, on a table where a rival keeps the match alive."""

from dicespec.kits.ricochet.oracle import moves as oracle
from dicespec.kits.ricochet.proofs.graph import in_blue
from dicespec.ricochet import Action, State, TakePot
from dicespec.ricochet.box import CHIPS, LANES

Flaw = tuple[str, str]
"""What is wrong, and the clause that it breaks."""


def find_flaw(before: State, action: Action, after: State) -> Flaw | None:
    """Compare an action's outcome with the clauses."""
    total = after.pot
    for section in after.sections:
        total += len(section.chips) + section.greens + section.reserve
    if total != CHIPS * before.setup.players:
        return f"the table holds {total} chips", "ricochet.setup.chips"

    lane, chips = before.setup.lane, list(before.sections[0].chips)
    pot = 0 if isinstance(action, TakePot) else before.pot
    for square, pips in oracle.steps(action):
        chips.remove(square)
        end = oracle.landing(lane, square, pips)
        if lane[end] == "G":
            return _after_a_win(before, after)
        if lane[end] == "R":
            pot += 1
        else:
            chips.append(end)
    return _after_a_turn(before, after, tuple(sorted(chips)), pot)


def _after_a_win(before: State, after: State) -> Flaw | None:
    greens = before.sections[0].greens + 1
    if after.is_over != (greens == LANES):
        return "the game has not ended with the fifth GREEN", "ricochet.end.five-greens"
    if not after.is_over and after.sections[0].greens != greens:
        return "the chip has not filled its GREEN", "ricochet.match.won"
    if any(any(section.chips) for section in after.sections):
        return "the match is won, and chips are still in play", "ricochet.match.in-play"
    return None


def _after_a_turn(before: State, after: State, chips: tuple[int, ...], pot: int) -> Flaw | None:
    lane, mover = before.setup.lane, after.sections[0]
    if after.pot != pot:
        clause = "ricochet.red.pot" if pot else "ricochet.pot.take"
        return f"the POT holds {after.pot}, not {pot}", clause
    if mover.greens != before.sections[0].greens:
        return "the count of GREENs has changed", "ricochet.move.exact"
    if mover.chips != chips:
        return f"the chips stand on {mover.chips}, not on {chips}", "ricochet.move.ricochet"
    if after.turn != 1:
        return f"seat {after.turn} is to roll", "ricochet.turn.order"
    rival, left = before.sections[1].chips, after.sections[1].chips
    if left != rival:
        safe = set(oracle.standing(lane, rival, "SWPO"))
        if not (in_blue(lane, chips) and safe <= set(left) <= set(rival)):
            return "a rival has lost a chip that was safe", "ricochet.blue.capture"
    return None
