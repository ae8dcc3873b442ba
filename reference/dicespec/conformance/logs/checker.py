"""Check a log against the reference."""

import os
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from pathlib import Path
from random import Random
from typing import IO, Any

from dicespec.conformance.logs.account import Account
from dicespec.conformance.logs.entries import Reader, header
from dicespec.conformance.logs.fairness import Fairness
from dicespec.conformance.logs.lines import messages
from dicespec.conformance.report import Report, Results
from dicespec.core.checks import shown, wrong_type
from dicespec.core.errors import InputError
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
    rng, fairness, reader = Random(seed), Fairness(), Reader()
    if not (isinstance(log, str | os.PathLike) or hasattr(log, "read")):
        raise wrong_type(log, "the log", "a path or an open file")
    with Path(log).open("rb") if isinstance(log, str | os.PathLike) else nullcontext(log) as file:
        accounts = _follow(file, reader, lambda game: Account(game, fairness, rng, results))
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
