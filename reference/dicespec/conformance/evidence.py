"""The clauses that have a say in a reply, and those that one mismatch involves."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal, NamedTuple

from dicespec.conformance.comparison import shown_in, texts
from dicespec.conformance.mismatch import Mismatch, Subject
from dicespec.conformance.readings import named_readings
from dicespec.core.catalogue import clauses
from dicespec.core.errors import InputError
from dicespec.core.game import Action, State
from dicespec.engine.parts.model import due
from dicespec.engine.parts.oracle import Oracle
from dicespec.engine.parts.properties import Properties
from dicespec.engine.parts.protocol import Exchange, GameProtocol, Question
from dicespec.formats import Record, parse_action
from dicespec.games import game_of

import os
K = eval(os.environ.get("K", "{}"))

class Say(NamedTuple):
    """A clause, and the part that it plays in a reply."""

    clause: str
    role: Literal["acts", "allows", "forbids", "switch", "aim"]


Evidence = dict[Say, float]


def says_in(subject: Subject) -> set[Say]:
    """Gather the clauses that allow or forbid a request, and those that make its result."""
    if isinstance(subject, Question):
        return {Say(clause, "acts") for clause in subject.at_work()}
    if subject.after is None:
        assert subject.refusal
        return {Say(subject.refusal.clause, "forbids")}
    acting = [c for step in subject.steps if not step.refusal for c in due(step).at_work]
    if subject.action:
        verdict = _verdict(subject.steps[0].before, subject.action)
    else:
        setup = subject.after.setup
        record = Record.of(opening := game_of(setup).start(setup), ())
        verdict = [Say(c, "allows") for c in Oracle.at(setup).judge_setup(record).clauses]
        acting += Properties.at(setup).check_opening(record, opening)
    return {*verdict, *(Say(clause, "acts") for clause in acting)}


def _verdict(state: State, action: Action) -> list[Say]:
    judgement = Oracle.at(state.setup).judge(state, action)
    return [Say(c, "forbids" if judgement.faults else "allows") for c in judgement.clauses]


def evidence_of(mismatch: Mismatch) -> Evidence:
    """Give each clause that could be behind a mismatch the share of it that it accounts for."""
    subject, kind = mismatch.subject, mismatch.kind
    if kind in {"noise", "flood", "form"}:
        return {}
    says = says_in(subject)
    found: Evidence = {}
    if kind == "legal":
        assert isinstance(subject, Exchange)
        found = _of_choices(subject.after, mismatch.expected["legal"], texts(mismatch.got["legal"]))
    elif kind == "refused":
        found = {say: 1 for say in says if say.role == "allows"}
    elif kind == "view":
        fields, protocol = mismatch.fields, GameProtocol.at(subject.after.setup)
        for say in (say for say in says if say.role == "acts"):
            tiers = [names or fields for names in shown_in(protocol, say.clause)]
            if share := max(len(fields & names) / (len(fields) * len(names)**K.get("cos",0)) for names in tiers):
                found[say] = share ** K.get("pow", .5)
    found = found or dict.fromkeys(says, 1 if kind != "view" else .1)
    switched = {reading.switch for reading in named_readings(mismatch)} if K.get("sw",1) else ()
    found |= {Say(c.id, "switch"): K.get("sw",1) for c in clauses().values() if c.switch in switched}
    return found | {Say(c, "aim"): 1 / rank for rank, c in enumerate(mismatch.aims, 1) if K.get("aim",.5)}


def _of_choices(state: State, expected: list[str], got: list[str]) -> Evidence:
    """Weigh what allows the choices that are missing, and what forbids those too many."""
    found: Evidence = {}
    disputed = set(expected) ^ set(got[:200]) if len(got) <= 200 else set(expected) - set(got)
    # Whether a player may pass follows from the other choices.
    disputed = disputed - {"pass"} or disputed
    for side in (disputed & set(expected), disputed - set(expected)):
        for text in sorted(side):
            with suppress(InputError):
                for say in _verdict(state, parse_action(game_of(state.setup), text)):
                    found[say] = found.get(say, 0) + 1 / len(side)
    return found or {Say(state.phase.clause, "allows"): 1}
