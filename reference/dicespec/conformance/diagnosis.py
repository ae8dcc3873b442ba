"""Sort mismatches into faults, and name the clauses behind each.

A clause is a suspect in a mismatch if it was at work on a field that differs. It is the more
likely the more mismatches it accounts for, and the fewer times it was at work with no harm done
(the Ochiai measure, from spectrum-based fault localisation). The likeliest takes its mismatches
as one fault, and the search begins again on those that are left.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from math import sqrt
from typing import NamedTuple

from dicespec.conformance.clues.clue import Clue
from dicespec.conformance.mismatch import Mismatch, Scoring
from dicespec.conformance.script import Step, steps_of
from dicespec.conformance.suspects import AIM, Suspects, at_work, suspects


class Fault(NamedTuple):
    """Mismatches that seem to have one cause, and up to three clauses, likeliest first."""

    clauses: tuple[str, ...]
    mismatches: list[Mismatch]


def section(clause: str) -> str:
    """Return a clause's id without its last part."""
    return clause.rpartition(".")[0]


def faults(mismatches: Sequence[Mismatch], agreed: Iterable[Step | Scoring]) -> list[Fault]:
    """Group the mismatches. ``agreed`` holds steps that went well, which clear their clauses."""
    if not mismatches:
        return []
    harmless = Counter(clue for subject in agreed for clue in set(at_work(subject)))
    evidence = {mismatch: suspects(mismatch) for mismatch in mismatches}
    marked: defaultdict[object, list[Mismatch]] = defaultdict(list)
    for mismatch in mismatches:
        marked[_mark(mismatch, evidence[mismatch])].append(mismatch)

    rest, groups = marked.pop(None, []), list[list[Mismatch]]()
    while rest:
        best, group = _likeliest_fault({each: evidence[each] for each in rest}, harmless)
        rest = [mismatch for mismatch in rest if mismatch not in group]
        # A few mismatches may have stood out by chance, if this clause accounts for them too.
        for few in [earlier for earlier in groups if len(earlier) < len(group)]:
            if all(_is_suspect(best, evidence[mismatch]) for mismatch in few):
                groups.remove(few)
                group += few
        groups.append(group)
    lax = [group for group in groups if all(each.kind == "accepted" for each in group)]
    if len(lax) > 2:  # The program hardly validates at all.
        groups = [group for group in groups if group not in lax] + [[*chain(*lax)]]
    return [
        Fault(_shortlist([evidence[each] for each in group], harmless), group)
        for group in (*groups, *marked.values())
    ]


def _likeliest_fault(
    evidence: Mapping[Mismatch, Suspects], harmless: Counter[Clue]
) -> tuple[str, list[Mismatch]]:
    """Take the mismatches of the likeliest clause, and those that look like more of the same."""
    # What goes wrong in the base game is no variant's doing, so it is explained first.
    plain = [found for mismatch, found in evidence.items() if not mismatch.variants]
    best = _ranked(plain or [*evidence.values()], harmless)[0]
    own = [each for each, found in evidence.items() if _is_suspect(best, found)]
    symptoms = {_symptom(mismatch) for mismatch in own}

    def is_akin(mismatch: Mismatch) -> bool:
        seen = {clue: weight for clue, weight in evidence[mismatch].items() if clue.fields != AIM}
        near = map(section, _ranked([seen], harmless)[:2])
        return _symptom(mismatch) in symptoms and section(best) in near

    others = (mismatch for mismatch in evidence if mismatch not in own)
    return best, own + [each for each in others if is_akin(each) or _follows(each, best, symptoms)]


def _is_suspect(clause: str, found: Suspects) -> bool:
    return any(clue.clause == clause for clue in found)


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
        table = aimed if clue.fields == AIM else scores
        table[clue.clause] = max(table[clue.clause], sum(each) / sqrt(len(each) + harmless[clue]))
    return sorted({*scores, *aimed}, key=lambda name: (-scores[name] - aimed[name] / 2, name))


def _shortlist(evidence: Sequence[Suspects], harmless: Counter[Clue]) -> tuple[str, ...]:
    """Name the likeliest clause, the likeliest of any other section, and one more.

    A section that has no part in most of the mismatches is not worth a mention.
    """
    ranked = _ranked(evidence, harmless)
    parts = Counter(name for found in evidence for name in {section(c.clause) for c in found})
    ranked = [
        clause for clause in ranked if parts[section(clause)] >= 0.7 * len(evidence)
    ] or ranked
    rival = [clause for clause in ranked if section(clause) != section(ranked[0])]
    return tuple(dict.fromkeys([*ranked[:1], *rival[:1], *ranked]))[:3]
