"""The implementation under test: a child process, or a function in this one."""

import os
import selectors
import shlex
import signal
import subprocess
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import Literal

from dicespec.conformance.messages import LONGEST_LINE, Responder, decode, encode
from dicespec.core.checks import listed, shown, wrong_type
from dicespec.core.errors import InputError
from dicespec.engine.protocol import Message

STDERR_KEPT = 2_000
_CHUNK = 1 << 16
_GLANCE = 0.2
_MARK = "DICESPEC_CHECK"
_REPLY_FIELDS = {"view", "legal", "refuses", "won", "refused", "unsupported", "error"}

Implementation = str | Sequence[str | os.PathLike[str]] | Responder
Trouble = Literal["crash", "hang", "noise", "flood"]
#: After these there is no use in starting the program again.
FATAL = ("hang", "noise", "flood")


class Breakdown(Exception):
    """The program gave no usable reply. It has been stopped; the next request starts it again."""

    def __init__(self, kind: Trouble, message: str, stderr: str = "") -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.stderr = stderr


@contextmanager
def running(implementation: Implementation, timeout: float) -> Iterator[Responder]:
    """Give a function that returns a reply or raises ``Breakdown``, and leave nothing running."""
    if isinstance(timeout, bool) or not isinstance(timeout, int | float):
        raise wrong_type(timeout, "the timeout", "a number of seconds")
    if not timeout > 0:
        raise InputError(f"the timeout must be more than 0 seconds, not {timeout}")
    if callable(implementation):
        yield partial(_call, implementation)
        return
    try:
        words = shlex.split(implementation) if isinstance(implementation, str) else implementation
        arguments = [os.fspath(word) for word in listed(words, "the command")]
    except (TypeError, ValueError) as error:
        raise InputError(f"cannot read the command: {error}") from None
    if not arguments:
        raise InputError("name the program to check, as in: dicespec check -- node game.js")
    with _unwinding_on_signals(), closing(Command(arguments, timeout)) as command:
        yield command.ask


def _call(function: Responder, request: Message) -> Message:
    """Pass the messages through JSON, as a pipe would. An exception is a crash."""
    try:
        return decode(encode(function(decode(encode(request)))))
    except Exception as error:
        trace = traceback.format_exc()[-STDERR_KEPT:]
        raise Breakdown("crash", f"The program raised {type(error).__name__}.", trace) from None


class Command:
    """A command line, started whenever a request finds it not running."""

    def __init__(self, arguments: Sequence[str], timeout: float) -> None:
        if os.name != "posix":
            raise InputError("checking a command needs Linux or macOS; on Windows, use WSL")
        self._arguments = arguments
        self._timeout = timeout
        self._child: _Child | None = None

    def ask(self, request: Message) -> Message:
        """Send one line, and wait for exactly one in return."""
        child = self._child = self._child or _Child(self._arguments)
        try:
            return child.exchange(encode(request), self._timeout)
        except Breakdown as breakdown:
            self.close()
            breakdown.stderr = child.errors.decode(errors="replace")
            raise

    def close(self) -> None:
        """Stop the program and all that it started."""
        if self._child:
            self._child.stop()
            self._child = None


class _Child:
    """One run of a command. No call here waits on it for longer than it is told to."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self._token = token_hex(8)
        self._output = b""
        self.errors = b""
        self._process = process = _spawn(arguments, {**os.environ, _MARK: self._token})
        self._pipes = [pipe for pipe in (process.stdin, process.stdout, process.stderr) if pipe]
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in self._pipes)
        os.set_blocking(self._stdin, False)
        self._open = selectors.DefaultSelector()
        for stream in (self._stdout, self._stderr):
            self._open.register(stream, selectors.EVENT_READ)

    def exchange(self, unsent: bytes, timeout: float) -> Message:
        deadline = time.monotonic() + timeout
        while unsent or b"\n" not in self._output:
            unsent = self._write(unsent)
            heard = self._read(min(timeout, _GLANCE / 20 if unsent else _GLANCE))
            if len(self._output) > LONGEST_LINE:
                raise Breakdown("flood", "The program wrote over a megabyte for one reply.")
            if b"\n" in self._output and not unsent:
                break
            # A process that the program started may hold its output open after it has gone.
            if self._stdout not in self._open.get_map() or (not heard and self._has_exited()):
                raise Breakdown("crash", f"The program {self._fate()} without replying.")
            if time.monotonic() > deadline:
                raise Breakdown("hang", self._silence(timeout, unread=bool(unsent)))
        return self._reply()

    def _write(self, unsent: bytes) -> bytes:
        try:
            return unsent[os.write(self._stdin, unsent) :] if unsent else unsent
        except BlockingIOError:
            return unsent
        except BrokenPipeError:  # What it wrote before it stopped reading says more.
            return b""

    def _read(self, patience: float) -> bool:
        ready = self._open.select(patience)
        for stream, _ in ready:
            data = os.read(stream.fd, _CHUNK)
            if not data:
                self._open.unregister(stream.fd)
            elif stream.fd == self._stdout:
                self._output += data
            else:
                self.errors = (self.errors + data)[-STDERR_KEPT:]
        return bool(ready)

    def _reply(self) -> Message:
        line, _, surplus = self._output.partition(b"\n")
        self._output = b""
        reply = _read_reply(line)
        if surplus:
            # Part of a line may be all that has come so far, and is noise only if it looks like it.
            if not surplus.startswith(b"{"):
                _read_reply(surplus.partition(b"\n")[0])
            raise Breakdown("flood", "The program wrote more than one reply to a request.")
        return reply

    def _has_exited(self) -> bool:
        return self._process.poll() is not None

    def _fate(self) -> str:
        try:
            status = self._process.wait(1)
        except subprocess.TimeoutExpired:
            return "closed its standard output"
        return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"

    def _silence(self, timeout: float, *, unread: bool) -> str:
        if unread:
            hint = "It is not reading its standard input."
        elif self._output:
            hint = f"It wrote {_quoted(self._output)}, with no newline."
        else:
            hint = "Does it read line by line, and flush its output after each reply?"
        return f"The program timed out: no reply came within {timeout:g} s. {hint}"

    def stop(self) -> None:
        """End its input and give it a moment to leave; then kill whatever is left."""
        try:
            self._pipes[0].close()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(0.5)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            self._process.wait()
            _kill_marked(f"{_MARK}={self._token}".encode())
        for _ in range(20):  # A pipe holds no more than this.
            self._read(0)
        self._open.close()
        for pipe in self._pipes:
            pipe.close()


def _read_reply(line: bytes) -> Message:
    try:
        reply = decode(line)
    except InputError:
        fault = "not a JSON object on one line"
    else:
        if not reply or reply.keys() & _REPLY_FIELDS:
            return reply
        fault = "none of the protocol's replies"
    hint = "Anything else belongs on standard error."
    raise Breakdown("noise", f"The program wrote {_quoted(line)}, which is {fault}. {hint}")


def _spawn(arguments: Sequence[str], environment: dict[str, str]) -> "subprocess.Popen[bytes]":
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            arguments, 0, None, pipe, pipe, pipe, env=environment, start_new_session=True
        )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot run {shlex.join(arguments[:1])}: {cause}") from None


def _kill_marked(mark: bytes) -> None:
    """Find descendants that left the process group by the mark that they inherited (Linux)."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if mark in (process / "environ").read_bytes():
                os.kill(int(process.name), signal.SIGKILL)


def _quoted(output: bytes) -> str:
    return shown(output[:200].decode(errors="replace"))


class _Signalled(BaseException):
    """Carries a signal's number out through every ``finally``."""


def _unwind(number: int, _frame: object) -> None:
    raise _Signalled(number)


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Hold back a signal that would end this process, until the program has been stopped."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    in_main = threading.current_thread() is threading.main_thread()
    numbers = [n for n in numbers if in_main and signal.getsignal(n) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, _unwind)
    try:
        yield
    except _Signalled as signalled:
        signal.signal(signalled.args[0], signal.SIG_DFL)
        signal.raise_signal(signalled.args[0])
        raise
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
