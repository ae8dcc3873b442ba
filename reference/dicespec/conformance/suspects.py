"""The clauses that could be behind one mismatch, each with a weight."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import sqrt
from typing import Any

from dicespec import las_vegas, ricochet
from dicespec.conformance.clues import las_vegas as vegas_clues
from dicespec.conformance.clues import payouts
from dicespec.conformance.clues import ricochet as ricochet_clues
from dicespec.conformance.clues.clue import DENIED, Clue
from dicespec.conformance.comparison import disputed
from dicespec.conformance.mismatch import Mismatch, Scoring
from dicespec.conformance.readings import named_readings
from dicespec.conformance.script import Step, attempt
from dicespec.conformance.server import shown
from dicespec.core.errors import InputError
from dicespec.core.game import State
from dicespec.formats import parse_action
from dicespec.games import game_of

Suspects = dict[Clue, float]

_ALLOWED = "allowed"
AIM = "aim"
_EXPECTED_AS = dict.fromkeys(["deal", "bonus-card", "action-card", "rival"], "deal") | {
    "roll": "roll"
}


def _module(state: State | None) -> Any:
    return vegas_clues if isinstance(state, las_vegas.State) else ricochet_clues


def at_work(subject: Step | Scoring, bills: Iterable[int] = ()) -> Iterator[Clue]:
    """Yield the clauses that decide a reply. ``bills`` narrows a payout to some casinos."""
    if isinstance(subject, Scoring):
        yield from payouts.of_scoring(subject)
    elif subject.refusal:
        yield from _forbids(subject)
    else:
        yield from _module(subject.after).clues(subject)
        for clue in payouts.of_round(subject, set(bills)):
            yield (
                clue._replace(fields=f"{clue.fields} winners") if _hides_winnings(subject) else clue
            )
        if subject.before and subject.action:
            yield from _module(subject.before).permits(subject.before, subject.action)
        elif subject.after:
            yield from _seats(subject.after, laid_out=not subject.deals)


def _hides_winnings(step: Step) -> bool:
    """What the solitaire rivals won in the last round shows only in who wins the game."""
    return bool(step.after and step.after.is_over and "solitaire" in step.after.setup.variants)


def _forbids(step: Step) -> Iterator[Clue]:
    assert step.refusal
    yield Clue(step.refusal.clause, _ALLOWED, 2)
    action, state = step.action, step.before
    if state and _EXPECTED_AS.get(str(action).split()[0], "choice") != state.expects:
        # One missing check lets an action through at every point of a game.
        yield Clue(f"{game_of(state.setup).BOOKS[0]}.turn.roll", _ALLOWED, 1.5, when="out of place")
    elif isinstance(state, las_vegas.State) and isinstance(action, las_vegas.Deal):
        for clue in vegas_clues.permits(state, action):
            yield Clue(clue.clause, _ALLOWED, 1.6 if "deck" in clue.clause else 1, clue.when)
    elif isinstance(state, ricochet.State) and isinstance(action, ricochet.Pass):
        # The program may have overlooked what there was to do.
        for choice in ricochet.legal_actions(state)[:1]:
            for clue in ricochet_clues.permits(state, choice):
                yield Clue(clue.clause, _ALLOWED, clue.weight, f"unseen {clue.when}")


def _seats(state: State, *, laid_out: bool) -> Iterator[Clue]:
    """Yield the clauses that allow a set-up."""
    book, setup = game_of(state.setup).BOOKS[0], state.setup
    yield Clue(f"{book}.setup.players", DENIED, when=str(setup.players))
    # A position is refused by a program that has other bills, or other squares.
    if laid_out and state != game_of(setup).start(setup):
        yield Clue("vegas.setup.deck" if book == "vegas" else "ricochet.setup.lane", DENIED)
    for variant in setup.variants:
        if variant in {"extra-dice", "large-dice", "kickers", "solitaire"}:
            yield Clue(f"boulevard.{variant}.players", DENIED, when=str(setup.players))
        elif variant == "phantom":
            clause = "boulevard.extra-dice.white" if setup.players == 5 else "vegas.phantom.players"
            yield Clue(clause, DENIED, when=str(setup.players))


def suspects(mismatch: Mismatch) -> Suspects:
    """Weigh each clause that could be behind one mismatch."""
    subject, kind = mismatch.subject, mismatch.kind
    if kind in {"noise", "flood", "form"}:
        return {}
    clues = set(at_work(subject, payouts.disputed_bills(mismatch.expected, mismatch.got)))
    if kind in {"view", "payout", "refused"}:
        found = _of_fields(clues, frozenset([DENIED]) if kind == "refused" else mismatch.fields)
    elif not isinstance(subject, Step) or subject.refusal or not subject.after:
        found = {clue: clue.weight for clue in clues}
    elif kind == "legal":
        found = _of_choices(subject.after, mismatch.expected["legal"], mismatch.got["legal"])
    else:  # The program gave up, while it played the action or while it listed the next ones.
        found = {clue: clue.weight / (1 + (clue.fields == DENIED)) for clue in clues}
        if choices := shown(subject.after)["legal"]:
            found |= _of_choices(subject.after, choices, [])
    found |= {clue: clue.weight for clue in vegas_clues.earlier(mismatch)}
    for reading in named_readings(mismatch):
        found[Clue(reading.clause, "", when=str(reading))] = 1.8
    for rank, clause in enumerate(mismatch.aims, 1):
        found[Clue(clause, AIM)] = 1 / rank
    return found


def _of_fields(clues: set[Clue], fields: frozenset[str]) -> Suspects:
    """Blame the clauses that govern the most of these fields or, failing that, any at work."""
    if fields & {"won", "money", "holdings"} and "expects" not in fields:
        fields -= {"winners"}  # They follow from the winnings.
    shares = {clue: len(fields.intersection(clue.fields.split())) / len(fields) for clue in clues}
    found = {clue: clue.weight * sqrt(share) for clue, share in shares.items() if share}
    return found or {clue: clue.weight / 10 for clue in clues}


def _of_choices(state: State, expected: list[str], got: object) -> Suspects:
    """Blame what allows the missing choices, and what forbids the surplus ones."""
    found: defaultdict[Clue, float] = defaultdict(float)
    texts = list(disputed(expected, got))
    # Whether a player may pass follows from the other choices.
    texts = [pair for pair in texts if pair[0] != "pass"] or texts
    for text, missing in texts:
        with suppress(InputError):
            step = attempt(state, parse_action(game_of(state.setup), text))
            clues = _module(state).permits(state, step.action) if missing else ()
            for clue in set(_forbids(step) if step.refusal else clues):
                found[clue] += clue.weight / sum(missing == kind for _, kind in texts)
    return found or {Clue(state.phase.clause, DENIED): 0.5}
