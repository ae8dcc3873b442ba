"""Check a log against the reference."""

import os
from collections.abc import Callable, Iterable
from random import Random
from typing import IO

from dicespec.conformance.logs.account import Account
from dicespec.conformance.logs.reading import Log, Reader, Start, at_line
from dicespec.conformance.report import Report, Results
from dicespec.core.checks import shown
from dicespec.core.game import Game
from dicespec.core.wording import joined
from dicespec.formats.tables import find_game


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
    results = Results(clauses, known_failures, seed)
    only = None if game is None else find_game(game)
    rng, reader = Random(seed), Reader()
    accounts = _follow(log, reader, lambda game: Account(game, rng, results))
    notes, missed = results.not_checked, set(results.wanted)
    if reader.strangers:
        notes.append(f"{joined(map(shown, sorted(reader.strangers)))}: no part of a log or a view")
    if not accounts:
        notes.append("the log holds no game")
    for account in accounts:
        if only in {None, account.game}:
            missed -= account.close()
        else:
            notes.append(f"{account.game.NAME}: another game")
    for name in sorted(missed):
        notes.append(f"{name}: asked for, but not reached, or left in doubt by a fault")
    return results.report(sorted(missed))


def _follow(log: Log, reader: Reader, opened: Callable[[Game], Account]) -> list[Account]:
    accounts: dict[str, Account] = {}
    name = ""
    for item in reader.read(log, lambda: accounts[name].is_over):
        with at_line(item.line):
            if isinstance(item, Start):
                if (name := item.header.game) not in accounts:
                    accounts[name] = opened(find_game(name))
                accounts[name].start(*item)
            else:
                accounts[name].follow(item)
    return [*accounts.values()]
