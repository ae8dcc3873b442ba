"""Sort mismatches into faults, and name the clause behind each.

A wrong field can come only from a clause that had a say in that field. Of those suspects, the
likeliest is the one that had a say in the most mismatches and in the fewest replies that were right
(the Ochiai measure). It takes its mismatches as one fault, and the search begins again on the rest.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, NamedTuple

from attrs import evolve

from dicespec.conformance.comparison import Mismatch, Subject, field_of, shown_in, texts
from dicespec.conformance.payouts import Question
from dicespec.core.catalogue import clauses
from dicespec.core.errors import InputError
from dicespec.core.game import Action, State
from dicespec.engine.protocol import Exchange, Reading, Steps
from dicespec.engine.step import Step
from dicespec.formats import Record, parse_action
from dicespec.games import game_of
from dicespec.kits import kit_for
from dicespec.kits.las_vegas.protocol import could_have_stayed, could_pay
from dicespec.las_vegas import VARIANTS, WHITE
from dicespec.sampling.scope import judged, proposal_of

_VERDICTS = {"legal", "refused", "accepted"}
_WINNINGS = {"won", "money"}
#: These say when the casinos pay, and not whom.
_TIMING = {"vegas.turn.skip", "vegas.payout.when", "vegas.phantom.white-hand"}
#: These say whom they pay, the most particular first.
_RANKING = [f"vegas.payout.{c}" for c in ("no-dice", "ties", "runners-up", "returned", "most-dice")]
#: Of the replies that tell of the same events, so many are looked into.
_SAMPLE = 100


class Fault(NamedTuple):
    """Mismatches that seem to have one cause, plainest first, and its likeliest clauses."""

    clauses: tuple[str, ...]
    mismatches: list[Mismatch]

    @property
    def times(self) -> int:
        """How often it was seen."""
        return sum(each.times for each in self.mismatches)


def judging(subject: Subject) -> list[str]:
    """List the clauses that allow or forbid a request, the most particular first."""
    if isinstance(subject, Question):
        return []
    if subject.action:
        return _verdict(subject.steps[0].before, subject.action)
    if subject.after is None:
        return [subject.refusal.clause] if subject.refusal else []
    return [*judged(_opening(subject.after)).clauses]


def _verdict(state: State, action: Action) -> list[str]:
    return [*kit_for(state.setup).oracle.judge(state, action).clauses]


def _model(step: Step[Any]) -> Any:
    return kit_for(step.before.setup).oracle.model(step.before, step.action)


def _opening(state: State) -> Record:
    return Record.of(game_of(state.setup).start(state.setup), ())


def acting(subject: Subject) -> list[str]:
    """List the clauses that make the result of a request, the most particular first.

    That is a variant's, then one that an event cites, and then the later in the rulebook, which
    gives a rule before its exceptions.
    """
    if isinstance(subject, Question):
        found = subject.at_work()
    else:
        found = [c for step in subject.steps if not step.refusal for c in _model(step).at_work]
        if subject.after and not subject.action:
            record, oracle = _opening(subject.after), kit_for(subject.after.setup).oracle
            found += oracle.check_opening(proposal_of(record), record.start())
    cited = {event.clause for event in subject.events}
    return sorted({*found}, key=lambda c: (_place(c)[0], c in cited, _place(c)[1]), reverse=True)


@cache
def _place(clause: str) -> tuple[bool, int]:
    return clause.split(".")[1] in VARIANTS, [*clauses()].index(clause)


def harmless(agreed: Iterable[Subject]) -> Mapping[str, float]:
    """Count the right replies in which each clause had a say, sampling the commonest kinds."""
    kinds: defaultdict[object, list[Subject]] = defaultdict(list)
    for subject in agreed:
        kinds[frozenset([event.clause for event in subject.events])].append(subject)
    counts: defaultdict[str, float] = defaultdict(float)
    for alike in kinds.values():
        sample = alike[:: 1 + len(alike) // _SAMPLE]
        for subject in sample:
            for clause in {*judging(subject), *acting(subject)}:
                counts[clause] += len(alike) / len(sample)
    return counts


def traced(mismatch: Mismatch, steps: Steps, unseen: Set[str]) -> Mismatch:
    """Trace a dispute over the last step's action to fields that the program has not shown."""
    fields, since = kit_for(steps[-1].before.setup).protocol.behind(steps)
    if not (fields := fields & unseen):
        return mismatch
    opens = len(since) == len(steps)
    earlier = acting(Exchange(None if opens else since[0].action, (*since[:-1],), since[0].before))
    found = (c for c in earlier if fields & (shown_in(c)[0] | shown_in(c)[1] & {"returned"}))
    return evolve(mismatch, unseen=tuple(c for c in found if opens or ".setup." not in c))


def suspects(mismatch: Mismatch) -> list[str]:
    """List the clauses that could be behind a mismatch, the most particular first."""
    subject, kind, fields = mismatch.subject, mismatch.kind, mismatch.fields
    if kind in {"noise", "flood", "form", "slip"}:
        return []
    if isinstance(subject, Exchange) and (mismatch.clauses or kind in _VERDICTS):
        judges = mismatch.clauses or _disputed(mismatch, subject)
        return [*dict.fromkeys([*mismatch.unseen, *judges])]
    acted = acting(subject)
    if fields == {"casinos.bills"} and not could_have_stayed(subject.events, mismatch.got):
        acted = [clause for clause in acted if clause != "vegas.round.new-deal"]
    own, further = ([c for c in acted if fields & shown_in(c)[n]] for n in (0, 1))
    if _casinos(mismatch):
        return [c for c in dict.fromkeys([*own, *_RANKING]) if could_cause({c}, mismatch)]
    whole = [clause for clause in own if fields <= shown_in(clause)[1]]
    return whole or own or further or [*dict.fromkeys([*acted, *judging(subject)])]


def _disputed(mismatch: Mismatch, exchange: Exchange) -> list[str]:
    """Ask what allows the choices that a program lacks, and what forbids those that it adds."""
    state: Any = exchange.after
    if mismatch.kind == "legal":
        choices = set(mismatch.expected["legal"]) ^ set(texts(mismatch.got["legal"]))
    elif exchange.refusal and str(exchange.action) == "pass" and mismatch.line:
        choices = {"pass", *map(str, game_of(state.setup).legal_actions(state))}
    else:
        return judging(exchange)
    found = Counter(judging(exchange) if mismatch.line else ())
    # Whether a player may pass follows from the other choices.
    for text in sorted(choices - {"pass"} or choices):
        with suppress(InputError):
            found.update(_verdict(state, parse_action(game_of(state.setup), text)))
    return [clause for clause, _ in found.most_common()] or [state.phase.clause]


@lru_cache(maxsize=512)
def _casinos(mismatch: Mismatch) -> list[tuple[tuple[int, ...], Mapping[int, Any]]]:
    """List the bills and stakes behind a wrong payout, if both sides agree that there was one."""
    subject, fields = mismatch.subject, mismatch.got.keys()
    if mismatch.kind == "form" or not fields & _WINNINGS or fields & {"round", "expects"}:
        return []
    if isinstance(subject, Question):
        stakes = [*enumerate(subject.request["dice"]), (WHITE, subject.request["white"])]
        return [(tuple(subject.request["bills"]), {colour: n for colour, n in stakes if n})]
    return [(each.bills, each.stakes) for step in subject.steps for each in _model(step).scorings]


def could_cause(ids: Set[str], mismatch: Mismatch) -> bool:
    """Whether breaches of these clauses together could make a payout as wrong as this one."""
    if not (casinos := _casinos(mismatch)):
        return False
    paying = {clause for clause in ids if shown_in(clause)[0] & _WINNINGS} - _TIMING
    paying &= {*_RANKING, *(acting(mismatch.subject) if paying - {*_RANKING} else ())}
    if any(shown_in(clause)[0] != _WINNINGS for clause in paying):  # It has money of its own.
        return True
    name = "money" if "money" in mismatch.expected else "won"
    with suppress(TypeError, ValueError):  # The program's value may be anything at all.
        ours, theirs = (
            [sum(each) if isinstance(each, list) else each for each in side[name]]
            for side in (mismatch.expected, mismatch.got)
        )
        more = [b - a for a, b in zip(ours, theirs, strict=True)]
        if mismatch.kind == "view" and "won" in mismatch.got:
            table = Counter(bill for bills, _ in casinos for bill in bills)
            for was, now in zip(mismatch.expected["won"], mismatch.got["won"], strict=True):
                # Bills may be shared out in smaller amounts, but none comes from nowhere.
                if max(Counter(now) - Counter(was) - table, default=0) >= max(table):
                    return False
        return bool(paying) and could_pay(paying, casinos, more)
    return False


def faults(
    mismatches: Sequence[Mismatch], good: Mapping[str, float], is_known: Callable[[str], bool]
) -> list[Fault]:
    """Group mismatches into faults. ``good`` counts the times that each clause did no harm."""
    blamed = {mismatch: suspects(mismatch) for mismatch in mismatches}

    def ranked(some: Iterable[Mismatch]) -> list[str]:
        """List the likeliest clause, and any that is at least half as likely."""
        bad: Counter[str] = Counter()
        for each in sorted(some, key=Mismatch.size):
            bad.update(dict.fromkeys(_leading(each, blamed[each]), each.times))
        scores = Counter({clause: n * n / (n + good.get(clause, 0)) for clause, n in bad.items()})
        return [c for c, score in scores.most_common() if 2 * score >= max(scores.values())]

    def fault(group: list[Mismatch], *first: str) -> Fault:
        group.sort(key=Mismatch.size)
        if (reading := group[0].reading) and not reading.mimics:
            return Fault((clause_of(reading),), group)
        ids = [*first, *ranked(group), *group[0].clauses]
        # A fault that shows only where directed cases make one point is about that point.
        aims = [aim for aim in group[0].aims if all(aim in each.aims for each in group)]
        ids = [*dict.fromkeys([c for c in ids[:1] if c in aims] + aims + ids)]
        group.sort(key=lambda each: not {*ids[:1]} <= {*blamed[each]})
        return Fault(tuple(ids[:3]), group)

    marked: defaultdict[object, list[Mismatch]] = defaultdict(list)
    for mismatch in mismatches:
        marked[_mark(mismatch)].append(mismatch)
    rest, groups = marked.pop(None, []), dict[str, list[Mismatch]]()
    # What goes wrong in the base game is no variant's doing, so it is explained first.
    while likeliest := ranked(m for m in rest if not _variants(m)) or ranked(rest):
        best = likeliest[0]
        groups[best] = [each for each in rest if best in _leading(each, blamed[each])]
        rest = [each for each in rest if each not in groups[best]]
        payouts = filter(_casinos, rest if _casinos(groups[best][0]) else ())
        blamed |= {each: _besides({*groups}, each) for each in payouts}
        if is_known(best):
            beyond = [*filter(None, (_beyond(best, each) for each in groups[best]))]
            blamed |= {each: [c for c in suspects(each) if c != best] for each in beyond}
            rest += beyond
        elif groups[best][0].kind != "unfair":
            # A narrower clause of the same rule may have stood out by chance.
            deals = groups[best][0].kind == "deal"
            kin = (clause for clause in groups if deals or _section(clause) == _section(best))
            for other in [c for c in kin if c != best and not is_known(c)]:
                chance = best not in _RANKING and all(best in blamed[m] for m in groups[other])
                groups[best] += groups.pop(other) if chance else ()
    found = [fault(group, clause) for clause, group in groups.items()]
    found += map(fault, marked.values())
    return _joined(found + [Fault((), [each]) for each in rest], blamed, is_known)


def _besides(found: Set[str], mismatch: Mismatch) -> list[str]:
    """List the clauses that could pay so along with those found, if it takes one more."""
    more = () if could_cause(found, mismatch) else dict.fromkeys([*suspects(mismatch), *_RANKING])
    return [clause for clause in more if could_cause({clause, *found}, mismatch)]


def _leading(mismatch: Mismatch, ids: list[str]) -> list[str]:
    """List the suspects that can lead: what set an unseen hand, or a mismatch's own first."""
    if mismatch.kind == "accepted" and mismatch.unseen:
        return [clause for clause in ids if clause not in judging(mismatch.subject)] or ids
    return ids[:1] if mismatch.clauses else ids


def _variants(mismatch: Mismatch) -> Sequence[str]:
    subject, record = mismatch.subject, mismatch.record
    return subject.variants if isinstance(subject, Question) else record.variants if record else ()


def _mark(mismatch: Mismatch) -> object:
    """Mark a mismatch whose fault shows in its kind, whatever clauses were at work."""
    if mismatch.reading or mismatch.kind == "form":
        return mismatch.reading or mismatch.fields
    if mismatch.kind in {"changed", "crash", "hang", "noise", "flood", "slip"}:
        return mismatch.kind, mismatch.message
    return None if mismatch.repeatable else "unrepeatable"


def _beyond(clause: str, mismatch: Mismatch) -> Mismatch | None:
    """Keep the wrong fields that no breach of a clause could spoil, if there are any."""
    others = mismatch.fields - shown_in(clause)[1] if mismatch.kind == "view" else set()
    expected = {path: v for path, v in mismatch.expected.items() if field_of(path) in others}
    got = {path: mismatch.got[path] for path in expected}
    return evolve(mismatch, expected=expected, got=got) if expected else None


def _joined(
    found: list[Fault], blamed: Mapping[Mismatch, list[str]], is_known: Callable[[str], bool]
) -> list[Fault]:
    """Fold each fault into a commoner one, if that accounts for all of it."""
    kept: list[Fault] = []

    def accounts_for(whole: Fault, own: str, each: Mismatch) -> bool:
        lead, first = "".join(whole.clauses[:1]), whole.mismatches[0]
        if lead == own or not lead or first.reading or (_mark(each) and not each.reading):
            return lead == own and (bool(own) or _mark(each) == _mark(first))
        pays = bool(_casinos(first) and shown_in(lead)[0] & _WINNINGS)
        # Two faults may meet in one payout. If one is known, only known ones may share it.
        leads = {c for other in kept for c in other.clauses[:1] if is_known(c) >= is_known(lead)}
        if is_known(lead) or (pays and _casinos(each)):
            return pays and could_cause(leads, each)
        return (
            (lead in blamed[each] and not _beyond(lead, each))
            or ({each.kind, first.kind} <= _VERDICTS and _section(lead) == _section(own))
            # A wrong deck looks unfair, and unseen hands or rivals' money show in other fields.
            or (each.kind == "unfair" and own in whole.clauses)
            or (bool(first.unseen) and own in _TIMING)
            or (pays and each.players == 1 and each.fields == {"winners"})
        )

    found.sort(key=lambda f: (not f.clauses or f.mismatches[0].kind == "unfair", -f.times))
    for part in found:
        own = "".join(part.clauses[:1])
        takers = (w for w in kept if all(accounts_for(w, own, m) for m in part.mismatches))
        if whole := next(takers, None):
            whole.mismatches.extend(part.mismatches)
        else:
            kept.append(part)
    lax = [f for f in kept if all(m.kind == "accepted" and not m.line for m in f.mismatches)]
    if len(lax) > 2 and not any(is_known(f.clauses[0]) for f in lax):  # It hardly validates at all.
        kept = [fault for fault in kept if fault not in lax[1:]]
        lax[0].mismatches.extend(each for fault in lax[1:] for each in fault.mismatches)
    return kept


def _section(clause: str) -> str:
    return clause.rpartition(".")[0]


def is_a_choice(exchange: Exchange) -> bool:
    """Whether a request is a player's choice, legal or not, at a table that waits for one."""
    if not exchange.action:
        return False
    before = exchange.steps[0].before
    return before.expects == "choice" and kit_for(before.setup).protocol.is_choice(exchange.action)


def clause_of(reading: Reading) -> str:
    """Name the clause that a reading's switch belongs to."""
    return next(each.id for each in clauses().values() if each.switch == reading.switch)
