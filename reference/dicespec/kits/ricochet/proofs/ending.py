"""Whether the end comes with probability 1, however the game is played.

There are finitely many tables, so it does if some run of rolls forces a GREEN from each. The
manual's page of findings gives the argument, and marks the steps that are checked here.
"""

from collections.abc import Sequence

from attrs import evolve

from dicespec.core.wording import counted, joined
from dicespec.engine.parts.proofs import claim, from_opening, players_of
from dicespec.engine.results import Result
from dicespec.formats import view
from dicespec.kits.ricochet.proofs import steering, traps
from dicespec.kits.ricochet.proofs.boards import ROLLS
from dicespec.kits.ricochet.proofs.graph import (
    STARTS,
    Graph,
    Position,
    after_capture,
    can_stay,
    circling,
    dodging,
    in_blue,
    largest,
    reachable,
    sketch,
)
from dicespec.ricochet import Setup

ENDING = claim(
    "every_game_ends",
    "Every game ends with probability 1, however it is played.",
    "ricochet.match.void",
    "ricochet.match.refill",
    "ricochet.pot.forced",
    "ricochet.end.five-greens",
)


def prove_ending(setups: Sequence[Setup], graph: Graph | None) -> Result:
    """Look for a trap, and failing that for a proof. Only the proof needs the whole graph."""
    setup = setups[0]
    known = sketch(setup) if graph is None else graph
    result = evolve(
        ENDING, scope=f"{players_of(setups)} on {setup.lane}", notes=dead_squares(setup)
    )
    for trap in traps.propose(setup, known):
        for each in setups:
            if refutation := refute(result, each, trap):
                return refutation
    if graph is None:
        reason = "No trap was found, and a proof needs every move and stake to be checked first."
        return evolve(result, reason=reason)

    positions = reachable(setup, graph)
    cases = len(positions) * len(ROLLS)
    if gap := gap_in_the_proof(setup, graph, positions):
        return evolve(result, cases=cases, reason=f"{gap} No trap for a whole table was found.")
    scope = (
        f"{result.scope}: all 21 rolls in the {len(positions):,} positions of movable chips that "
        "one section can reach, resting on the checks of the moves, the POT and the stakes; the "
        "steps from one section to the whole table are reasoned"
    )
    return evolve(result, verdict="proved", cases=cases, scope=scope, reasoned=True)


def refute(result: Result, setup: Setup, trap: traps.Trap) -> Result | None:
    """Refute the claim if a game can get into this trap and stay there."""
    game = steering.enter(setup, trap)
    if game is None:
        return None
    game = steering.one_lap(game, trap)
    survey = steering.survey(game.table, trap)
    if survey is None:
        return None
    tables = counted(survey.tables, "whole table")
    how = (
        f"the trap is {tables}, each played with all 21 rolls"
        if survey.complete
        else f"the first {tables} of the trap were played with all 21 rolls; for the rest, "
        f"{trap.closed}"
    )
    shown = {key: view(game.table)[key] for key in ("chips", "greens")}
    return evolve(
        result,
        verdict="refuted",
        scope=f"{setup.players} players on {setup.lane}: {how}",
        cases=survey.tables * len(ROLLS),
        clauses=trap.clauses,
        reasoned=not survey.complete,
        reason=trap.reason(game.table),
        counterexample=from_opening(setup, game.actions, **shown),
    )


def gap_in_the_proof(setup: Setup, graph: Graph, positions: set[Position]) -> str | None:
    """Say which step of the argument does not hold for these rules, if one does not."""
    if circle := circling(graph, positions):
        return f"A player with chips on {joined(min(circle))} can keep them moving for ever."
    if setup.refill == "never":
        return "Lanes are never refilled."
    if setup.dead_match == "stall" and any(
        len(end) < len(each) for each in positions for ends in graph[each] for end in ends
    ):
        return "Chips can be lost, and a dead match is never void."
    if starts := escaping(setup, graph, positions).intersection(STARTS):
        chips = counted(len(min(starts)), "chip")
        return f"No run of rolls was found that forces a player with {chips} on START to a GREEN."
    return None


def escaping(setup: Setup, graph: Graph, positions: set[Position]) -> set[Position]:
    """Find the positions from which rolls may not be able to force a GREEN, given the rivals."""
    alone = dodging(graph, positions)
    # A rival who captures is left with a chip in BLUE. If that dooms the rival, it is no help.
    if not any(in_blue(setup.lane, position) for position in alone):
        return alone
    return largest(
        positions,
        lambda each, kept: (
            can_stay(graph, each, kept) or not kept.isdisjoint(after_capture(setup, each))
        ),
    )


def dead_squares(setup: Setup) -> tuple[str, ...]:
    """Report the squares from which a lone chip can never reach GREEN."""
    # Only the dice may hold the chip back.
    graph = sketch(evolve(setup, passing="when-stuck", overshoot="ricochets"))
    lone = dodging(graph, [position for position in graph if len(position) <= 1])
    dead = sorted(square for position in lone for square in position)
    if not dead:
        return ()
    return (f"Dead squares: {joined(dead)}. A lone chip there can never reach GREEN.",)
