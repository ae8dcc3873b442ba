"""Sort mismatches into faults, and name the clauses behind each.

A clause is a suspect in a mismatch if it was at work on a field that differs. It is the more
likely the more mismatches it accounts for, and the fewer times it was at work with no harm done
(the Ochiai measure, from spectrum-based fault localisation). The likeliest takes its mismatches
as one fault, and the search begins again on those that are left.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from math import sqrt
from typing import Any, NamedTuple

from dicespec import las_vegas
from dicespec.conformance.clues import las_vegas as vegas_clues
from dicespec.conformance.clues import payouts
from dicespec.conformance.clues import ricochet as ricochet_clues
from dicespec.conformance.clues.clue import DENIED, Clue
from dicespec.conformance.comparison import disputed
from dicespec.conformance.mismatch import Mismatch, Scoring
from dicespec.conformance.readings import named_readings
from dicespec.conformance.script import Step, attempt, steps_of
from dicespec.core.errors import InputError
from dicespec.core.game import State
from dicespec.formats import parse_action
from dicespec.games import game_of

Suspects = dict[Clue, float]

_ALLOWED = "allowed"
_AIM = "aim"


class Fault(NamedTuple):
    """Mismatches that seem to have one cause, and up to three clauses, likeliest first."""

    clauses: tuple[str, ...]
    mismatches: list[Mismatch]


def section(clause: str) -> str:
    """Return a clause's id without its last part."""
    return clause.rpartition(".")[0]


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
            yield from _seats(subject.after)


def _hides_winnings(step: Step) -> bool:
    """What the solitaire rivals won in the last round shows only in who wins the game."""
    return bool(step.after and step.after.is_over and "solitaire" in step.after.setup.variants)


def _forbids(step: Step) -> Iterator[Clue]:
    assert step.refusal
    yield Clue(step.refusal.clause, _ALLOWED, 2)
    action, state = step.action, step.before
    if state and step.refusal.message.endswith(state.phase.awaits):
        # One missing check lets an action through at every point of a game.
        yield Clue(f"{game_of(state.setup).BOOKS[0]}.turn.roll", _ALLOWED, 1.5, when="out of place")
    elif isinstance(state, las_vegas.State) and isinstance(action, las_vegas.Deal):
        for clue in vegas_clues.permits(state, action):
            yield Clue(clue.clause, _ALLOWED, when=clue.when)


def _seats(state: State) -> Iterator[Clue]:
    """Yield the clauses that allow a set-up."""
    book, setup = game_of(state.setup).BOOKS[0], state.setup
    yield Clue(f"{book}.setup.players", DENIED, when=str(setup.players))
    for variant in setup.variants:
        if variant in {"extra-dice", "large-dice", "kickers", "solitaire"}:
            yield Clue(f"boulevard.{variant}.players", DENIED, when=str(setup.players))
        elif variant == "phantom":
            yield Clue("vegas.phantom.players", DENIED, when=str(setup.players))


def suspects(mismatch: Mismatch) -> Suspects:
    """Weigh each clause that could be behind one mismatch."""
    subject, kind = mismatch.subject, mismatch.kind
    if kind in {"noise", "flood", "form"}:
        return {}
    if kind == "legal" and isinstance(subject, Step) and subject.after:
        found = _of_choices(subject.after, mismatch)
    else:
        clues = set(at_work(subject, payouts.disputed_bills(mismatch.expected, mismatch.got)))
        fields = {"refused": frozenset([DENIED])}.get(kind, mismatch.fields)
        if kind not in {"view", "payout", "refused"}:
            found = {clue: clue.weight for clue in clues}
        else:
            shares = {c: len(fields.intersection(c.fields.split())) / len(fields) for c in clues}
            found = {clue: clue.weight * sqrt(share) for clue, share in shares.items() if share}
            found = found or {clue: clue.weight / 10 for clue in clues}
    for reading in named_readings(mismatch):
        found[Clue(reading.clause, "", when=str(reading))] = 2.5
    for rank, clause in enumerate(mismatch.aims, 1):
        found[Clue(clause, _AIM)] = 1 / rank
    return found


def _of_choices(state: State, mismatch: Mismatch) -> Suspects:
    """Blame what allows the missing choices, and what forbids the surplus ones."""
    found: defaultdict[Clue, float] = defaultdict(float)
    texts = list(disputed(mismatch.expected["legal"], mismatch.got["legal"]))
    for text, missing in texts:
        with suppress(InputError):
            step = attempt(state, parse_action(game_of(state.setup), text))
            clues = _module(state).permits(state, step.action) if missing else ()
            for clue in set(_forbids(step) if step.refusal else clues):
                found[clue] += clue.weight / sum(missing == kind for _, kind in texts)
    return found or {Clue(state.phase.clause, DENIED): 0.5}


def faults(mismatches: Sequence[Mismatch], agreed: Iterable[Step | Scoring]) -> list[Fault]:
    """Group the mismatches. ``agreed`` holds steps that went well, which clear their clauses."""
    if not mismatches:
        return []
    harmless = Counter(clue for subject in agreed for clue in set(at_work(subject)))
    evidence = {mismatch: suspects(mismatch) for mismatch in mismatches}
    marked: defaultdict[object, list[Mismatch]] = defaultdict(list)
    for mismatch in mismatches:
        marked[_mark(mismatch, evidence[mismatch])].append(mismatch)

    rest, groups = marked.pop(None, []), []
    while rest:
        groups.append(_likeliest_fault({each: evidence[each] for each in rest}, harmless))
        rest = [mismatch for mismatch in rest if mismatch not in groups[-1]]
    lax = [group for group in groups if all(each.kind == "accepted" for each in group)]
    if len(lax) > 2:  # The program hardly validates at all.
        groups = [group for group in groups if group not in lax] + [[*chain(*lax)]]
    return [
        Fault(_shortlist([evidence[each] for each in group], harmless), group)
        for group in (*groups, *marked.values())
    ]


def _likeliest_fault(
    evidence: Mapping[Mismatch, Suspects], harmless: Counter[Clue]
) -> list[Mismatch]:
    """Take the mismatches of the likeliest clause, and those that look like more of the same."""
    best = _ranked([*evidence.values()], harmless)[0]
    own = [each for each, found in evidence.items() if any(c.clause == best for c in found)]
    symptoms = {_symptom(mismatch) for mismatch in own}

    def is_akin(mismatch: Mismatch) -> bool:
        near = map(section, _ranked([evidence[mismatch]], harmless)[:2])
        return _symptom(mismatch) in symptoms and section(best) in near

    others = (mismatch for mismatch in evidence if mismatch not in own)
    return own + [each for each in others if is_akin(each) or _follows(each, best, symptoms)]


def _follows(mismatch: Mismatch, clause: str, symptoms: set[object]) -> bool:
    """Whether a wrong verdict on an action may come of a wrong table that the view did not show."""
    record = mismatch.record
    if not (record and mismatch.kind in {"refused", "accepted"} and symptoms - {"choices"}):
        return False
    earlier = steps_of(record)[-2:-1]
    clues = (clue for step in earlier for clue in at_work(step) if clue.clause == clause)
    return any({"expects", "hands"}.intersection(clue.fields.split()) for clue in clues)


def _mark(mismatch: Mismatch, found: Suspects) -> object:
    """Mark a mismatch whose fault shows in its kind, whatever clauses were at work."""
    if mismatch.kind == "form":
        return mismatch.fields
    if mismatch.kind == "crash":
        return mismatch.message
    if mismatch.kind == "changed" or mismatch.is_fatal or not found:
        return mismatch.kind
    return None if mismatch.repeatable else "unrepeatable"


def _symptom(mismatch: Mismatch) -> object:
    if mismatch.kind in {"legal", "refused", "accepted"}:
        return "choices"
    return "won" if mismatch.fields & {"won", "money", "rival_won"} else mismatch.fields


def _ranked(evidence: Sequence[Suspects], harmless: Counter[Clue]) -> list[str]:
    """Score each clause by its strongest clue, and by the directed cases that were aimed at it."""
    weights: defaultdict[Clue, list[float]] = defaultdict(list)
    for found in evidence:
        for clue, weight in found.items():
            weights[clue].append(weight)
    scores: defaultdict[str, float] = defaultdict(float)
    aimed: defaultdict[str, float] = defaultdict(float)
    for clue, each in weights.items():
        table = aimed if clue.fields == _AIM else scores
        table[clue.clause] = max(table[clue.clause], sum(each) / sqrt(len(each) + harmless[clue]))
    return sorted({*scores, *aimed}, key=lambda name: (-scores[name] - aimed[name] / 2, name))


def _shortlist(evidence: Sequence[Suspects], harmless: Counter[Clue]) -> tuple[str, ...]:
    """Name the likeliest clause, the likeliest of any other section, and one more.

    A section that has no part in most of the mismatches is not worth a mention.
    """
    ranked = _ranked(evidence, harmless)
    parts = Counter(name for found in evidence for name in {section(c.clause) for c in found})
    others = [clause for clause in ranked if parts[section(clause)] >= 0.7 * len(evidence)]
    rival = [clause for clause in others if section(clause) != section(ranked[0])]
    return tuple(dict.fromkeys([*ranked[:1], *rival[:1], *others]))[:3]
