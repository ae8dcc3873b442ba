"""The implementation under test: a child process, or a function in this one."""

import os
import selectors
import shlex
import signal
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from subprocess import PIPE, Popen, TimeoutExpired
from typing import Any, Literal

from dicespec.conformance.server import LONGEST_LINE, Responder, decode, encode
from dicespec.core.checks import listed, shown, wrong_type
from dicespec.core.errors import InputError
from dicespec.engine.protocol import Message
from dicespec.sampling.workers import exit_on_sigterm

_STDERR_KEPT = 2_000
_REPLY_FIELDS = {"view", "legal", "refuses", "won", "refused", "unsupported", "error"}

Implementation = str | Sequence[str | os.PathLike[str]] | Responder
Trouble = Literal["crash", "hang", "noise", "flood"]
#: After these there is no use in starting the program again.
FATAL = ("hang", "noise", "flood")


class Breakdown(Exception):
    """The program gave no usable reply. It has been stopped; the next request starts it again."""

    def __init__(self, kind: Trouble, message: str, stderr: str = "") -> None:
        super().__init__(message)
        self.kind, self.message, self.stderr = kind, message, stderr


@contextmanager
def running(implementation: Implementation, timeout: float) -> Iterator[Responder]:
    """Give a function that returns a reply or raises ``Breakdown``, and leave nothing running."""
    if isinstance(timeout, bool) or not (isinstance(timeout, int | float) and timeout > 0):
        raise wrong_type(timeout, "the timeout", "more than 0 seconds")
    if callable(implementation):
        yield partial(_call, implementation)
        return
    if os.name != "posix":
        raise InputError("checking a command needs Linux or macOS; on Windows, use WSL")
    try:
        words = shlex.split(implementation) if isinstance(implementation, str) else implementation
        arguments = [os.fspath(word) for word in listed(words, "the command")]
    except (TypeError, ValueError) as error:
        raise InputError(f"cannot read the command: {error}") from None
    if not arguments:
        raise InputError("name the program to check, as in: dicespec check -- node game.js")
    with exit_on_sigterm(), closing(_Command(arguments, timeout)) as command:
        yield command.ask


def _call(function: Responder, request: Message) -> Message:
    """Pass the messages through JSON, as a pipe would. An exception is a crash."""
    try:
        return decode(encode(function(decode(encode(request)))))
    except Exception as error:
        trace = traceback.format_exc()[-_STDERR_KEPT:]
        raise Breakdown("crash", f"The program raised {type(error).__name__}.", trace) from None


class _Command:
    """A command line, started in a process group of its own whenever a request finds it stopped."""

    def __init__(self, arguments: Sequence[str], timeout: float) -> None:
        self._arguments, self._timeout = arguments, timeout
        self._child: Any = None

    def ask(self, request: Message) -> Message:
        """Send one line, and wait for exactly one in return."""
        if not self._child:
            self._start()
        try:
            self._exchange(encode(request))
            return _one_reply(self._output)
        except Breakdown as breakdown:
            self.close()
            breakdown.stderr = self._errors.decode(errors="replace")
            raise

    def _start(self) -> None:
        try:
            self._child = Popen(
                self._arguments, 0, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
            )
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(f"cannot run {shlex.quote(self._arguments[0])}: {cause}") from None
        os.set_blocking(self._child.stdin.fileno(), False)
        self._errors, self._pipes = b"", selectors.DefaultSelector()
        self._pipes.register(self._child.stdout, selectors.EVENT_READ)
        self._pipes.register(self._child.stderr, selectors.EVENT_READ)

    def _exchange(self, unsent: bytes) -> None:
        self._output, deadline = b"", time.monotonic() + self._timeout
        while True:
            try:
                unsent = unsent[self._child.stdin.write(unsent) or 0 :]
            except BrokenPipeError:  # What it wrote before it stopped reading says more.
                unsent = b""
            heard = self._listen(0.01 if unsent else 0.1)
            if len(self._output) > LONGEST_LINE:
                raise Breakdown("flood", "The program wrote over a megabyte for one reply.")
            if b"\n" in self._output and not unsent:
                return
            # A process that the program started may hold its output open after it has gone.
            gone = not heard and self._child.poll() is not None
            if gone or self._child.stdout not in self._pipes.get_map():
                raise Breakdown("crash", f"The program {self._fate()} without replying.")
            if time.monotonic() > deadline:
                raise Breakdown("hang", self._silence(unread=bool(unsent)))

    def _listen(self, patience: float) -> bool:
        ready = self._pipes.select(patience)
        for pipe, _ in ready:
            if not (data := os.read(pipe.fd, LONGEST_LINE)):
                self._pipes.unregister(pipe.fd)
            elif pipe.fileobj is self._child.stdout:
                self._output += data
            else:
                self._errors = (self._errors + data)[-_STDERR_KEPT:]
        return bool(ready)

    def _fate(self) -> str:
        try:
            status = self._child.wait(1)
        except TimeoutExpired:
            return "closed its standard output"
        return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"

    def _silence(self, *, unread: bool) -> str:
        if unread:
            hint = "It is not reading its standard input."
        elif self._output:
            hint = f"It wrote {_quoted(self._output)}, with no newline."
        else:
            hint = "Does it read line by line, and flush its output after each reply?"
        return f"The program timed out: no reply came within {self._timeout:g} s. {hint}"

    def close(self) -> None:
        """End the program's input and give it a moment to leave; then kill its process group."""
        if not self._child:
            return
        with self._child, self._pipes:
            try:
                self._child.stdin.close()
                with suppress(TimeoutExpired):
                    self._child.wait(0.5)
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._child.pid, signal.SIGKILL)
            self._listen(0)
        self._child = None


def _one_reply(output: bytes) -> Message:
    line, _, surplus = output.partition(b"\n")
    reply = _read_reply(line)
    if not surplus:
        return reply
    # Part of a line may be all that has come so far, and is noise only if it looks like it.
    if not surplus.startswith(b"{"):
        _read_reply(surplus.partition(b"\n")[0])
    raise Breakdown("flood", "The program wrote more than one reply to a request.")


def _read_reply(line: bytes) -> Message:
    fault = "not a JSON object on one line"
    with suppress(InputError):
        if not (reply := decode(line)) or reply.keys() & _REPLY_FIELDS:
            return reply
        fault = "none of the protocol's replies"
    hint = "Anything else belongs on standard error."
    raise Breakdown("noise", f"The program wrote {_quoted(line)}, which is {fault}. {hint}")


def _quoted(output: bytes) -> str:
    return shown(output[:200].decode(errors="replace"))
