"""``dicespec replay``: referee a record."""

from collections.abc import Iterator
from textwrap import fill
from typing import Annotated, Any

import typer

from dicespec.cli import AsJson, read_record
from dicespec.cli.output import BROKEN, console, print_json
from dicespec.core.catalogue import clauses
from dicespec.core.errors import RuleViolation
from dicespec.core.game import State
from dicespec.core.wording import counted
from dicespec.engine.text import name_of
from dicespec.formats import Record, Replay, replay, report
from dicespec.formats.referee import settings_that_allow
from dicespec.formats.tables import rulings_of
from dicespec.play import pictures

_BASES = {
    "stated": "stated in the source text",
    "published": "the publisher's rule",
    "ruling": "a ruling of this project",
    "reconstructed": "reconstructed by this project",
}


def command(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A record of at most 2 MiB, or - for stdin.")
    ],
    as_json: AsJson = False,
) -> None:
    """Referee a recorded game.

    Tells it move by move with the clauses that apply, draws the table, and lists what is legal
    next. Exits 1 at an illegal action, or if the table differs from the record's [expect].
    """
    record = read_record(file)
    verdict = _replayed(record)
    said = report(record, verdict)
    if as_json:
        print_json(said)
    else:
        if verdict.state:
            print(*_story(record, verdict.state, said["events"]), "", sep="\n")
            console().print(pictures.terminal(verdict.state, record.names))
            print()
        print(*_verdict(record, verdict, said), sep="\n")
    if not verdict.ok:
        raise typer.Exit(BROKEN)


def _replayed(record: Record) -> Replay:
    try:
        return replay(record)
    except RuleViolation as violation:
        if settings := " or ".join(settings_that_allow(record)):
            message = f"{violation.message}; the position could stand with {settings}"
            raise RuleViolation(violation.clause, message) from None
        raise


def explain(clause_id: str) -> str:
    """Write out a clause, with how far it can be trusted."""
    clause = clauses()[clause_id]
    paragraphs = (_wrapped(f"  {paragraph}") for paragraph in clause.text.split("\n\n"))
    return "\n".join([f"[{clause.id}] {clause.title} ({_BASES[clause.basis]})", *paragraphs])


def _story(record: Record, state: State, events: list[dict[str, Any]]) -> Iterator[str]:
    setup = state.setup
    rulings = [
        f"its own {name}" if isinstance(value, dict) else f"{name}={value}"
        for name, value in rulings_of(setup).items()
    ]
    origin = [] if record.position is None else ["from a position"]
    yield ", ".join(
        [record.game, counted(setup.players, "player"), *setup.variants, *rulings, *origin]
    )
    width, last = len(str(len(record.actions))) + 2, 0
    for event in events:
        number = "" if event["action"] == last else event["action"]
        yield f"{number:>{width}}  {event['message']} [{event['clause']}]"
        last = event["action"]


def _verdict(record: Record, verdict: Replay, said: dict[str, Any]) -> Iterator[str]:
    state, foul = verdict.state, verdict.foul
    if foul and state:
        by = "" if foul.seat is None else f" by {name_of(foul.seat, record.names)}"
        yield f"Illegal: {record.place(foul.number)}, '{foul.action}'{by}: {foul.message}."
        yield explain(foul.clause)
        for cause in said["causes"]:
            yield _wrapped(
                f"Cause: {cause['message']} [{cause['clause']}] ({_BASES[cause['basis']]})"
            )
        yield _choices(record, state, said["legal"], "Legal instead")
    elif foul:
        yield f"Impossible: {foul.message}."
        yield explain(foul.clause)
    elif state:
        yield f"Legal: {counted(len(verdict.steps), 'action')}."
        yield _choices(record, state, said["legal"], "Legal next")
    if verdict.differences:
        yield from (f"Not as [expect] says: {difference}." for difference in verdict.differences)
    elif record.expect:
        yield "All is as [expect] says." if verdict.ok else "Play stopped short of [expect]."
    if said["rests_on"]:
        yield "\nThis verdict rests on:"
    for assumption in said["rests_on"]:
        cited = (f"[{clause}]" for clause in assumption["clauses"])
        yield _wrapped(" ".join(["-", assumption["message"], *cited]))


def _choices(record: Record, state: State, legal: list[str], heading: str) -> str:
    if state.is_over:
        return "The game is over."
    who = "" if state.expects == "deal" else f" for {name_of(state.turn, record.names)}"
    if not legal:
        return f"{heading}{who}: no choice; {state.phase.awaits}."
    # An action is kept on one line.
    choices = ", ".join(action.replace(" ", "\0") for action in legal)
    return _wrapped(f"{heading}{who}: {choices}").replace("\0", " ")


def _wrapped(text: str) -> str:
    return fill(text, 96, subsequent_indent="  ", break_on_hyphens=False, break_long_words=False)
