"""What all the commands share: help, refusals and the standard streams."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from dicespec import __version__

COMMANDS = "verify clause citations rulebooks payout replay check serve vectors play simulate odds"
RECORD = Path(__file__).parents[1] / "examples/records/ricochet.toml"


def shell(arguments, redirection="", **streams):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", sys.executable, "-m", "dicespec"]
    # Buffered output fails late, and that is how users have it.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    done = subprocess.run(
        [*command, *arguments], stderr=subprocess.PIPE, text=True, env=env, check=False, **streams
    )
    return done.returncode, done.stderr


def test_help_lists_every_command(dicespec):
    result = dicespec()
    assert result.status == 0
    assert all(f"\n  {command} " in result.out for command in COMMANDS.split())
    assert dicespec("--version").out == f"dicespec {__version__}\n"


def test_a_wrong_call_gets_one_line_and_one_json_document(dicespec):
    result = dicespec("clause", "--ful", "--json")
    assert (result.status, result.json["ok"], result.err.count("\n")) == (2, False, 1)
    assert "--full" in result.err


@pytest.mark.parametrize("arguments", [["clause", "--json"], ["replay", RECORD]])
def test_a_reader_that_stops_early_is_not_a_broken_rule(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        assert shell(arguments, stdout=pipe) == (141, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("line", ["--full >/dev/full", "no.such --json >/dev/full", "--json >&-"])
def test_output_that_cannot_be_written_gets_one_line(line):
    status, errors = shell(["clause"], line)
    assert (status, errors.count("\n")) == (2, 1)


def test_closed_input_is_empty_input():
    assert shell(["replay", "-"], "<&-") == (2, "dicespec: the record is empty\n")
