"""Pictures of a table: plain text, colour for a terminal, and SVG.

Each takes the players' names in seat order. No picture says anything by colour alone.
"""

from collections.abc import Sequence

from rich.console import RenderableType

from dicespec.core.game import State
from dicespec.engine.parts.picture import Picture, Sketch, seat_names
from dicespec.games import game_at
from dicespec.play.pictures import drawing
from dicespec.play.pictures.grid import Grid

__all__ = ["svg", "terminal", "text"]


def text(state: State, names: Sequence[str] = ()) -> str:
    """Draw a state as plain text, at most 80 columns wide. ``str(state)`` gives this."""
    return Grid(_sketch(state, names)).plain()


def terminal(state: State, names: Sequence[str] = ()) -> RenderableType:
    """Draw a state for a Rich console, in as many columns and colours as it has."""
    return Grid(_sketch(state, names))


def svg(state: State, names: Sequence[str] = ()) -> str:
    """Draw a state as an SVG document, which may also be put inline in a light or dark page."""
    sketch = _sketch(state, names)
    return drawing.draw(sketch, description=Grid(sketch).plain())


def _sketch(state: State, names: Sequence[str]) -> Sketch:
    picture = Picture.of(game_at(state), state.setup.variants)
    return picture.sketch(state, seat_names(names, state.setup.players))
