"""The ``dicespec`` command: it finds the subcommand, and turns every failure into a status."""

# ruff: noqa: PLC0415
import errno
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Annotated

from typer import Exit, Option, Typer, TyperException

from dicespec import InputError, RuleViolation, __version__
from dicespec.cli import UNUSABLE, print_error, print_json

COMMANDS = (
    *("verify", "clause", "citations", "rulebooks", "payout", "replay"),
    *("check", "serve", "vectors", "play", "simulate", "odds"),
)
#: What a shell reports for any program whose reader stops early, as `head` does.
READER_GONE = 141


def _module_with(name: str) -> dict[str, Callable[..., None]]:
    """Load the commands of one module. To load them all would slow the start of each."""
    if name in {"clause", "citations", "rulebooks"}:
        from dicespec.cli.rulebooks import citations, clause, rulebooks

        return {"clause": clause, "citations": citations, "rulebooks": rulebooks}
    if name in {"payout", "replay", "odds"}:
        from dicespec.cli.referee import odds, payout, replay

        return {"payout": payout, "replay": replay, "odds": odds}
    if name in {"play", "simulate"}:
        from dicespec.cli.play import play
        from dicespec.cli.simulate import simulate

        return {"play": play, "simulate": simulate}
    if name in {"check", "serve", "vectors"}:
        from dicespec.cli.check import command, serve, vectors

        return {"check": command, "serve": serve, "vectors": vectors}
    from dicespec.cli import verify

    return {"verify": verify.command}


def _root(version: Annotated[bool, Option("--version", help="Print the version.")] = False) -> None:
    """An executable, verified rulebook for the dice games Las Vegas and Ricochet.

    Exit status: 0 all is well, 1 a rule or property was broken, 2 the input could not be used.
    """
    if version:
        print(f"dicespec {__version__}")
        raise Exit


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    app = Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    settings = {"help_option_names": ["-h", "--help"]}
    app.callback(invoke_without_command="--version" in arguments, context_settings=settings)(_root)
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        app.command(name)(_module_with(name)[name])
    try:
        return app(list(arguments or ["--help"]), "dicespec", standalone_mode=False) or 0
    except TyperException as error:
        said = {"message": error.format_message()}
    except RuleViolation as error:
        said = {"message": str(error), "clause": error.clause}
    except InputError as error:
        said = {"message": str(error)}
    except OSError as error:
        sys.stdout.flush()  # If the output itself is what failed, `main` says so.
        cause = error.strerror or str(error)
        said = {"message": f"{error.filename}: {cause}" if error.filename else cause}
    if "--json" in takewhile(lambda argument: argument != "--", arguments):
        print_json({"ok": False, "error": said})
        sys.stdout.flush()
    print_error(said["message"])
    return UNUSABLE


def main() -> None:
    """Run ``dicespec`` as a program, whatever the state of its standard streams."""
    gc.set_threshold(100_000)  # Tables are many small objects with no cycles to search for.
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
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Or Python would try again on its way out.
        status = READER_GONE if isinstance(cause, BrokenPipeError) else UNUSABLE
        if status == UNUSABLE:
            with suppress(OSError):
                print_error(f"cannot write to standard output: {cause.strerror}")
    sys.exit(status)
