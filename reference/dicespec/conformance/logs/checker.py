"""Check a log against the reference."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from random import Random
from typing import IO, Any

from dicespec.conformance.logs.account import Account
from dicespec.conformance.logs.entries import Reader, header
from dicespec.conformance.logs.fairness import Fairness
from dicespec.conformance.logs.lines import messages
from dicespec.conformance.report import Failure, Report
from dicespec.conformance.selection import load_known, selector, selects
from dicespec.core.checks import listed, shown, whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.game import Game
from dicespec.core.wording import joined
from dicespec.formats.setups import find_game


def check_log(
    log: str | os.PathLike[str] | IO[str] | IO[bytes],
    *,
    game: str | None = None,
    clauses: Iterable[str] = (),
    seed: int = 0,
    known_failures: str | os.PathLike[str] | None = None,
) -> Report:
    """Judge a log, given as a path or an open file. A broken line raises ``InputError``.

    The keywords are the options of ``dicespec check --log``.
    """
    wanted = tuple(selector(name) for name in listed(clauses, "the clauses"))
    known = load_known(known_failures) if known_failures is not None else ()
    only = None if game is None else find_game(game)
    rng, fairness, reader = Random(whole(seed, "the seed", -(2**64), 2**64)), Fairness(), Reader()
    if not (isinstance(log, str | os.PathLike) or hasattr(log, "read")):
        raise wrong_type(log, "the log", "a path or an open file")
    with Path(log).open("rb") if isinstance(log, str | os.PathLike) else nullcontext(log) as file:
        accounts = _follow(file, reader, lambda game: Account(game, fairness, rng, wanted, known))
    notes = [f"{a.game.NAME}: another game" for a in accounts if only not in {None, a.game}]
    if reader.strangers:
        notes.append(f"{joined(map(shown, sorted(reader.strangers)))}: no part of a log or a view")
    accounts = [account for account in accounts if only in {None, account.game}]
    return _report(accounts, notes, wanted, known, seed)


def _follow(file: IO[Any], reader: Reader, opened: Callable[[Game], Account]) -> list[Account]:
    accounts: dict[str, Account] = {}
    account = setup = None
    for line, message in messages(file):
        try:
            if "game" in message:
                record = header(message)
                if record.game not in accounts:
                    accounts[record.game] = opened(find_game(record.game))
                account = accounts[record.game]
                setup = account.start(line, record)
            if account is None:
                raise InputError("a log begins with a line that has 'game' and 'players'")
            for entry in reader.entries(line, message, account.game, setup):
                account.follow(entry)
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
    return [*accounts.values()]


def _report(
    accounts: list[Account],
    notes: list[str],
    wanted: Sequence[str],
    known: Sequence[str],
    seed: int,
) -> Report:
    found: list[Failure] = []
    checked: list[str] = []
    missed = set(wanted)
    for account in accounts:
        failures = account.findings.failures([*account.coverage.harmless()], set(known))
        found += failures
        lines = account.not_checked(wanted, [c for each in failures for c in each.clauses[:1]])
        notes += (f"{account.game.NAME}: {line}" for line in lines)
        checked += (f"{account.game.NAME}: {line}" for line in account.checked())
        missed -= {name for name in wanted if account.clears(name)}
    likeliest = [clause for failure in found for clause in failure.clauses[:1]]
    missed -= {name for name in wanted for clause in likeliest if selects([name], clause)}
    notes += (
        f"{name}: asked for, but not reached, or left in doubt by a fault"
        for name in sorted(missed)
    )
    outside = [f for f in found if wanted and not any(selects(wanted, c) for c in f.clauses)]
    notes += (
        f"{f.game}: a failure outside the clause filter, on line {f.line}"
        + "".join(f", likeliest [{clause}]" for clause in f.clauses[:1])
        for f in outside
    )
    found = sorted((f for f in found if f not in outside), key=lambda failure: failure.line or 0)
    return Report(
        seed=seed,
        checked=tuple(checked),
        failures=tuple(failure for failure in found if not failure.known),
        known=tuple(failure for failure in found if failure.known),
        stale=tuple(entry for entry in known if not any(selects([entry], c) for c in likeliest)),
        not_checked=tuple(notes or ["the log holds no game"]),
        unreached=tuple(sorted(missed)),
    )
