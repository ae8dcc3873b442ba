"""What the five functions of either game must do, at any table.

``game`` is a game's module, or anything that has the same functions over the same states.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from attrs import fields

from dicespec.core.errors import RuleViolation
from dicespec.core.game import Action, Game, State
from dicespec.formats import Record, dumps, loads, parse_action, replay
from dicespec.verification.blame import crash
from dicespec.verification.claims import Checks, Invariant, Ruling, expect, require
from dicespec.verification.rulebooks import RULEBOOKS, rulebook_at
from dicespec.verification.scope import plain


def _refusal(call: Callable[[], object], ruling: Ruling) -> RuleViolation | None:
    try:
        call()
    except RuleViolation as violation:
        return violation
    except Exception as error:
        raise crash(error, *ruling.clauses) from error
    return None


@Invariant
def setups_follow_the_box(game: Game, choices: Record) -> Checks:
    """A set-up is refused just when a clause forbids it, and otherwise opens as the box allows."""
    book = RULEBOOKS[choices.game]
    ruling = book.judge_setup(choices)
    yield ruling.upheld("the set-up", _refusal(choices.setup, ruling))
    if ruling.faults:
        return
    setup = choices.setup()
    for switch, (default, clause) in book.defaults.items():
        got, wanted = getattr(setup, switch.replace("-", "_")), choices.rulings.get(switch, default)
        # Only the lane and the deck have no other check that could exercise their clauses.
        yield expect(
            f"the {switch} switch",
            plain(got),
            plain(wanted),
            clause,
            tested=switch in {"lane", "deck"},
        )
    yield from book.opening(choices, game.start(setup))


@Invariant
def apply_accepts_exactly_the_legal_actions(game: Game, state: State, action: Action) -> Checks:
    """An action is accepted if the clauses allow it, and otherwise refused by one it breaks."""
    ruling = rulebook_at(state).judge(state, action)
    check = ruling.upheld("", _refusal(lambda: game.apply(state, action), ruling))
    yield check._replace(fault=f"'{action}'{check.fault}") if check.fault else check


@Invariant
def the_listed_actions_are_the_legal_ones(game: Game, state: State) -> Checks:
    """The list of choices has each legal one once, and nothing else."""
    book, listed = rulebook_at(state), Counter(game.legal_actions(state))
    rulings = {action: book.judge(state, action) for action in (*book.choices(state), *listed)}
    # The plainest action that is wrongly listed says most about the cause.
    for action, ruling in sorted(rulings.items(), key=lambda pair: len(pair[1].clauses)):
        wanted = int(not ruling.faults and state.expects == "choice")
        what = f"the number of times that '{action}' is listed"
        yield expect(what, listed[action], wanted, *ruling.clauses, tested=len(ruling.faults) < 2)


@Invariant
def apply_changes_nothing_it_is_given(game: Game, state: State, action: Action) -> Checks:
    """A state and an action are left as they were, and give the same result a second time."""
    clause, given = state.phase.clause, _fingerprint(state, action)
    after, events = game.apply(state, action)
    yield require(_fingerprint(state, action) == given, "apply changed what it was given", clause)
    again = game.apply(state, action)
    same = again[0] == after and list(again[1]) == list(events) and hash(again[0]) == hash(after)
    yield require(same, "the same action at the same table had another result", clause)
    yield require(after.setup == state.setup, "the action changed the set-up", clause)


def _fingerprint(*things: Any) -> list[int]:
    # A whole object may have cached its hash, and would hide a change.
    return [hash(getattr(thing, part.name)) for thing in things for part in fields(type(thing))]


@Invariant
def actions_and_events_read_as_text(game: Game, state: State, action: Action) -> Checks:
    """An action reads back from its text, and every event is a sentence."""
    read = parse_action(game.NAME, str(action))
    yield expect(f"the reading of '{action}'", read, action, state.phase.clause)
    for event in game.apply(state, action)[1]:
        sentence = str(event)
        holds = sentence[0].isupper() and sentence.endswith(".")
        yield require(holds, f"{sentence!r} is not a sentence", event.clause)


@Invariant
def any_table_can_be_saved_and_loaded(state: State) -> Checks:
    """A table that play can reach is accepted as a position, and loads back equal."""
    ruling, text = Ruling([], [state.phase.clause]), dumps(state)
    try:
        loaded = loads(text)
    except RuleViolation as refusal:
        yield ruling.upheld("the table", refusal)
    else:
        yield require(loaded == state, "the table loads back changed", state.phase.clause)


@Invariant
def impossible_tables_are_refused(state: State) -> Checks:
    """A table with a bill, die or chip too many or out of place is refused by its clause."""
    for what, spoilt, clause in rulebook_at(state).impossible(state):
        ruling = Ruling([(clause,)])
        refusal = _refusal(partial(loads, dumps(spoilt)), ruling)
        yield ruling.upheld(f"this table with {what}", refusal)


@Invariant
def examples_replay_as_written(record: Record, *clauses: str) -> Checks:
    """Each example in the spec, and each directed case, comes to what it says."""
    verdict = replay(record)
    foul = verdict.foul and f"action {verdict.foul.number} was refused: {verdict.foul.message}"
    yield require(verdict.ok, "; ".join(map(str, verdict.differences)) or str(foul), *clauses)
