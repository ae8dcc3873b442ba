"""How the tools find what they must know of a game.

A game's kit is a package with one module for each part: ``notation``, ``oracle``, ``picture``
and so on. Each holds a subclass of that part's interface, under the interface's own name. A
variant has one module under ``variants``, which subclasses the parts that it changes.
"""

from abc import ABC
from collections.abc import Iterable
from functools import lru_cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, ClassVar, Self

from dicespec.core.game import Game, Setup
from dicespec.games import game_of, kit_of


class Part(ABC):
    """One part of a kit. A direct subclass is an interface, and names the ``module`` to load."""

    module: ClassVar[str]

    def __init__(self, game: Game) -> None:
        self.game = game

    @classmethod
    def of(cls, game: Game, variants: Iterable[str] | None = None) -> Self:
        """Return a game's part, as changed by these variants, or else by all of them."""
        part: Self = _made(cls, game, game.VARIANTS if variants is None else tuple(variants))
        return part

    @classmethod
    def at(cls, setup: Setup) -> Self:
        """Return the part for a set-up's game and variants."""
        part: Self = _made(cls, game_of(setup), setup.variants)
        return part


@lru_cache(maxsize=1024)
def _made(interface: Any, game: Game, variants: tuple[str, ...]) -> Any:
    return assembled(interface, game, variants)(game)


@lru_cache(maxsize=1024)
def assembled(interface: Any, game: Game, variants: tuple[str, ...]) -> Any:
    """Join a kit's class with its variants'. A kit that has none gets the interface's defaults."""
    kit, name = kit_of(game), interface.__name__
    own = f"{kit}.{interface.module}"
    classes = [getattr(import_module(own), name) if find_spec(own) else interface]
    for variant in (variant for variant in game.VARIANTS if variant in variants):
        module = import_module(f"{kit}.variants.{variant.replace('-', '_')}")
        classes += [getattr(module, name)] if hasattr(module, name) else []
    # The last variant's method runs first, and hands on to the others with super().
    return type(name, tuple(reversed(dict.fromkeys(classes))), {})
