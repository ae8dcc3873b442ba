import json
from typing import NamedTuple

import pytest

from dicespec.cli.app import run


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def refusal(self):
        """The one short line with which the command refused its input."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1)
        assert len(self.err) < 400
        return self.err


@pytest.fixture
def dicespec(capsys, monkeypatch):
    """Run a command line in this process."""
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    return call
