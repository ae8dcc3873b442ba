"""The commands that judge a table: ``replay`` and ``payout``."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import fill
from typing import Annotated, Any

from typer import Argument, Exit, Option

from dicespec import cli, formats
from dicespec.cli import AsJson, Many, RuleFiles
from dicespec.core.catalogue import clauses
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action, Setup, State
from dicespec.core.wording import counted, dollars, joined
from dicespec.engine.text import amounts, folded, name_of, number, player_names
from dicespec.formats import Record, Replay
from dicespec.formats.referee import payout_told, settings_that_allow
from dicespec.formats.tables import setup_fields
from dicespec.las_vegas import score_casino
from dicespec.las_vegas.setup import MOST_DICE
from dicespec.play import pictures

RecordFile = Annotated[str, Argument(metavar="FILE", help="A record of up to 2 MiB; - is stdin.")]

_BASES = {
    "stated": "stated in the source text",
    "published": "the publisher's rule",
    "ruling": "a ruling of this project",
    "reconstructed": "reconstructed by this project",
    "house rule": "a house rule",
}


def read_record(file: str | Path, rule_files: Many) -> Record:
    """Load a record from a file, or from standard input for ``-``, with its house rules."""
    rules = cli.parse_variants(rule_files, only_files=True)
    record = formats.load_record(sys.stdin.buffer if file == "-" else file, rules)
    if rules and not set(rules) & set(record.variants):
        raise InputError(f"the record was not played with {rules[0]}: it is not among its variants")
    cli.warn_of_doubts(record.rulings)
    return record


def so_far(record: Record) -> tuple[list[Action], State]:
    """Return the actions and the last table of a record to go on from. It must go as it says."""
    verdict = formats.replay(record)
    if verdict.ok and verdict.state:
        return [step.action for step in verdict.steps], verdict.state
    foul = verdict.foul
    fault = f"{record.place(foul.number)} breaks [{foul.clause}]" if foul else "[expect] fails"
    raise InputError(f"cannot go on from this record: {fault}; dicespec replay tells more")


def heading(setup: Setup, *more: str) -> str:
    """Write ``ricochet, 2 players``, and then all that is not as usual."""
    fields = setup_fields(setup)
    # A deck is written as --ruling takes it.
    rulings = [re.sub("[{'} ]", "", f"{name}={value}") for name, value in fields["rulings"].items()]
    first = "" if fields["first"] is None else f"seat {setup.first} first"
    parts = fields["game"], counted(setup.players, "player"), *setup.variants, *rulings, first
    return ", ".join(filter(None, (*parts, *more)))


def _wrapped(text: str) -> str:
    return fill(text, 96, subsequent_indent="  ", break_on_hyphens=False, break_long_words=False)


def _explained(clause_id: str, variants: Sequence[str] = ()) -> str:
    """Write out a clause, with how far it can be trusted."""
    clause = clauses(variants)[clause_id]
    paragraphs = (_wrapped(f"  {paragraph}") for paragraph in clause.text.split("\n\n"))
    return "\n".join([f"[{clause.id}] {clause.title} ({_BASES[clause.basis]})", *paragraphs])


def replay(file: RecordFile, rule_files: RuleFiles = None, as_json: AsJson = False) -> None:
    """Referee a recorded game.

    Tells it move by move with the clauses that apply, draws the table, and lists what is legal
    next. Exits 1 at an illegal action, or if the table differs from the record's [expect].
    """
    record = read_record(file, rule_files)
    try:
        verdict = formats.replay(record)
    except RuleViolation as violation:
        settings = " or ".join(settings_that_allow(record))
        advice = settings and f"; the position could stand with {settings}"
        raise RuleViolation(violation.clause, violation.message + advice) from None
    said = formats.report(record, verdict)
    if as_json:
        cli.print_json(said)
    else:
        if state := verdict.state:
            print(heading(state.setup, "" if record.position is None else "from a position"))
            width, last = len(str(len(record.actions))) + 2, 0
            for event in said["events"]:
                action = "" if event["action"] == last else event["action"]
                print(f"{action:>{width}}  {event['message']} [{event['clause']}]")
                last = event["action"]
            cli.console().print("", pictures.terminal(state, record.names), "", sep="\n")
        print(*_verdict(record, verdict, said), sep="\n")
    raise Exit(0 if verdict.ok else cli.BROKEN)


def _verdict(record: Record, verdict: Replay, said: dict[str, Any]) -> Iterator[str]:
    state, foul = verdict.state, verdict.foul
    if foul:
        by = "" if foul.seat is None else f" by {name_of(foul.seat, record.names)}"
        what = f"Illegal: {record.place(foul.number)}, '{foul.action}'{by}"
        yield f"{what if state else 'Impossible'}: {foul.message}."
        yield _explained(foul.clause, record.variants)
    else:
        yield f"Legal: {counted(len(verdict.steps), 'action')}."
    for cause in said["causes"]:
        yield _wrapped(f"Cause: {cause['message']} [{cause['clause']}] ({_BASES[cause['basis']]})")
    if state and state.is_over:
        yield "The game is over."
    elif state:
        who = "" if state.expects == "deal" else f" for {name_of(state.turn, record.names)}"
        # An action is kept on one line.
        choices = ", ".join(action.replace(" ", "\0") for action in said["legal"])
        choices = choices or f"no choice; {state.phase.awaits}."
        yield _wrapped(f"Legal {'instead' if foul else 'next'}{who}: {choices}").replace("\0", " ")
    yield from (f"Not as [expect] says: {difference}." for difference in verdict.differences)
    if record.expect and not verdict.differences:
        yield "All is as [expect] says." if verdict.ok else "Play stopped short of [expect]."
    if said["rests_on"]:
        yield "\nThis verdict rests on:"
    for assumption in said["rests_on"]:
        cited = (f"[{clause}]" for clause in assumption["clauses"])
        yield _wrapped(" ".join(["-", assumption["message"], *cited]))


def payout(
    bills: Annotated[list[str], Option(metavar="LIST", help="80k,30k or '$80,000 $30,000'.")],
    dice: Annotated[list[str], Option(metavar="LIST", help="Each player's dice there: 5,3,0.")],
    white: Annotated[int, Option(metavar="N", help="The white dice there.")] = 0,
    names: Annotated[Many, Option(metavar="LIST", help="The players, in that order.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say who gets which bill at one Las Vegas casino, and why.

    A large die counts as two.
    """
    players = player_names(re.split("[,\u3001\uff0c]", ",".join(names))) if names else ()
    counts = _counts(",".join(dice), len(players))
    pile = sorted(amounts(";".join(bills)), reverse=True)
    paid = score_casino(pile, counts, white)
    events = payout_told(paid, counts, players)
    if as_json:
        fields = {"won": paid.won, "returned": paid.returned, "events": events}
        cli.print_json({"ok": True, "bills": pile, "dice": counts, "white": white, **fields})
        return
    print(f"The casino holds {joined(map(dollars, pile))}.")
    print(*(f"  {event['message']} [{event['clause']}]" for event in events), "", sep="\n")
    for seat, (count, bill) in enumerate(zip(counts, paid.won, strict=True)):
        prize = dollars(bill) if bill else "nothing"
        print(f"{name_of(seat, players)} ({counted(count, 'die', 'dice')}): {prize}")
    if white:
        print(f"White ({counted(white, 'die', 'dice')}): keeps nothing")
    print(f"Returned: {joined([*map(dollars, paid.returned)] or ['nothing'])}\n")
    print(*map(_explained, dict.fromkeys(event["clause"] for event in events)), sep="\n")


def _counts(text: str, named: int) -> list[int]:
    """Read ``5,3,3,1``. ``5331`` is no count, unless just one player is ``named``."""
    entries = re.split(" ?[,;] ?| ", folded(text, "--dice"))
    counts = [number(entry, "each entry of --dice") for entry in entries]
    if len(entries) == 1 and len(only := entries[0]) > 1 and named != 1:
        advice = f"did you mean {','.join(only)}? For one player, write {only},0"
        raise InputError(f"--dice needs commas between the players: {advice}")
    if named not in (0, len(counts)):
        given = f"{counted(named, 'name')} for {counted(len(counts), 'count')}"
        raise InputError(f"--names must match --dice, but there are {given}")
    if max(counts) > MOST_DICE + 1:  # A large die counts as two.
        cli.print_error(f"warning: no player has {max(counts)} dice; is a comma missing in --dice?")
    return counts
