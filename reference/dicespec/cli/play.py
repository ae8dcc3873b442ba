"""``dicespec play``."""

import io
import secrets
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from dicespec.cli import Rulings, Variants, opening, so_far
from dicespec.cli.output import UNUSABLE, console, print_error
from dicespec.core.errors import InputError
from dicespec.core.game import Action
from dicespec.engine.text import printable
from dicespec.games import game_at
from dicespec.play.bots import importing_from_here
from dicespec.play.simulation import MAX_TURNS
from dicespec.play.table.dialogue import Dialogue
from dicespec.play.table.saving import SaveFile, choose_file
from dicespec.play.table.seats import seating
from dicespec.play.table.session import Session

_STOPS = [stop for stop in signal.Signals if stop.name in {"SIGINT", "SIGTERM", "SIGHUP"}]


def command(
    game: Annotated[str | None, Argument(metavar="GAME", help="las-vegas or ricochet.")] = None,
    players: Annotated[
        int | None, Option(help="How many seats. The default is 3, or one for each --seat.")
    ] = None,
    seats: Annotated[
        list[str] | None,
        Option(
            "--seat",
            metavar="[NAME=]PLAYER",
            help="The next seat: human, greedy, expert, random or module:function. Repeatable.",
        ),
    ] = None,
    variants: Variants = None,
    rulings: Rulings = None,
    seed: Annotated[int | None, Option(help="Repeat the same dice and bots' choices.")] = None,
    save: Annotated[
        Path | None, Option(metavar="FILE", help="Save in this new file, not in GAME.toml.")
    ] = None,
    resume: Annotated[Path | None, Option(metavar="FILE", help="Play on from a record.")] = None,
    max_turns: Annotated[
        int, Option(min=1, max=50_000, help="Stop when bots have made so many choices in a row.")
    ] = MAX_TURNS,
) -> None:
    """Play a game, by default one person against greedy bots.

    The game is saved as a record as it goes. Stop with quit, Ctrl-C or the end of input.
    """
    seed = secrets.randbelow(10**6) if seed is None else seed
    seats = seats or []
    if resume is None:
        start = opening(
            game, players, variants, rulings, seated=len(seats), record_option="--resume"
        )
        seated, played = seating(start.setup.players, seats), list[Action]()
    elif players is not None or variants or rulings:
        raise InputError("a resumed record sets its own --players, --variant and --ruling")
    else:
        record, played, _ = so_far(resume, game)
        start, seated = record.start(), seating(record.players, seats, record.names)
    # Both files are settled before any bot is imported, since that may change the folder.
    name = game_at(start).NAME
    file, spare = choose_file(name, save, resume), choose_file(name, None, None)
    with importing_from_here():
        _play(Session(start, seated, seed, played), file, spare, max_turns)


def _play(session: Session, file: SaveFile, spare: SaveFile, max_turns: int) -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    save = partial(_save, session, file, spare)
    dialogue = Dialogue(session, console(), file, save)
    with _on_stop(signal.SIG_IGN):  # Nothing may interrupt the last save.
        try:
            with suppress(KeyboardInterrupt), _on_stop(signal.default_int_handler):
                print(f"Playing {session.game.NAME} with seed {session.seed}. Type help for help.")
                dialogue.run(max_turns)
        finally:
            saved = save()
    if not saved:
        raise typer.Exit(UNUSABLE)


@contextmanager
def _on_stop(handler: Callable[[int, Any], object] | signal.Handlers) -> Iterator[None]:
    """Treat a kill and a closed terminal as Ctrl-C is treated."""
    before = {stop: signal.signal(stop, handler) for stop in _STOPS}
    try:
        yield
    finally:
        for stop, old in before.items():
            signal.signal(stop, old)


def _save(session: Session, file: SaveFile, spare: SaveFile) -> bool:
    """Save the game, or else put it somewhere else, or else print it. Return if all went well."""
    record, failures = session.record(), []
    for place in (file, spare):
        try:
            place.save(record)
        except OSError as error:
            failures.append(f"could not save {place}: {error.strerror}")
        else:
            over, path = session.state.is_over, printable(str(place))
            advice = (
                "To go over it: dicespec replay" if over else "To play on: dicespec play --resume"
            )
            report = f"Saved. {advice} {path}"
            break
    else:
        report = f"# Keep this record in a file, or the game is lost.\n{record.text()}"
    if failures:
        print_error(failures[0])
    print(f"\n{report}")
    return not failures
