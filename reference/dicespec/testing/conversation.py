"""Let an engine wait for a request in the middle of its own code.

It runs in a thread, but never at the same time as the checker.
"""

from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

from dicespec.engine.protocol import Message

#: Seconds that an engine gets to unwind. One that catches everything may never do so.
_GRACE = 1


class Stopped(BaseException):
    """Unwinds an engine whose game is no longer wanted."""


class Conversation:
    """One game. The checker calls ``ask``, and ``play``, in its thread, calls ``answer``."""

    def __init__(self, play: Callable[[], None]) -> None:
        self._actions: SimpleQueue[str | None] = SimpleQueue()
        self._replies: SimpleQueue[Message | BaseException] = SimpleQueue()
        self._thread = Thread(target=self._run, args=(play,), daemon=True)

    def _run(self, play: Callable[[], None]) -> None:
        try:
            with suppress(Stopped):
                play()
        except BaseException as error:  # It is raised again in the checker's thread.
            self._replies.put(error)

    def ask(self, action: str | None) -> Message:
        """Send an action, or ``None`` to begin, and wait for the reply."""
        if action is None:
            self._thread.start()
        else:
            self._actions.put(action)
        reply = self._replies.get()
        if isinstance(reply, BaseException):
            self._replies.put(reply)  # The game is over, whatever else is asked of it.
            raise reply
        return reply

    def answer(self, reply: Message) -> str:
        """Reply to the last request, and wait for the next action."""
        self._replies.put(reply)
        if (action := self._actions.get()) is None:
            raise Stopped
        return action

    def close(self) -> None:
        """End the game."""
        self._actions.put(None)
        if self._thread.is_alive():
            self._thread.join(_GRACE)
