"""How a mismatch becomes a blamed clause.

1. The model says which clauses had a say in a request: those ``judging`` it, and those ``acting``.
2. Of these, the ``suspects`` are the ones that take effect in the wrong fields. For payouts, they
   are the fewest whose breaches could pay all those amounts.
3. The likeliest suspect had a say in the most mismatches and the fewest right replies (the Ochiai
   measure). It takes its mismatches as one fault, and the search begins again on the rest.
4. A fault that a commoner one accounts for is folded into it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain, combinations, filterfalse, groupby
from typing import Any, NamedTuple

from attrs import evolve

from dicespec.conformance.comparison import Mismatch, compare, field_of, shown_in, texts
from dicespec.conformance.payouts import at_work
from dicespec.conformance.server import reply_at
from dicespec.core.catalogue import clauses
from dicespec.core.errors import InputError
from dicespec.core.game import Action, State
from dicespec.core.house import Amended, HouseClause, house_rules, replacing, spoken_for
from dicespec.engine.protocol import Exchange, Steps
from dicespec.engine.step import Step
from dicespec.formats import Record, parse_action
from dicespec.games import game_of
from dicespec.kits import kit_for
from dicespec.kits.las_vegas.protocol import could_have_stayed, could_pay
from dicespec.las_vegas import VARIANTS
from dicespec.sampling.scope import judged, proposal_of

#: The kinds of mismatch that dispute what is allowed, and those that break no rule.
_DISPUTES, _BLAMELESS = {"legal", "refused", "accepted"}, {"noise", "flood", "form", "slip"}
_WINNINGS = {"won", "money"}
#: These say when the casinos pay, and not whom.
_TIMING = {"vegas.turn.skip", "vegas.payout.when", "vegas.phantom.white-hand"}
#: These say whom they pay, the most particular first.
_RANKING = [f"vegas.payout.{c}" for c in ("no-dice", "ties", "runners-up", "returned", "most-dice")]
#: Of the replies that tell of the same events, so many are looked into.
_SAMPLE = 100


# 1. Which clauses had a say


def judging(exchange: Exchange) -> list[str]:
    """List the clauses that allow or forbid a request, the most particular first."""
    if exchange.action:
        return _judges(exchange.steps[0].before, exchange.action)
    if exchange.after:
        return [*judged(_opening(exchange.after)).clauses]
    return [exchange.refusal.clause] if exchange.refusal else []


def acting(exchange: Exchange) -> list[str]:
    """List the clauses that make the result of a request, the most particular first.

    That is a house rule's, then a variant's, then one that an event cites, and then the later in
    the rulebook, which gives a rule before its exceptions.
    """
    found = {c for step in exchange.steps if not step.refusal for c in _model(step).at_work}
    if exchange.casino:
        found.update(at_work(exchange.casino))
    elif exchange.is_start and exchange.after:
        record, oracle = _opening(exchange.after), kit_for(exchange.after.setup).oracle
        found.update(oracle.check_opening(proposal_of(record), record.start()))
    cited = {event.clause for event in exchange.events}
    ranked = sorted((c.split(".")[1] in VARIANTS, c in cited, _place(c), c) for c in found)
    amended = [event.clause for event in exchange.events if isinstance(event, Amended)]
    return spoken_for([*amended, *(c for *_, c in reversed(ranked))], exchange.house_rules)


def harmless(agreed: Iterable[Exchange]) -> Mapping[str, float]:
    """Count the right replies in which each clause had a say, sampling the commonest kinds."""
    kinds: defaultdict[object, list[Exchange]] = defaultdict(list)
    for exchange in agreed:
        kinds[frozenset(event.clause for event in exchange.events)].append(exchange)
    counts: defaultdict[str, float] = defaultdict(float)
    for alike in kinds.values():
        sample = alike[:: 1 + len(alike) // _SAMPLE]
        for exchange in sample:
            for clause in {*judging(exchange), *acting(exchange)}:
                counts[clause] += len(alike) / len(sample)
    return counts


def _judges(state: State, action: Action) -> list[str]:
    judgement = kit_for(state.setup).oracle.judge(state, action)
    return spoken_for(judgement.clauses, state.setup.house_rules)


def _model(step: Step[Any]) -> Any:
    return kit_for(step.before.setup).oracle.model(step.before, step.action)


def _opening(state: State) -> Record:
    return Record.of(game_of(state.setup).start(state.setup), ())


@cache
def _place(clause: str) -> int:
    return [*clauses()].index(clause)


# 2. Which of them could be behind a mismatch


def suspects(mismatch: Mismatch) -> list[str]:
    """List the clauses that could be behind a mismatch, the most particular first."""
    exchange, fields = mismatch.subject, mismatch.fields
    if mismatch.kind in _BLAMELESS:
        return []
    if mismatch.clauses or mismatch.kind in _DISPUTES:
        named = *mismatch.unseen, *(mismatch.clauses or _disputed(mismatch))
        return spoken_for(named, house_rules(mismatch.record.variants))
    if ignored := _ignored(mismatch):
        return ignored
    acted = acting(exchange)
    if fields == {"casinos.bills"} and not could_have_stayed(exchange.events, mismatch.got):
        acted = [clause for clause in acted if clause != "vegas.round.new-deal"]
    in_a_field = [clause for clause in acted if fields & shown_in(clause).own]
    if _casinos(mismatch):
        ids = spoken_for(in_a_field + _RANKING, exchange.house_rules)
        return [clause for clause in ids if could_cause({clause}, mismatch)]
    in_every_field = [clause for clause in in_a_field if fields <= shown_in(clause).spoilt]
    indirectly = [clause for clause in acted if fields & shown_in(clause).spoilt]
    return in_every_field or in_a_field or indirectly or [*dict.fromkeys(acted + judging(exchange))]


def _ignored(mismatch: Mismatch) -> list[str]:
    """Name the house rules that changed a step, if the program has just what it would without."""
    for step in mismatch.subject.steps:
        if changed := [event.clause for event in step.told(Amended)]:
            usual = compare(_model(step).table(), reply_at(step.after)).expected
            if mismatch.got.items() <= usual.items():
                return changed
    return []


def _disputed(mismatch: Mismatch) -> list[str]:
    """Ask what allows the choices that a program lacks, and what forbids those that it adds."""
    exchange = mismatch.subject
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
            found.update(_judges(state, parse_action(game_of(state.setup), text)))
    return [clause for clause, _ in found.most_common()] or [state.phase.clause]


def traced(mismatch: Mismatch, steps: Steps, unseen: Set[str]) -> Mismatch:
    """Trace a dispute over the last step's action to fields that the program has not shown."""
    fields, since = kit_for(steps[-1].before.setup).protocol.behind(steps)
    if not (fields := fields & unseen):
        return mismatch
    opens = len(since) == len(steps)  # Only then has the set-up had a say.
    earlier = acting(Exchange(None if opens else since[0].action, (*since[:-1],), since[0].before))
    # No view has the returned bills, so the table lists them among what a clause may spoil.
    found = (c for c in earlier if fields & (shown_in(c).own | shown_in(c).spoilt & {"returned"}))
    return evolve(mismatch, unseen=tuple(c for c in found if opens or ".setup." not in c))


@lru_cache(maxsize=512)
def _casinos(mismatch: Mismatch) -> list[tuple[tuple[int, ...], Mapping[int, Any]]]:
    """List the bills and stakes behind a wrong payout, if both sides agree that there was one."""
    exchange, fields = mismatch.subject, mismatch.got.keys()
    if mismatch.kind == "form" or not fields & _WINNINGS or fields & {"round", "expects"}:
        return []
    if exchange.casino:
        return [(exchange.casino.bills, exchange.casino.stakes)]
    return [(each.bills, each.stakes) for step in exchange.steps for each in _model(step).scorings]


def could_cause(ids: Set[str], mismatch: Mismatch) -> bool:
    """Whether breaches of these clauses together could make a payout as wrong as this one."""
    if not (casinos := _casinos(mismatch)):
        return False
    rules = [rule for rule in mismatch.subject.house_rules if rule.clause in ids]
    if replacing(rules, "payout"):  # It may pay in any way.
        return True
    ids = {c for c in ids if not isinstance(c, HouseClause)}.union(*(r.bears_on for r in rules))
    paying = {clause for clause in ids if shown_in(clause).own & _WINNINGS} - _TIMING
    if paying - {*_RANKING}:  # A variant's clause counts only where it was at work.
        paying &= {*_RANKING, *acting(mismatch.subject)}
    if any(shown_in(clause).own != _WINNINGS for clause in paying):  # It has money of its own.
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


# 3. Which is the likeliest


class Fault(NamedTuple):
    """Mismatches that seem to have one cause, plainest first, and its likeliest clauses."""

    clauses: tuple[str, ...]
    mismatches: list[Mismatch]

    @property
    def lead(self) -> str:
        """The likeliest clause, or an empty text."""
        return self.clauses[0] if self.clauses else ""

    @property
    def times(self) -> int:
        """How often it was seen."""
        return sum(each.times for each in self.mismatches)


def faults(
    mismatches: Sequence[Mismatch], good: Mapping[str, float], is_known: Callable[[str], bool]
) -> list[Fault]:
    """Group mismatches into faults. ``good`` counts the times that each clause did no harm."""
    mismatches = _without_flukes(mismatches)
    inquiry = _Inquiry(mismatches, good, is_known)
    marked: defaultdict[object, list[Mismatch]] = defaultdict(list)
    for mismatch in mismatches:
        marked[_mark(mismatch)].append(mismatch)
    groups, unexplained = inquiry.by_clause(marked.pop(None, []))
    found = [inquiry.fault(group, clause) for clause, group in groups.items()]
    found += map(inquiry.fault, marked.values())
    found += (Fault((), [each]) for each in unexplained)
    return inquiry.folded(found)


def _without_flukes(mismatches: Sequence[Mismatch]) -> Sequence[Mismatch]:
    """If some payouts are wild, a clause counts only if it explains a larger number."""
    payouts = {each: suspects(each) for each in mismatches if _casinos(each)}
    wild = {each for each in payouts if not payouts[each] and _is_wild(each)}
    explains = Counter(c for each, ids in payouts.items() for c in ids * each.times)
    bar = sum(each.times for each in wild)
    flukes = {m for m, ids in payouts.items() if wild and all(explains[c] <= bar for c in ids)}
    return [each for each in mismatches if each in wild or each not in flukes]


def _is_wild(payout: Mismatch) -> bool:
    """Whether not even two breaches together could pay so."""
    return not any(could_cause({*two}, payout) for two in combinations(_RANKING, 2))


def _mark(mismatch: Mismatch) -> object:
    """Mark a mismatch whose fault shows in its kind, whatever clauses were at work."""
    if mismatch.reading or mismatch.kind == "form":
        return mismatch.reading or mismatch.fields
    if mismatch.kind in {"changed", "crash", "hang", *_BLAMELESS}:
        return mismatch.kind, mismatch.message
    return None


class _Inquiry:
    """Holds the suspects of each mismatch, which narrow as faults are found."""

    def __init__(
        self, some: Iterable[Mismatch], good: Mapping[str, float], is_known: Callable[[str], bool]
    ) -> None:
        self.suspects = {mismatch: suspects(mismatch) for mismatch in some}
        self.good, self.is_known = good, is_known
        payouts = {each: ids for each, ids in self.suspects.items() if _casinos(each)}
        self.suspects |= _payers(payouts, is_known)

    def leaders(self, mismatch: Mismatch) -> list[str]:
        """List the suspects that can lead: what set an unseen hand, or a mismatch's own first."""
        ids = self.suspects[mismatch]
        if mismatch.kind == "accepted" and mismatch.unseen:
            return [clause for clause in ids if clause not in judging(mismatch.subject)] or ids
        return ids[:1] if mismatch.clauses else ids

    def likeliest(self, some: Iterable[Mismatch]) -> list[str]:
        """List the likeliest clause, and any that is at least half as likely."""
        bad: Counter[str] = Counter()
        for each in sorted(some, key=Mismatch.size):  # The plainest mismatch breaks a tie.
            bad.update(dict.fromkeys(self.leaders(each), each.times))
        scores = Counter({c: n * n / (n + self.good.get(c, 0)) for c, n in bad.items()})
        return [c for c, score in scores.most_common() if 2 * score >= max(scores.values())]

    def by_clause(self, rest: list[Mismatch]) -> tuple[dict[str, list[Mismatch]], list[Mismatch]]:
        """Give the likeliest clause its mismatches, over and over. Return also what is left."""
        groups: dict[str, list[Mismatch]] = {}
        # What goes wrong in the base game is no variant's doing, so it is explained first.
        while top := self.likeliest(rest):
            best = (self.likeliest(each for each in rest if not each.record.variants) or top)[0]
            groups[best] = taken = [each for each in rest if best in self.leaders(each)]
            rest = [each for each in rest if best not in self.leaders(each)]
            if self.is_known(best):  # It excuses no field that it could not spoil.
                for each in filter(None, (_beyond(best, each) for each in taken)):
                    self.suspects[each] = [clause for clause in suspects(each) if clause != best]
                    rest.append(each)
            elif taken[0].kind != "unfair":
                for other in [c for c in groups if self.stood_out(c, groups[c], best, taken)]:
                    taken += groups.pop(other)
        return groups, rest

    def stood_out(self, other: str, its: list[Mismatch], best: str, taken: list[Mismatch]) -> bool:
        """Whether an earlier clause is a narrow case of this one, and led only by chance."""
        if other == best or self.is_known(other) or best in _RANKING:
            return False
        akin = _section(other) == _section(best) or taken[0].kind == "deal"
        return akin and all(best in self.suspects[each] for each in its)

    def fault(self, group: list[Mismatch], *first: str) -> Fault:
        """Name the clauses of a group, and put its plainest example of the likeliest first."""
        group.sort(key=Mismatch.size)
        if (reading := group[0].reading) and not reading.mimics:  # A switch settles the matter.
            return Fault((reading.clause,), group)
        rules = house_rules(group[0].record.variants)
        ids = spoken_for([*first, *self.likeliest(group), *group[0].clauses], rules)
        # A fault that shows only where directed cases make one point is about that point.
        aims = spoken_for((a for a in group[0].aims if all(a in m.aims for m in group)), rules)
        if aims and not (ids and ids[0] in aims):
            ids = aims + ids
        group.sort(key=lambda each: bool(ids) and ids[0] not in self.suspects[each])
        return Fault(tuple(dict.fromkeys(ids[:1] + aims + ids))[:3], group)

    # 4. Which faults are one

    def folded(self, found: list[Fault]) -> list[Fault]:
        """Fold each fault into a commoner one, if that accounts for all of it."""
        kept: list[Fault] = []
        found.sort(key=lambda f: (not f.clauses or f.mismatches[0].kind == "unfair", -f.times))
        for part in found:
            for whole in kept:
                if all(self.accounts_for(whole, part.lead, each, kept) for each in part.mismatches):
                    whole.mismatches.extend(part.mismatches)
                    break
            else:
                kept.append(part)
        # A program that accepts illegal actions of three kinds hardly validates at all.
        lax = [f for f in kept if all(m.kind == "accepted" and not m.line for m in f.mismatches)]
        if len(lax) > 2 and not any(self.is_known(fault.lead) for fault in lax):
            lax[0].mismatches.extend(each for fault in lax[1:] for each in fault.mismatches)
            return [fault for fault in kept if fault not in lax[1:]]
        return kept

    def accounts_for(self, whole: Fault, own: str, mismatch: Mismatch, kept: list[Fault]) -> bool:
        """Whether a fault accounts for a mismatch that was put down to the clause ``own``."""
        lead, first, known = whole.lead, whole.mismatches[0], self.is_known(whole.lead)
        if lead == own:
            return bool(lead) or _mark(mismatch) == _mark(first)
        if not lead or first.reading or (_mark(mismatch) and not mismatch.reading):
            return False
        pays = bool(_casinos(first) and shown_in(lead).own & _WINNINGS)
        if known or (pays and _casinos(mismatch)):
            # Two faults may meet in one payout. If one is known, only known ones may share it.
            leads = {f.lead for f in kept if f.lead and (self.is_known(f.lead) or not known)}
            return pays and could_cause(leads, mismatch)
        return (
            (lead in self.suspects[mismatch] and not _beyond(lead, mismatch))
            or ({mismatch.kind, first.kind} <= _DISPUTES and _section(lead) == _section(own))
            # A wrong deck looks unfair, and unseen hands or rivals' money show in other fields.
            or (mismatch.kind == "unfair" and own in whole.clauses)
            or (bool(first.unseen) and own in _TIMING)
            or (pays and mismatch.record.players == 1 and mismatch.fields == {"winners"})
        )


def _payers(
    alone: Mapping[Mismatch, list[str]], is_known: Callable[[str], bool]
) -> dict[Mismatch, list[str]]:
    """Narrow the suspects of wrong payouts to the fewest clauses that could make them all.

    Nearly any amount can come of a wrong ranking, so two other clauses are likelier than that one.
    """
    if not alone:
        return {}
    ids = spoken_for(chain(*alone.values(), _RANKING), next(iter(alone)).subject.house_rules)
    possible = [each for each in alone if alone[each] or not _is_wild(each)]
    sets = sorted((c for size in (1, 2, 3) for c in combinations(ids, size)), key=_breadth)
    for _, alike in groupby(sets, _breadth):
        if covers := [some for some in alike if all(could_cause({*some}, m) for m in possible)]:
            break
    else:
        return {}
    narrowed = {each: [c for c in alone[each] if c in chain(*covers)] for each in possible}
    # A payout that takes two faults goes to one that nothing else shows, or that is not excused.
    unshown = [clause for clause in covers[0] if [clause] not in narrowed.values()]
    together = unshown or [*filterfalse(is_known, covers[0])] or [*covers[0]]
    return {each: ids or together for each, ids in narrowed.items()}


def _breadth(ids: Sequence[str]) -> float:
    return len(ids) + 1.5 * (_RANKING[-1] in ids)


def _beyond(clause: str, mismatch: Mismatch) -> Mismatch | None:
    """Keep the wrong fields that no breach of a clause could spoil, if there are any."""
    others = mismatch.fields - shown_in(clause).spoilt if mismatch.kind == "view" else set()
    expected = {path: v for path, v in mismatch.expected.items() if field_of(path) in others}
    got = {path: mismatch.got[path] for path in expected}
    return evolve(mismatch, expected=expected, got=got) if expected else None


def _section(clause: str) -> str:
    return clause.rpartition(".")[0]
