"""Sort mismatches into faults, and attribute each to clauses.

A clause is involved in a mismatch if it had a say in what differs. It is the more likely the more
mismatches involve it, and the fewer times it had that say with no harm done (the Ochiai measure,
from spectrum-based fault localisation). The likeliest takes its mismatches as one fault, and the
search begins again on those that are left.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain
from math import sqrt
from typing import NamedTuple

from dicespec.conformance.comparison import Mismatch, Subject, exchanges_of
from dicespec.conformance.evidence import Evidence, Say, count_says, evidence_of, says_in
from dicespec.conformance.readings import Explanation, clause_of
from dicespec.engine.protocol import Reading

#: So few mismatches are no fault of their own, if another's second section accounts for them.
_FEW = 3
_CHOICES = frozenset(["legal"])


class Fault(NamedTuple):
    """Mismatches that seem to have one cause, and up to three clauses, likeliest first."""

    clauses: tuple[str, ...]
    mismatches: list[Mismatch]
    example: Mismatch
    reading: Reading | None = None


def faults(
    mismatches: Sequence[Mismatch],
    agreed: Iterable[Subject],
    explained: Collection[Explanation],
    unexcused: Callable[[Fault], list[Mismatch]],
) -> list[Fault]:
    """Make a fault of each explanation, and group the other mismatches.

    ``agreed`` holds the requests that went well. ``unexcused`` lists the mismatches that a fault
    may not keep, since a known failure would then hide them.
    """
    if not (mismatches or explained):
        return []
    harmless, evidence = count_says(agreed), {each: evidence_of(each) for each in mismatches}
    found, rest = [_of_a_switch(each, harmless) for each in explained], _grouped(evidence, harmless)
    for part in list(found):
        if whole := next((each for each in rest if _takes_in(each, part)), None):
            found.remove(part)
            whole.mismatches.extend(part.mismatches)
            evidence |= {each: evidence_of(each) for each in part.mismatches}
    while rest:
        fault = rest.pop(0)
        strays = unexcused(fault) if fault.clauses else []
        found.append(fault._replace(mismatches=[m for m in fault.mismatches if m not in strays]))
        for stray in strays:
            known = fault.clauses[0]
            evidence[stray] = {say: n for say, n in evidence[stray].items() if say.clause != known}
        rest += _grouped({stray: evidence[stray] for stray in strays}, harmless)
    return found


def _takes_in(whole: Fault, part: Fault) -> bool:
    """Whether a switch has explained no more than a special case of a wider fault."""
    first, own = "".join(whole.clauses[:1]), part.clauses[0]
    choices = _symptoms(whole.example) == _symptoms(part.example) == _CHOICES
    if part.example.line and (own in whole.clauses or first in part.example.clauses):
        return True  # In a log, a value need only fit one line.
    if _section(first) == _section(own):
        return first == own or choices
    few = len(part.mismatches) <= _FEW < len(whole.mismatches)
    return few and all(involves(evidence_of(each), first) for each in part.mismatches)


def _of_a_switch(explanation: Explanation, harmless: Mapping[Say, float]) -> Fault:
    """Name the switch's clause, after any likelier one of its section.

    A value that can mimic a fault of another section comes second to that too.
    """
    reading, mismatches = explanation
    fault = _fault({each: evidence_of(each) for each in mismatches}, harmless)
    own = clause_of(reading)
    # Every clause of the set-up has a say in the opening table, so the ranking tells nothing there.
    ranked = fault.clauses[:1] if getattr(fault.example.subject, "action", None) else ()
    likelier = [clause for clause in ranked if _section(clause) == _section(own) or reading.mimics]
    return fault._replace(clauses=tuple(dict.fromkeys([*likelier, own])), reading=reading)


def _grouped(evidence: Mapping[Mismatch, Evidence], harmless: Mapping[Say, float]) -> list[Fault]:
    marked: defaultdict[object, list[Mismatch]] = defaultdict(list)
    for mismatch, found in evidence.items():
        marked[_mark(mismatch, found)].append(mismatch)
    rest, groups = marked.pop(None, []), list[list[Mismatch]]()

    def fault(group: list[Mismatch]) -> Fault:
        return _fault({each: evidence[each] for each in group}, harmless)

    def accounts_for(clause: str, group: list[Mismatch]) -> bool:
        return all(involves(evidence[each], clause) for each in group)

    while rest:
        best, group = _likeliest_fault({each: evidence[each] for each in rest}, harmless)
        rest = [mismatch for mismatch in rest if mismatch not in group]
        for earlier in list(groups):
            first, *others = fault(earlier).clauses or [""]
            rivals = (clause for clause in others[:1] if _section(clause) != _section(first))
            # A smaller group may have stood out by chance.
            if (len(earlier) < len(group) and accounts_for(best, earlier)) or (
                len(group) <= _FEW and any(accounts_for(clause, group) for clause in rivals)
            ):
                groups.remove(earlier)
                group += earlier
        groups.append(group)
    lax = [group for group in groups if all(m.kind == "accepted" and not m.line for m in group)]
    if len(lax) > 2:  # The program hardly validates at all.
        groups = [group for group in groups if group not in lax] + [[*chain(*lax)]]
    return [fault(group) for group in (*groups, *marked.values())]


def involves(evidence: Evidence, clause: str) -> bool:
    """Whether a clause is among the evidence of a mismatch."""
    return any(say.clause == clause for say in evidence)


def _section(clause: str) -> str:
    return clause.rpartition(".")[0]


def _mark(mismatch: Mismatch, found: Evidence) -> object:
    """Mark a mismatch whose fault shows in its kind, whatever clauses were at work."""
    if mismatch.kind == "form":
        return mismatch.fields
    if mismatch.kind in {"crash", "slip"}:
        return mismatch.message
    if mismatch.kind == "changed" or mismatch.is_fatal or not found:
        return mismatch.kind
    return None if mismatch.repeatable else "unrepeatable"


def _likeliest_fault(
    evidence: Mapping[Mismatch, Evidence], harmless: Mapping[Say, float]
) -> tuple[str, list[Mismatch]]:
    """Take the mismatches of the likeliest clause, and those that look like more of the same."""
    # What goes wrong in the base game is no variant's doing, so it is explained first.
    plain = [found for mismatch, found in evidence.items() if not mismatch.variants]
    best = _ranked(plain or [*evidence.values()], harmless)[0]
    own = [each for each, found in evidence.items() if involves(found, best)]
    symptoms = set().union(*map(_symptoms, own))

    def is_akin(mismatch: Mismatch) -> bool:
        seen = {say: share for say, share in evidence[mismatch].items() if say.role != "aim"}
        likeliest = _ranked([seen], harmless)[:1]
        return bool(_symptoms(mismatch) & symptoms) and _section(best) in map(_section, likeliest)

    others = (mismatch for mismatch in evidence if mismatch not in own)
    return best, own + [each for each in others if is_akin(each) or _follows(each, best, symptoms)]


def _symptoms(mismatch: Mismatch) -> frozenset[str]:
    return _CHOICES if mismatch.kind in {"legal", "refused", "accepted"} else mismatch.fields


def _follows(mismatch: Mismatch, clause: str, symptoms: set[str]) -> bool:
    """Whether a wrong verdict on an action may come of a wrong table that the view did not show."""
    record = None if mismatch.line else mismatch.record  # A log's is only the last few actions.
    if not (record and mismatch.kind in {"refused", "accepted"} and symptoms - _CHOICES):
        return False
    for exchange in reversed(exchanges_of(record)[:-1]):
        if Say(clause, "acts") in says_in(exchange):
            return True
        # What went under the deck shows only some deals later. A directed case means what it says.
        if mismatch.aims or not any(step.before.expects == "deal" for step in exchange.steps):
            break
    return False


def _ranked(evidence: Sequence[Evidence], harmless: Mapping[Say, float]) -> list[str]:
    """Score each clause by its strongest role, and by the directed cases that were aimed at it."""
    shares: defaultdict[Say, list[float]] = defaultdict(list)
    for found in evidence:
        for say, share in found.items():
            shares[say].append(share)
    scores: defaultdict[str, float] = defaultdict(float)
    aimed: defaultdict[str, float] = defaultdict(float)
    for say, each in shares.items():
        table = aimed if say.role == "aim" else scores
        table[say.clause] = max(table[say.clause], sum(each) / sqrt(len(each) + harmless[say]))
    return sorted({*scores, *aimed}, key=lambda name: (-scores[name] - aimed[name] / 2, name))


def _fault(evidence: Mapping[Mismatch, Evidence], harmless: Mapping[Say, float]) -> Fault:
    """Name the likeliest clause, the likeliest of any other section, and one more.

    A clause that has no part in any mismatch of the base game is not worth a mention, and nor is a
    section that has none in most mismatches.
    """
    ranked = _ranked([*evidence.values()], harmless)
    parts = Counter(s for found in evidence.values() for s in {_section(c) for c, _ in found})
    if plain := [found for mismatch, found in evidence.items() if not mismatch.variants]:
        ranked = [clause for clause in ranked if any(involves(found, clause) for found in plain)]
    ranked = [c for c in ranked if 3 * parts[_section(c)] >= 2 * len(evidence)] or ranked
    rival = [clause for clause in ranked if _section(clause) != _section(ranked[0])]
    clauses = tuple(dict.fromkeys([*ranked[:1], *rival[:1], *ranked]))[:3]
    telling = [each for each, found in evidence.items() if ranked and involves(found, ranked[0])]
    return Fault(clauses, [*evidence], min(telling or evidence, key=lambda each: each.size))
