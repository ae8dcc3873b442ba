"""The result of a check, as data and as plain text."""

import json
from collections.abc import Iterable, Iterator
from os import PathLike
from textwrap import fill, indent

from attrs import asdict, evolve, frozen

from dicespec.core.catalogue import clauses
from dicespec.core.checks import listed, one_of, whole
from dicespec.core.errors import InputError
from dicespec.core.wording import counted, joined
from dicespec.engine.protocol import Message
from dicespec.engine.text import decoded, folded, printable
from dicespec.formats import Record
from dicespec.formats.records import read_bytes

_WIDTH = 100
#: A game's own fields of a ``start`` request are too long to print, and the actions tell them.
_SET_UP = ("op", "game", "players", "variants", "rulings", "first", "position")
_STDERR_LINES = 12
_GLUE = "\N{NO-BREAK SPACE}"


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
        head = f"{'KNOWN' if self.known else 'FAIL'} {self.game} {title}"
        rows = (_row(label, text) for label, text in self._rows() if text)
        errors = [printable(line) for line in self.stderr.splitlines()[-_STDERR_LINES:]]
        tail = ["  The end of its standard error:", indent("\n".join(errors), "    ")]
        return "\n".join([head, *rows, *(tail if errors else ())])

    def _rows(self) -> Iterator[tuple[str, str]]:
        yield "Line", str(self.line or "")
        yield "What", self.message
        request = dict(self.request)
        if request["op"] == "start":
            request = {k: v for k, v in request.items() if k in _SET_UP and v not in ([], {})}
        yield "Request", json.dumps(request)
        yield "Actions", ", ".join(action.replace(" ", _GLUE) for action in self.actions)
        if self.kind not in {"crash", "hang", "noise", "flood"}:
            yield "Expected", _fields(self.expected)
            yield "Got", _fields(self.got)
            yield "The rules", " ".join(self.events[-8:])
        if self.clauses:
            clause = clauses()[self.clauses[0]]
            yield "Clause", f"{clause.title} ({clause.basis}). {' '.join(clause.text.split())}"
            yield "Or else", " ".join(f"[{other}]" for other in self.clauses[1:])
        if self.switches:
            yield "Switch", f"The switch {' or '.join(self.switches)} would explain this."
        yield "Seen", counted(self.times, "time") * (self.times > 1)


def _fields(fields: Message) -> str:
    return "; ".join(f"{name} = {json.dumps(v, ensure_ascii=False)}" for name, v in fields.items())


def _row(label: str, text: str) -> str:
    return _wrapped(text, f"  {label + ':':<11}")


def _wrapped(text: str, lead: str) -> str:
    return fill(
        printable(text),
        _WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
    ).replace(_GLUE, " ")


@frozen(kw_only=True)
class Report:
    """What a check found. ``str(report)`` tells it in full.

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
        for name in ("failures", "known"):
            document[name] = [
                asdict(each, recurse=False) | {"record": each.record and each.record.text()}
                for each in getattr(self, name)
            ]
        return document

    def __str__(self) -> str:
        lists = {
            "Checked": self.checked,
            "Not checked": self.not_checked,
            "Listed as known, but not seen": self.stale,
        }
        blocks = [str(failure) for failure in (*self.known, *self.failures)]
        for title, items in lists.items():
            if items:
                blocks.append("\n".join([f"{title}:", *(_wrapped(item, "  - ") for item in items)]))
        return "\n\n".join([*blocks, self._verdict()])

    def _verdict(self) -> str:
        if self.failures:
            return f"Failed: {counted(len(self.failures), 'fault')} (seed {self.seed})."
        if not self.checked:
            return "Not a pass: nothing was checked."
        if self.unreached:
            return f"Not a pass: {joined(self.unreached)} could not be checked."
        apart = [counted(len(self.known), "known failure")] * bool(self.known)
        apart += ["what was not checked"] * bool(self.not_checked)
        return f"Passed{', apart from ' + joined(apart) if apart else ''} (seed {self.seed})."


def selects(names: Iterable[str], clause: str) -> bool:
    """Whether one of these clauses, sections or books takes in the clause."""
    return any(f"{clause}.".startswith(f"{name}.") for name in names)


def covers(name: str, ids: Iterable[str]) -> bool:
    """Whether a clause, section or book takes in one of these clauses."""
    return any(selects([name], clause) for clause in ids)


def selector(name: str) -> str:
    """Accept the id of a clause, or of its section or book."""
    known = {
        ".".join(clause.split(".")[:parts]): None for clause in clauses() for parts in (3, 2, 1)
    }
    return one_of(name, known, "clause")


def load_known(path: str | PathLike[str]) -> tuple[str, ...]:
    """Read one clause, section or book a line, with ``#`` for comments."""
    lines = decoded(read_bytes(path), str(path)).split("\n")
    known = []
    for number, line in enumerate(lines, 1):
        try:
            if entry := folded(line.partition("#")[0], "the line").strip("[] "):
                known.append(selector(entry))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error} (a comment starts with #)") from None
    return tuple(known)


class Results:
    """The options that a driven check and a log's have in common, and the report so far."""

    def __init__(
        self, clauses: Iterable[str], known_failures: str | PathLike[str] | None, seed: int
    ) -> None:
        self.wanted = tuple(map(selector, listed(clauses, "the clauses")))
        self.known = () if known_failures is None else load_known(known_failures)
        self.seed = whole(seed, "the seed", -(2**64), 2**64)
        self.failures: list[Failure] = []
        self.checked: list[str] = []
        self.not_checked: list[str] = []

    def add(
        self,
        game: str,
        failures: Iterable[Failure] = (),
        checked: Iterable[str] = (),
        not_checked: Iterable[str] = (),
    ) -> None:
        """Take in one game. A failure outside the filter is only mentioned."""
        # Trouble that is no rule's fault is the same trouble in the other game.
        seen, notes = [(each.message, each.clauses) for each in self.failures], [*not_checked]
        for failure in failures:
            ids = failure.clauses
            if ids and self.wanted and not any(selects(self.wanted, each) for each in ids):
                line = f"on line {failure.line}, " if failure.line else ""
                notes.append(f"a failure outside the clause filter, {line}likeliest [{ids[0]}]")
            elif (failure.message, ids) not in seen:
                known = any(selects(self.known, each) for each in ids[:1])
                self.failures.append(evolve(failure, known=known))
        self.checked += (f"{game}: {line}" for line in checked)
        self.not_checked += (f"{game}: {line}" for line in notes)

    def report(self, unreached: Iterable[str]) -> Report:
        """Sum up, given the names in the filter that could not be checked."""
        found = sorted(self.failures, key=lambda failure: failure.line or 0)
        likeliest = [clause for failure in found for clause in failure.clauses[:1]]
        return Report(
            seed=self.seed,
            checked=tuple(self.checked),
            failures=tuple(failure for failure in found if not failure.known),
            known=tuple(failure for failure in found if failure.known),
            stale=tuple(name for name in self.known if not covers(name, likeliest)),
            not_checked=tuple(self.not_checked),
            unreached=tuple(unreached),
        )
