"""The ``dicespec`` command. Each subcommand is a function in a module here."""

import errno
import io
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Annotated

import typer

from dicespec import InputError, RuleViolation, __version__
from dicespec.cli.output import READER_GONE, UNUSABLE, print_error, print_json

COMMANDS = (
    *("verify", "clause", "citations", "rulebooks", "payout", "replay"),
    *("check", "serve", "vectors", "play", "simulate", "odds"),
)


def _command(name: str) -> Callable[..., None]:
    """Load one command. To load them all would double the time that each takes to start."""
    # ruff: noqa: PLC0415
    match name:
        case "clause" | "citations" | "rulebooks":
            from dicespec.cli.rulebooks import citations, clause, rulebooks

            return clause if name == "clause" else citations if name == "citations" else rulebooks
        case "check" | "serve" | "vectors":
            from dicespec.cli.check import command, serve, vectors

            return command if name == "check" else serve if name == "serve" else vectors
        case "payout" | "replay":
            from dicespec.cli import payout, replay

            return payout.command if name == "payout" else replay.command
        case "play" | "simulate" | "odds":
            from dicespec.cli import odds, play, simulate

            return (
                play.command
                if name == "play"
                else odds.command
                if name == "odds"
                else simulate.command
            )
    from dicespec.cli import verify

    return verify.command


def _version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"dicespec {__version__}")
        raise typer.Exit


def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """An executable, verified rulebook for the dice games Las Vegas and Ricochet.

    Exit status: 0 all is well, 1 a rule or property was broken, 2 the input could not be used.
    """


def _app(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        app.command(name)(_command(name))
    return app


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        status = _app(arguments)(list(arguments or ["--help"]), "dicespec", standalone_mode=False)
    except typer.TyperException as error:
        return _refuse(arguments, error.format_message())
    except RuleViolation as error:
        return _refuse(arguments, str(error), clause=error.clause)
    except InputError as error:
        return _refuse(arguments, str(error))
    except OSError as error:
        sys.stdout.flush()  # If the output itself is what failed, `main` says so.
        cause = error.strerror or str(error)
        return _refuse(arguments, f"{error.filename}: {cause}" if error.filename else cause)
    return status or 0


def _refuse(arguments: Sequence[str], message: str, **details: str) -> int:
    own = arguments[: arguments.index("--")] if "--" in arguments else arguments
    if "--json" in own:
        print_json({"ok": False, "error": {"message": message, **details}})
        sys.stdout.flush()
    print_error(message)
    return UNUSABLE


def main() -> None:
    """Run ``dicespec`` as a program, whatever the state of its standard streams."""
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    sys.stderr = sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name that the terminal cannot show is no reason to crash.
            stream.reconfigure(errors="backslashreplace")
    try:
        if not sys.stdout:
            raise OSError(errno.EBADF, "it is closed")
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except (OSError, SystemExit) as error:
        # Typer and Rich answer a broken pipe by exiting with 1, which would mean a broken rule.
        cause = error.__context__ if isinstance(error, SystemExit) else error
        if not isinstance(cause, OSError):
            raise
        status = _output_lost(cause)
    sys.exit(status)


def _output_lost(error: OSError) -> int:
    # Python would otherwise try again on its way out, and complain.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    if isinstance(error, BrokenPipeError):
        return READER_GONE
    with suppress(OSError):
        print_error(f"cannot write to standard output: {error.strerror}")
    return UNUSABLE
