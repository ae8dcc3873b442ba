"""A ``random.Random`` whose dice and deck are the checker's."""

from collections.abc import Callable, MutableSequence, Sequence
from random import Random
from typing import Any, Self, TypeVar

from dicespec.core.chance import FACES

T = TypeVar("T")


class ScriptedRandom(Random):
    """Any draw of one in six is the next die. Any other draw gives the first that it could.

    ``die`` waits for the next die. ``stack`` puts a list in order if it is the deck, and ``draw``
    picks from it. Whatever else is shuffled, such as the seats, stays as it is.
    """

    def __init__(
        self,
        die: Callable[[], int],
        stack: Callable[[MutableSequence[Any]], None],
        draw: Callable[[Sequence[Any]], int | None],
    ) -> None:
        super().__init__(0)
        self._die, self._stack, self._draw = die, stack, draw

    def __deepcopy__(self, memo: object) -> Self:
        return self  # An engine that copies its game still draws from the one script.

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        """Serve ``randint`` too."""
        return self._pick(range(start) if stop is None else range(start, stop, step))

    def choice(self, seq: Any) -> Any:
        """Draw the next bill from the deck, or else a die."""
        index = self._draw(seq)
        return self._pick(seq) if index is None else seq[index]

    def random(self) -> float:
        """Serve ``choices`` and ``int(random() * 6)``, with the middle of the die's sixth."""
        return (self._die() - 0.5) / len(FACES)

    def shuffle(self, x: MutableSequence[Any]) -> None:
        """Stack the deck."""
        self._stack(x)

    def sample(self, population: Sequence[T], k: int, *, counts: Any = None) -> list[T]:
        """Serve ``sample(deck, len(deck))`` as a shuffle."""
        pairs = zip(population, counts or [1] * len(population), strict=True)
        items = [item for item, count in pairs for _ in range(count)]
        self._stack(items)
        return items[:k]

    def _pick(self, options: Sequence[T]) -> T:
        return options[self._die() - 1 if len(options) == len(FACES) else 0]
