"""The result of a check, as data and as plain text, under its filter and its known failures."""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from os import PathLike
from textwrap import indent, wrap

from attrs import asdict, evolve, frozen

from dicespec.conformance.blame import Fault
from dicespec.conformance.comparison import Mismatch
from dicespec.conformance.examiner import exchanges_of, legal_until_last
from dicespec.conformance.server import reply_at
from dicespec.core.catalogue import clauses
from dicespec.core.checks import listed, one_of, shown, whole
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Game
from dicespec.core.house import HouseClause, house_rules, spoken_for
from dicespec.core.wording import counted, joined
from dicespec.engine.protocol import Message
from dicespec.engine.text import decoded, folded, printable
from dicespec.formats import Record, view
from dicespec.formats.records import read_bytes
from dicespec.formats.tables import Rules
from dicespec.kits import kit_for

_GLUE = "\N{NO-BREAK SPACE}"
#: What is printed of a game's actions, of its last events, and of a program's standard error.
_ACTIONS, _EVENTS, _STDERR_LINES = 6, 2, 12
#: The kinds of failure in which fields differ.
_COMPARED = {"view", "legal", "payout"}
#: A note that begins so is printed with the verdict.
_TOO_SHORT = "The log is too short"


@frozen(kw_only=True)
class Failure:
    """One fault, shown by the shortest example found.

    ``request`` is the ``start`` or ``payout`` request, and ``actions`` are what followed it.
    ``clauses`` holds at most three, likeliest first, and none if no rule is at stake.
    ``events`` tell what those clauses do in the last step, and ``record`` can be replayed.
    ``switches`` are other readings under which the program would be right here. ``times`` counts
    the replies that were put down to the fault, and ``known`` says that it was expected.
    """

    game: str
    kind: str
    message: str
    clauses: tuple[str, ...]
    request: Message
    actions: tuple[str, ...]
    expected: Message
    got: Message
    events: tuple[str, ...]
    switches: tuple[str, ...]
    record: Record | None
    times: int
    stderr: str
    known: bool = False
    #: In a log, the first line that shows the fault.
    line: int | None = None

    def __str__(self) -> str:
        title = f"[{self.clauses[0]}]" if self.clauses else f"({self.kind})"
        lines = [f"{'KNOWN' if self.known else 'FAIL'} {self.game} {title}"]
        lines += (_wrapped(text, f"  {label + ':':<11}") for label, text in self._rows() if text)
        if errors := "\n".join(map(printable, self.stderr.splitlines()[-_STDERR_LINES:])):
            lines += ["  The end of its standard error:", indent(errors, "    ")]
        return "\n".join(lines)

    def _rows(self) -> Iterator[tuple[str, str]]:
        yield "Line", str(self.line or "")
        yield "What", self.message
        if not self.line:
            request = {key: value for key, value in self.request.items() if value not in ([], {})}
            if request.get("op") == "start":
                request.pop("bills", None)  # They are many, and the actions tell those that count.
            actions = [action.replace(" ", _GLUE) for action in self.actions]
            if len(actions) > _ACTIONS:
                actions[1:-3] = [f"... {len(actions) - 4} more ..."]
            yield "Request", json.dumps(request) if request else ""
            yield "Actions", ", ".join(actions)
        # The message of any other kind tells it all, and a log has its view at hand.
        if self.kind in {"form", "error", "deal"} or (self.kind in _COMPARED and not self.line):
            for label, fields in (("Expected", self.expected), ("Got", self.got)):
                pairs = (f"{n} = {json.dumps(v, ensure_ascii=False)}" for n, v in fields.items())
                yield label, "; ".join(pairs)
        yield "The rules", " ".join(self.events[-_EVENTS:])
        rules = [each.rule for each in self.clauses if isinstance(each, HouseClause)]
        for clause in (clauses(rules)[name] for name in self.clauses[:1]):
            rule = " ".join(clause.text.partition("\n\n")[0].split())
            yield "Clause", f"{clause.title} ({clause.basis}). {rule}"
        yield "Or else", " ".join(f"[{other}]" for other in self.clauses[1:])
        for switch in self.switches:
            yield "Switch", f"The switch {switch} would explain this."


@frozen(kw_only=True)
class Report:
    """What a check found. ``str(report)`` tells its failures or, with none, what it checked.

    ``checked`` says what was compared, game by game, and is empty if nothing was. ``stale`` lists
    the known failures that did not occur, and ``unreached`` the clauses or sections that were asked
    for and could not be checked.
    """

    seed: int
    checked: tuple[str, ...]
    failures: tuple[Failure, ...]
    known: tuple[Failure, ...]
    stale: tuple[str, ...]
    not_checked: tuple[str, ...]
    unreached: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether something was checked, as was all that was asked for, with no new failure."""
        return bool(self.checked) and not (self.failures or self.unreached)

    def as_json(self) -> Message:
        """Return the document that ``dicespec check --json`` prints."""
        document = {"ok": self.ok, **asdict(self, recurse=False)}
        for name, failures in (("failures", self.failures), ("known", self.known)):
            document[name] = [
                asdict(each, recurse=False) | {"record": each.record and each.record.text()}
                for each in failures
            ]
        return document

    def __str__(self) -> str:
        blocks = [*map(str, self.known + self.failures)]
        if self.failures:
            verdict = f"Failed: {counted(len(self.failures), 'fault')} (seed {self.seed})."
            return "\n\n".join([*blocks, verdict])
        caveats = [note for note in self.not_checked if _TOO_SHORT in note and self.ok]
        for title, items in {
            "Checked": self.checked,
            "Not checked": [note for note in self.not_checked if note not in caveats],
            "Listed as known, but not seen": self.stale,
        }.items():
            if items:
                blocks.append("\n".join([f"{title}:", *(_wrapped(item, "  - ") for item in items)]))
        apart = [counted(len(self.known), "known failure")] * bool(self.known)
        apart += ["what was not checked"] * bool(self.not_checked)
        verdict = f"Passed{', apart from ' + joined(apart) if apart else ''} (seed {self.seed})."
        if not self.ok:
            why = f"{joined(self.unreached)} could not be" if self.checked else "nothing was"
            verdict = f"Not a pass: {why} checked."
        last = [*(_wrapped(note.partition(": ")[2], "") for note in caveats), verdict]
        return "\n\n".join([*blocks, "\n".join(last)])


def _wrapped(text: str, lead: str) -> str:
    lines = wrap(printable(text), 100 - len(lead), break_on_hyphens=False)
    return lead + f"\n{' ' * len(lead)}".join(lines).replace(_GLUE, " ")


def failure(game: Game, fault: Fault, advice: str = "") -> Failure:
    """Report a fault by its first mismatch, with some advice after the message."""
    example, readings = fault.mismatches[0], {each.reading for each in fault.mismatches}
    subject, message = example.subject, example.message or _message(example)
    if example.kind in _COMPARED and not example.message:
        message = f"{message.removesuffix('.')}: {_difference(example)}."
    if example.kind in {"view", "payout"} and not fault.clauses:
        message += " No breach of a clause of vegas.payout could pay that."
    return Failure(
        game=game.NAME,
        kind=example.kind,
        message=message + advice,
        clauses=fault.clauses,
        request=example.request,
        actions=() if subject.casino else example.record.actions,
        expected=example.expected,
        got=example.got,
        events=tuple(str(event) for event in subject.events if event.clause in fault.clauses[:1]),
        switches=(str(example.reading),) if example.reading and len(readings) == 1 else (),
        record=_record(example),
        times=fault.times,
        stderr=example.stderr,
        line=example.line,
    )


def _message(example: Mismatch) -> str:
    subject = example.subject
    if subject.casino:
        return f"The casino is {'not scored' if example.kind == 'error' else 'paid wrongly'}."
    what = f"'{subject.action}'" if subject.action else "the set-up"
    after = "here" if example.line else f"after {what}" if subject.action else "at the start"
    why, said = subject.refusal and subject.refusal.message, shown(example.got.get("refused"))
    return {
        "view": f"The table is wrong {after}.",
        "legal": f"The choices are wrong {after}.",
        "refused": f"The program refuses {what}, which is legal: {said}.",
        "accepted": f"The program accepts {what}, but {why}.",
        "changed": f"The program refuses {what}, as it should, but that changes its game.",
        "form": f"{joined(map(repr, example.expected))} has the right items, but not "
        + ("once each." if "legal" in example.expected else "in the protocol's order."),
    }.get(example.kind, f"The reply to {what} is not one that the protocol has.")


def _difference(example: Mismatch) -> str:
    """Tell the first thing that differs: a choice, or a field, or one seat's part of it."""
    path, ours = next(iter(example.expected.items()))
    theirs = example.got[path]
    if path == "legal" and isinstance(theirs, list):
        missing = [f"'{choice}' is missing" for choice in ours if choice not in theirs]
        return [*missing, *(f"{shown(c)} is not legal" for c in theirs if c not in ours)][0]
    by_seat = isinstance(ours, list) and path.rpartition(".")[2] not in {"winners", "bills"}
    if by_seat and isinstance(theirs, list) and len(ours) == len(theirs) and ours != theirs:
        seat = next(seat for seat, value in enumerate(ours) if value != theirs[seat])
        path, ours, theirs = f"{path}[{seat}]", ours[seat], theirs[seat]
    return f"{path} is {json.dumps(theirs)}, and should be {json.dumps(ours)}"


def _record(example: Mismatch) -> Record | None:
    """Return a record that ``dicespec replay`` accepts, with the right answer in ``[expect]``."""
    record = _from_a_position(example) if example.since else example.record
    if not (record and record.game and example.expected):
        return None
    try:
        record, last = legal_until_last(record), exchanges_of(record)[-1]
    except InputError:  # A casino may have more than any table could hold.
        return None
    if last.refusal and example.subject.casino:
        return None
    if last.refusal:
        return evolve(record, expect={"refused": last.refusal.clause})
    assert last.after
    reply, derived = reply_at(last.after), kit_for(last.after.setup).protocol.derived
    fields = {"won"} if example.subject.casino else example.fields
    names = {n for field in fields for n in derived.get(field, field.split(".")[:1])}
    table = {**reply["view"], "legal": reply["legal"]}.items()
    return evolve(record, expect={n: "none" if v is None else v for n, v in table if n in names})


def _from_a_position(example: Mismatch) -> Record | None:
    """Write down the end of a game, if the rules allow its table and it still ends the same."""
    steps = example.since
    turns = [at for at, step in enumerate(steps) if step.before.expects == "roll"]
    # In a log, any of the steps may be the one that went wrong.
    for at in [0] if example.line else reversed(turns):
        with suppress(InputError, RuleViolation):
            record = Record.of(steps[at].before, (step.action for step in steps[at:]))
            end = exchanges_of(record)[-1].after
            if end and view(end) == view(steps[-1].after):
                return record
    return None


class Results:
    """The options that a driven check and a log's have in common, and the report so far."""

    def __init__(
        self,
        clauses: Iterable[str],
        known_failures: str | PathLike[str] | None,
        seed: int,
        variants: Iterable[str],
    ) -> None:
        self.rules = rules = house_rules(variants)
        self.wanted = tuple(_selector(name, rules) for name in listed(clauses, "the clauses"))
        self.known = () if known_failures is None else load_known(known_failures, rules)
        self.seed = whole(seed, "the seed", -(2**64), 2**64)
        self.failures, self.checked, self.not_checked = list[Failure](), list[str](), list[str]()

    def wants(self, ids: Collection[str]) -> bool:
        """Whether any of these clauses passes the filter."""
        return not self.wanted or any(covers(name, ids) for name in self.wanted)

    def is_known(self, clause: str) -> bool:
        """Whether a clause is expected to fail."""
        return any(covers(name, [clause]) for name in self.known)

    def add(
        self,
        game: Game,
        failures: Iterable[Failure] = (),
        checked: Iterable[str] = (),
        not_checked: Iterable[str] = (),
    ) -> None:
        """Take in one game. A failure outside the filter is only mentioned."""
        # Trouble that is no rule's fault is the same trouble in the other game.
        seen, notes = [(each.message, each.clauses) for each in self.failures], [*not_checked]
        for each in failures:
            if each.clauses and not self.wants(each.clauses):
                line = f"on line {each.line}, " if each.line else ""
                notes += [
                    f"a failure outside the clause filter, {line}likeliest [{each.clauses[0]}]"
                ]
            elif (each.message, each.clauses) not in seen:
                self.failures.append(evolve(each, known=any(map(self.is_known, each.clauses[:1]))))
        self.checked += (f"{game.NAME}: {line}" for line in checked)
        self.not_checked += (f"{game.NAME}: {line}" for line in notes)

    def report(self, unreached: Iterable[str]) -> Report:
        """Sum up, given the names in the filter that could not be checked."""
        found = sorted(self.failures, key=lambda each: each.line or 0)
        likeliest = [clause for each in found for clause in each.clauses[:1]]
        return Report(
            seed=self.seed,
            checked=tuple(self.checked),
            failures=tuple(each for each in found if not each.known),
            known=tuple(each for each in found if each.known),
            stale=tuple(name for name in self.known if not covers(name, likeliest)),
            not_checked=tuple(self.not_checked),
            unreached=tuple(unreached),
        )


def covers(name: str, ids: Iterable[str]) -> bool:
    """Whether a clause, section or book takes in one of these clauses."""
    return any(f"{clause}.".startswith(f"{name}.") for clause in ids)


def _selector(name: str, rules: Rules) -> str:
    """Accept the id of a clause, or of its section or book."""
    known = (".".join(c.split(".")[:parts]) for c in clauses(rules) for parts in (3, 2, 1))
    return one_of(name, dict.fromkeys(known), "clause")


def governing(game: Game, variants: Iterable[str] | None) -> list[str]:
    """List the clauses of a game with these variants, or with any."""
    absent = set() if variants is None else set(game.VARIANTS) - set(variants)
    own = (each.id for each in clauses().values() if each.book in game.BOOKS)
    rules = house_rules(variants or ())
    ids = [clause for clause in own if clause.split(".")[1] not in absent]
    return spoken_for([*ids, *(rule.clause for rule in rules)], rules)


def briefly(ids: set[str]) -> str:
    """List clauses, with a section in place of its own if they are all there."""
    names: list[str] = []
    for section, members in groupby(clauses().values(), lambda clause: clause.section):
        every = [clause.id for clause in members]
        names += [section] if ids.issuperset(every) else (each for each in every if each in ids)
    return joined([*names, *sorted(ids - clauses().keys())])


def load_known(path: str | PathLike[str], rules: Rules = ()) -> tuple[str, ...]:
    """Read one clause, section or book a line, with ``#`` for comments."""
    lines = decoded(read_bytes(path), str(path)).split("\n")
    known = []
    for number, line in enumerate(lines, 1):
        try:
            if entry := folded(line.partition("#")[0], "the line").strip("[] "):
                known.append(_selector(entry, rules))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error} (a comment starts with #)") from None
    return tuple(known)
