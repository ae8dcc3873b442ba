"""The ``dicespec`` command: it finds the subcommand, and turns every failure into a status."""

import gc
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from io import TextIOWrapper
from itertools import takewhile
from pathlib import Path
from typing import Annotated

from typer import Exit, Option, Typer, TyperException

from dicespec import InputError, RuleViolation, __version__
from dicespec.cli import UNUSABLE, print_error, print_json, prints_aside
from dicespec.cli.rulebooks import citations, clause, rulebooks

#: What a shell reports for any program whose reader stops early, as `head` does.
READER_GONE = 141
_Commands = dict[str, Callable[..., None]]


def _commands(wanted: str) -> _Commands:
    """Return the commands by name. Those about the rulebooks start without loading the games."""
    books: _Commands = {"clause": clause, "citations": citations, "rulebooks": rulebooks}
    if wanted in books:
        return books
    from dicespec.cli import advice, check, play, referee, simulate, verify  # noqa: PLC0415

    return {
        "verify": verify.command,
        **books,
        "payout": referee.payout,
        "replay": referee.replay,
        "check": check.command,
        "serve": check.serve,
        "vectors": check.vectors,
        "play": play.play,
        "simulate": simulate.simulate,
        "odds": advice.odds,
        "review": advice.review,
    }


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
    for name, command in _commands(arguments[0] if arguments else "").items():
        app.command(name)(command)
    as_json = "--json" in takewhile(lambda argument: argument != "--", arguments)
    try:
        with prints_aside() if as_json else nullcontext():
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
    if as_json:
        print_json({"ok": False, "error": said})
        sys.stdout.flush()
    print_error(said["message"])
    return UNUSABLE


def main() -> None:
    """Run ``dicespec`` as a program, whatever the state of its standard streams."""
    gc.set_threshold(100_000)  # Tables are many small objects with no cycles to search for.
    nowhere = Path(os.devnull).open("r+", errors="replace")  # noqa: SIM115 (never closed)
    sys.stdin, sys.stderr = sys.stdin or nowhere, sys.stderr or nowhere
    if not sys.stdout:
        print_error("cannot write to standard output: it is closed")
        sys.exit(UNUSABLE)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack a name's letters.
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except (OSError, SystemExit) as error:
        # Typer and Rich answer a broken pipe by exiting with 1, which would mean a broken rule.
        cause = error.__context__ if isinstance(error, SystemExit) else error
        if not isinstance(cause, OSError):
            raise
        os.dup2(nowhere.fileno(), sys.stdout.fileno())  # Or Python would try again as it ends.
        status = READER_GONE if isinstance(cause, BrokenPipeError) else UNUSABLE
        if status == UNUSABLE:
            with suppress(OSError):
                print_error(f"cannot write to standard output: {cause.strerror}")
    finally:
        sys.stdout = sys.stderr  # A bot's exit handler may yet print.
    sys.exit(status)
