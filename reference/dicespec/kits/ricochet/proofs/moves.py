"""Play every roll in every position of a section, and keep the outcomes as the move graph."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from math import comb

from attrs import evolve

from dicespec import ricochet
from dicespec.engine.parts.proofs import Fault, Work, claim
from dicespec.engine.results import Result
from dicespec.formats import Record
from dicespec.kits.ricochet.oracle import moves as oracle
from dicespec.kits.ricochet.proofs.graph import (
    ROLLS,
    Graph,
    Position,
    filled_green,
    position_of,
    table_for,
)
from dicespec.kits.ricochet.proofs.outcomes import find_flaw
from dicespec.ricochet import Action, Pass, Roll, Setup, State, TakePot
from dicespec.ricochet.box import LANES

MOST_POSITIONS = 35_000

MOVES = claim(
    "every_move_is_lawful",
    "The legal actions are those that the clauses state; each puts its chips where they say, "
    "conserves chips, and leaves none on RED or past GREEN.",
    "ricochet.move.total",
    "ricochet.move.split",
    "ricochet.move.two-chips",
    "ricochet.move.seven",
    "ricochet.move.lone-seven",
    "ricochet.move.exact",
    "ricochet.move.ricochet",
    "ricochet.purple.first",
    "ricochet.purple.nearest",
    "ricochet.purple.total",
    "ricochet.orange.frozen",
    "ricochet.red.pot",
    "ricochet.pot.doubles",
    "ricochet.turn.pass",
    "ricochet.setup.chips",
)


def prove_moves(setup: Setup, work: Work) -> tuple[Result, Graph | None]:
    """Check every legal action, and return the move graph if all of them were right."""
    squares = [square for square, colour in enumerate(setup.lane) if colour in "SWBPO"]
    size = comb(len(squares) + LANES, LANES)
    result = evolve(
        MOVES,
        scope=f"all {size:,} positions of up to five chips on {setup.lane}, with all 21 rolls and "
        f"every legal action, for the first of {setup.players} seats",
    )
    if size > work.limit(MOST_POSITIONS):
        return work.too_large(result, f"This lane has {size:,} positions", MOST_POSITIONS), None
    layouts = [
        chips
        for count in range(LANES + 1)
        for chips in combinations_with_replacement(squares, count)
    ]
    # The graph names each position many times over, so it shares one copy of each.
    shared = {chips: chips for chips in layouts}
    graph, cases = {}, 0
    try:
        for chips in work.track(result, layouts):
            table, no_pot = table_for(setup, chips, pot=1), table_for(setup, chips, pot=0)
            rolls = []
            for roll in ROLLS:
                ends = play(table, roll, legal(table, roll))
                if roll.low == roll.high:  # Without a POT the moves are the same, but not a pass.
                    passes = [action for action in legal(no_pot, roll) if isinstance(action, Pass)]
                    ends += play(no_pot, roll, passes)
                cases += len(ends)
                rolls.append(tuple([shared[end] for end in set(ends) if end is not None]))
            if chips == position_of(table, 0):
                graph[chips] = tuple(rolls)
    except Fault as fault:
        return fault.refutes(result, cases), None
    return evolve(result, verdict="proved", cases=cases), graph


def legal(table: State, roll: Roll) -> Sequence[Action]:
    """Return the legal actions, having compared them with the oracle's."""
    actions = ricochet.legal_actions(ricochet.apply(table, roll)[0])
    stated = oracle.legal_plays(table, roll)
    if len(actions) != len(stated) or stated != set(actions):
        listed, allowed = sorted(map(str, actions)), sorted(map(str, stated))
        raise Fault(
            f"After '{roll}' the rules list {listed}, and the clauses allow {allowed}.",
            evolve(Record.of(table, [roll]), expect={"legal": allowed}),
        )
    return actions


def play(table: State, roll: Roll, actions: Sequence[Action]) -> list[Position | None]:
    """Check the outcome of each action, and return where it leads in the move graph."""
    rolled, _ = ricochet.apply(table, roll)
    ends = []
    for action in actions:
        try:
            after, _ = ricochet.apply(rolled, action)
        except Exception as error:
            reason = f"'{action}' is legal, but the rules answer {error!r}."
            raise Fault(reason, Record.of(table, [roll, action])) from error
        if flaw := find_flaw(table, action, after):
            what, clause = flaw
            raise Fault(f"After '{action}', {what}.", Record.of(table, [roll, action]), clause)
        off_the_graph = isinstance(action, TakePot) or filled_green(table, after)
        ends.append(None if off_the_graph else position_of(after, 0))
    return ends
