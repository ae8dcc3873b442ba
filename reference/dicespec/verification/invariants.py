"""The invariants, for testing any code that plays these games.

Each is named as its claim. Calling one returns the clauses that it had something to check for,
or raises ``Broken``. A ``game`` is a game's module, or anything that has the same five functions.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial, wraps
from itertools import islice
from math import log
from random import Random
from traceback import extract_tb
from types import MappingProxyType
from typing import Any, SupportsFloat

from attrs import fields

from dicespec.core.chance import FACES
from dicespec.core.checks import readings, switches, wrong_type
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Action, Game, Setup, State
from dicespec.core.house import Amended, HouseRule
from dicespec.engine.assertions import Broken, Invariant, StepInvariant, expect, named, require
from dicespec.engine.oracle import Judgement
from dicespec.engine.step import Step as Transition
from dicespec.engine.step import attempt
from dicespec.formats.records import Record, dumps, loads
from dicespec.formats.referee import replay
from dicespec.formats.tables import parse_action, written
from dicespec.games import GAMES, game_at, game_named, game_of
from dicespec.kits import kit_for, kit_of
from dicespec.sampling.games import probes
from dicespec.sampling.scope import judged, proposal_of
from dicespec.verification.crashes import crash

__all__ = [
    "INVARIANTS",
    "Broken",
    "Invariant",
    "Transition",
    "check",
    "check_rules",
    "expect",
    "require",
]

Clauses = Iterable[str]

#: By Chernoff's bound, a fair count is this surprising less than once in 10**12 tries.
_SURPRISE = 29


# Steps


@Invariant
def agrees_with_the_model(step: Transition[State]) -> list[str]:
    """A step comes to the model's table, and its events cite the clauses that the model does."""
    if step.before.setup.house_rules:
        due = attempt(step.before, step.action)
        if changed := [event.clause for event in due.told(Amended)]:  # No model knows the rule.
            require(step.after == due.after, "the table is not the house rule's", *changed)
            return []
    model = kit_for(step.before.setup).oracle.model(step.before, step.action)
    if step.after != model.table():
        model.compare(step.after)
        raise Broken(tuple(model.at_work), "the table is not the one that the clauses call for")
    told = model.told if step.events is None else [event.clause for event in step.events]
    if sorted(told) != sorted(model.told):
        # An event that is missing says more than one too many.
        for clause in sorted(dict.fromkeys(model.told + told), key=told.count):
            what = f"the number of events that cite {clause}"
            expect(what, told.count(clause), model.told.count(clause), clause)
    return model.at_work


def _by_name(game: Game) -> Mapping[str, StepInvariant]:
    invariants: list[StepInvariant] = [agrees_with_the_model, *kit_of(game).claims]
    return MappingProxyType({holds.name: holds for holds in invariants})


#: The comparison with the model and then each claim, by the name of their game and by their own.
INVARIANTS = MappingProxyType({name: _by_name(game) for name, game in GAMES.items()})


@Invariant
def house_rules_take_effect(step: Transition[State]) -> list[str]:
    """Each house rule changes some step, or takes some choice away."""
    return [event.clause for event in step.told(Amended)]


def claims_of(rule: HouseRule) -> list[StepInvariant]:
    """Make an invariant of each claim of a house rule. It may assert, or return ``False``."""

    def invariant(claim: Callable[[Any], object]) -> StepInvariant:
        @wraps(claim)
        def checks(step: Transition[State]) -> list[str]:
            with rule.blamed("failed in a claim:", claim):
                try:
                    holds, reason = claim(step), "the claim is false"
                except AssertionError as error:
                    holds, reason = (
                        False,
                        str(error) or extract_tb(error.__traceback__)[-1].line or "",
                    )
            if not isinstance(holds, bool | None):
                raise rule.fault("has a claim that must assert, or return True or False", claim)
            require(holds is not False, reason or "the claim is false", rule.clause)
            return [rule.clause]

        return Invariant(checks)

    return [*map(invariant, rule.claims)]


@lru_cache(maxsize=16)
def of_steps(setup: Setup) -> tuple[StepInvariant, ...]:
    """List all that must hold of each step under a set-up."""
    theirs = [holds for rule in setup.house_rules for holds in claims_of(rule)]
    return *INVARIANTS[game_of(setup).NAME].values(), house_rules_take_effect, *theirs


def check(step: Transition[State]) -> set[str]:
    """Check that an action was legal, and that every invariant of its game holds over it."""
    if not isinstance(step, Transition):
        raise wrong_type(step, "the step", "a Transition")
    game = game_at(step.before)
    judgement = kit_of(game).oracle.judge(step.before, step.action)
    if judgement.faults:
        raise Broken(judgement.clauses, f"'{step.action}' is illegal, but was accepted")
    return {clause for holds in of_steps(step.before.setup) for clause in holds(step)}


def check_rules(game: Game, state: State) -> set[str]:
    """Check a game's functions at one table: what they list, accept, refuse, and do.

    ``game`` is a game's module, or any object with the same functions over the same states.
    """
    oracle = kit_of(game_at(state)).oracle
    exercised = the_listed_actions_are_the_legal_ones(game, state)
    exercised |= a_live_game_has_something_to_do(game, state)
    exercised |= chance_outcomes_sum_to_one(game, state, 100)
    drawn = [game.sample(state, Random(0))] if is_chance(state) else []
    for action in (*drawn, *probes(state)):
        exercised |= apply_accepts_exactly_the_legal_actions(game, state, action)
        if not oracle.judge(state, action).faults:
            exercised |= apply_changes_nothing_it_is_given(game, state, action)
            exercised |= check(Transition(state, action, *game.apply(state, action)))
    return exercised


# A game's five functions, its set-ups and its formats


def upheld(judgement: Judgement, what: object, call: Callable[[], object]) -> tuple[str, ...]:
    """Assert that a legal call is accepted, and any other refused by a clause that it breaks."""
    clauses = judgement.clauses
    try:
        call()
    except RuleViolation as refusal:
        if not judgement.faults:
            reason = f"{what} is legal, but was refused: {refusal.message}"
            raise Broken(named([refusal.clause, *clauses]), reason) from refusal
        if refusal.clause not in clauses:
            reason = f"{what} was refused by {refusal.clause}, which it does not break"
            raise Broken(clauses, reason) from refusal
        # With two faults, either rule would hide the loss of the other.
        return clauses if len(judgement.faults) == 1 else ()
    except Exception as error:
        raise crash(error, *clauses) from error
    require(not judgement.faults, f"{what} is illegal, but was accepted", *clauses)
    return clauses


@Invariant
def setups_follow_the_box(game: Game, record: Record) -> Clauses:
    """A set-up is refused just when a clause forbids it, and otherwise opens as the box allows."""
    kit, judgement = kit_of(game_named(record.game)), judged(record)
    exercised = [*upheld(judgement, "the set-up", record.setup)]
    if judgement.faults:
        return exercised
    setup = record.setup()
    for name, field in switches(type(setup)).items():
        default, clause, *_ = kit.switches[name]
        wanted = kit.setting(name, record.rulings.get(name, default))
        expect(f"the {name} switch", written(getattr(setup, field.name)), written(wanted), clause)
        # A component such as a deck has no other check; a named reading has to show in play.
        if not readings(field) and set(kit.needs(name)) <= set(setup.variants):
            exercised.append(clause)
    return exercised + kit.oracle.check_opening(proposal_of(record), game.start(setup))


@Invariant
def apply_accepts_exactly_the_legal_actions(game: Game, state: State, action: Action) -> Clauses:
    """An action is accepted if the clauses allow it, and otherwise refused by one it breaks."""
    judgement = kit_for(state.setup).oracle.judge(state, action)
    return upheld(judgement, f"'{action}'", partial(game.apply, state, action))


@Invariant
def the_listed_actions_are_the_legal_ones(game: Game, state: State) -> Clauses:
    """The list of choices has each legal one once, and nothing else."""
    oracle, listed = kit_for(state.setup).oracle, Counter(game.legal_actions(state))
    ruled = {action: oracle.judge(state, action) for action in (*oracle.choices(state), *listed)}
    # The plainest action that is wrongly listed says most about the cause.
    for action, judgement in sorted(ruled.items(), key=lambda pair: len(pair[1].clauses)):
        wanted = int(not judgement.faults and state.expects == "choice")
        what = f"the number of times that '{action}' is listed"
        expect(what, listed[action], wanted, *judgement.clauses)
    return [clause for each in ruled.values() if len(each.faults) < 2 for clause in each.clauses]


@Invariant
def apply_changes_nothing_it_is_given(game: Game, state: State, action: Action) -> Clauses:
    """A state and an action are left as they were, and give the same result a second time."""
    clause, given = state.phase.clause, _fingerprint(state, action)
    after, events = game.apply(state, action)
    require(_fingerprint(state, action) == given, "apply changed what it was given", clause)
    again = game.apply(state, action)
    same = again[0] == after and list(again[1]) == list(events) and hash(again[0]) == hash(after)
    require(same, "the same action at the same table had another result", clause)
    require(after.setup == state.setup, "the action changed the set-up", clause)
    return [clause]


def _fingerprint(*things: Any) -> list[int]:
    # A whole object may have cached its hash, and would hide a change.
    return [hash(getattr(thing, part.name)) for thing in things for part in fields(type(thing))]


@Invariant
def actions_and_events_read_as_text(game: Game, state: State, action: Action) -> Clauses:
    """An action reads back from its text, and every event is a sentence."""
    read, (_, events) = parse_action(game.NAME, str(action)), game.apply(state, action)
    expect(f"the reading of '{action}'", read, action, state.phase.clause)
    for event in events:
        sentence = str(event)
        holds = sentence[0].isupper() and sentence.endswith(".")
        require(holds, f"{sentence!r} is not a sentence", event.clause)
    return [state.phase.clause, *(event.clause for event in events)]


@Invariant
def any_table_can_be_saved_and_loaded(state: State) -> Clauses:
    """A table that play can reach is accepted as a position, and loads back equal."""
    clause, text = state.phase.clause, dumps(state)
    load = partial(loads, text, state.setup.house_rules)
    upheld(Judgement([], [clause]), "the table", load)
    require(load() == state, "the table loads back changed", clause)
    return [clause]


@Invariant
def impossible_tables_are_refused(state: State) -> Clauses:
    """A table with a bill, die or chip too many or out of place is refused by its clause."""
    exercised: list[str] = []
    for what, spoilt, clause in kit_for(state.setup).positions.impossible(state):
        if not any(clause in rule.bears_on for rule in state.setup.house_rules):
            load = partial(loads, dumps(spoilt), state.setup.house_rules)
            exercised += upheld(Judgement([(clause,)]), f"this table with {what}", load)
    return exercised


@Invariant
def examples_replay_as_written(record: Record, *clauses: str) -> Clauses:
    """Each example in the spec, and each directed case, comes to what it says."""
    verdict = replay(record)
    refusal = verdict.foul and f"action {verdict.foul.number} was refused: {verdict.foul.message}"
    require(verdict.ok, "; ".join(map(str, verdict.differences)) or str(refusal), *clauses)
    return clauses


# Chance


def is_chance(state: State) -> bool:
    """Whether a deal or a roll comes next."""
    return state.expects in {"deal", "roll"}


def _clauses(game: Game, state: State) -> tuple[str, ...]:
    """Name the clauses that allow whatever chance does here."""
    return kit_for(state.setup).oracle.judge(state, game.sample(state, Random(0))).clauses


@Invariant
def a_live_game_has_something_to_do(game: Game, state: State) -> Clauses:
    """Until the game is over there is a choice or a throw of chance to come, and never both."""
    clause, choice = state.phase.clause, state.expects == "choice"
    expect("whether there is a choice", bool(game.legal_actions(state)), choice, clause)
    outcome = next(iter(game.chance_outcomes(state)), None)
    expect("whether chance has an outcome", outcome is not None, is_chance(state), clause)
    return [clause]


@Invariant
def chance_outcomes_sum_to_one(game: Game, state: State, most: int = 2_000) -> Clauses:
    """Each outcome is listed once, with the odds that the clauses give it, and they sum to 1.

    Of a roll with more outcomes than ``most``, only so many are checked, and not the sum.
    """
    if not is_chance(state):
        return ()
    oracle, clauses = kit_for(state.setup).oracle, _clauses(game, state)
    outcomes = list(islice(game.chance_outcomes(state), most + 1))
    expect("the number of different outcomes", len(dict(outcomes)), len(outcomes), *clauses)
    for action, odds in outcomes:
        if odds != (wanted := oracle.odds(state, action)) or not odds:
            expect(f"the odds of '{action}'", odds, wanted or "unlisted", *clauses)
    if len(outcomes) <= most:
        expect("the sum of the odds", sum(odds for _, odds in outcomes), 1, *clauses)
    return clauses


@Invariant
def sample_follows_the_odds(game: Game, state: State, draws: int = 12_000) -> Clauses:
    """Each outcome, and each face of each kind of die, is drawn about as often as it should be."""
    if not is_chance(state):
        return ()
    oracle, clauses = kit_for(state.setup).oracle, _clauses(game, state)
    if state.expects == "deal":
        draws *= 4  # One bill in a deck is a small bias, and a deal is cheap to draw.
    rng, twin = Random(draws), Random(draws)
    drawn = [game.sample(state, rng) for _ in range(draws)]
    repeats = all(action == game.sample(state, twin) for action in drawn[:20])
    require(repeats, "sample does not draw from the caller's generator alone", *clauses)
    counts: Counter[Action] = Counter(drawn)
    listed = (action for action, _ in islice(game.chance_outcomes(state), 200))
    for action in dict.fromkeys([*listed, *(action for action, _ in counts.most_common(20))]):
        _plausible(f"'{action}'", counts[action], draws, oracle.odds(state, action), *clauses)
    dice = Counter(die for action in drawn for die in oracle.faces(action))
    for kind in sorted({kind for kind, _ in dice}):
        thrown = sum(dice[kind, face] for face in FACES)
        for face in FACES:
            _plausible(f"a {kind} {face}", dice[kind, face], thrown, 1 / 6, *clauses)
    return clauses


def _plausible(what: str, hits: int, tries: int, odds: SupportsFloat, *clauses: str) -> None:
    due = tries * float(odds)
    sides = [(seen, mean) for seen, mean in ((hits, due), (tries - hits, tries - due)) if seen]
    possible = all(mean for _, mean in sides)
    fair = possible and sum(n * log(n / mean) for n, mean in sides) < _SURPRISE
    require(fair, f"{what} came {hits:,} times in {tries:,}, not about {due:,.0f}", *clauses)
