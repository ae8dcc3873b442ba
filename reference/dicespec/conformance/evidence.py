"""The clauses that have a say in a reply, and those that one mismatch involves."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import Literal, NamedTuple

from dicespec.conformance.comparison import Mismatch, Subject, shown_in, texts
from dicespec.conformance.payouts import Question
from dicespec.core.errors import InputError
from dicespec.core.game import Action, State
from dicespec.engine.protocol import Exchange, GameProtocol
from dicespec.formats import Record, parse_action
from dicespec.games import game_of
from dicespec.kits import kit_for
from dicespec.sampling.scope import judged, proposal_of

_SAMPLE = 400


class Say(NamedTuple):
    """A clause, and the part that it plays in a reply."""

    clause: str
    role: Literal["acts", "allows", "forbids", "aim"]


Evidence = dict[Say, float]


def says_in(subject: Subject) -> set[Say]:
    """Gather the clauses that allow or forbid a request, and those that make its result."""
    if isinstance(subject, Question):
        return {Say(clause, "acts") for clause in subject.at_work()}
    if subject.after is None:
        assert subject.refusal
        return {Say(subject.refusal.clause, "forbids")}
    legal = (step for step in subject.steps if not step.refusal)
    models = (kit_for(s.before.setup).oracle.model(s.before, s.action) for s in legal)
    acting = [c for model in models for c in model.at_work]
    if subject.action:
        verdict = _verdict(subject.steps[0].before, subject.action)
    else:
        setup = subject.after.setup
        record = Record.of(opening := game_of(setup).start(setup), ())
        verdict = [Say(c, "allows") for c in judged(record).clauses]
        acting += kit_for(setup).oracle.check_opening(proposal_of(record), opening)
    return {*verdict, *(Say(clause, "acts") for clause in acting)}


def count_says(subjects: Iterable[Subject]) -> defaultdict[Say, float]:
    """Count each say in these requests. The commonest kinds are only sampled, to save time."""
    kinds: defaultdict[object, list[Subject]] = defaultdict(list)
    for subject in subjects:
        kinds[frozenset([event.clause for event in subject.events])].append(subject)
    counts: defaultdict[Say, float] = defaultdict(float)
    for alike in kinds.values():
        sample = alike[:: 1 + len(alike) // _SAMPLE]
        for say in chain.from_iterable(map(says_in, sample)):
            counts[say] += len(alike) / len(sample)
    return counts


def _verdict(state: State, action: Action) -> list[Say]:
    judgement = kit_for(state.setup).oracle.judge(state, action)
    return [Say(c, "forbids" if judgement.faults else "allows") for c in judgement.clauses]


def evidence_of(mismatch: Mismatch) -> Evidence:
    """Give each clause that could be behind a mismatch the share of it that it accounts for."""
    subject, kind = mismatch.subject, mismatch.kind
    if kind in {"noise", "flood", "form", "slip"}:
        return {}
    if mismatch.clauses:
        share = 0.5 if kind == "unfair" else 1  # A wrong deck is likely to look unfair as well.
        return {Say(clause, "forbids"): share / n for n, clause in enumerate(mismatch.clauses, 1)}
    says, found = says_in(subject), Evidence()
    state = subject.after if isinstance(subject, Exchange) else None
    if kind == "refused":
        found = {say: 1 for say in says if say.role == "allows"}
    elif state and kind == "legal":
        found = _of_choices(
            state, set(mismatch.expected["legal"]), set(texts(mismatch.got["legal"]))
        )
    elif state and kind == "view":
        found = _of_fields(kit_for(state.setup).protocol, says, mismatch.fields)
    found = found or dict.fromkeys(says, 1)
    return found | {Say(clause, "aim"): 1 / rank for rank, clause in enumerate(mismatch.aims, 1)}


def _of_fields(protocol: GameProtocol, says: set[Say], fields: frozenset[str]) -> Evidence:
    """Weigh each clause that acts by how many of the wrong fields it shows in."""
    shown = {say: shown_in(protocol, say.clause)[1] or fields for say in says if say.role == "acts"}
    found = {
        say: len(fields & names) / len(fields) for say, names in shown.items() if fields & names
    }
    return found or dict.fromkeys(says, 0.1)


def _of_choices(state: State, expected: set[str], got: set[str]) -> Evidence:
    """Weigh what allows the choices that are missing, and what forbids those too many."""
    found: Evidence = {}
    # Whether a player may pass follows from the other choices.
    disputed = (expected ^ got) - {"pass"} or expected ^ got
    for side in (disputed & expected, disputed & got):
        for text in sorted(side):
            with suppress(InputError):
                for say in _verdict(state, parse_action(game_of(state.setup), text)):
                    found[say] = found.get(say, 0) + 1 / len(side)
    return found or {Say(state.phase.clause, "allows"): 1}
