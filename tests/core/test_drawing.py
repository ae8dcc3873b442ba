from types import SimpleNamespace

import pytest
from rich.console import Console

from dicespec import las_vegas, ricochet
from dicespec.play import pictures


@pytest.mark.parametrize("game", [las_vegas, ricochet])
def test_a_state_draws_itself_for_print_rich_and_notebooks(game):
    state = game.start(game.Setup(2))
    assert str(state) == pictures.text(state)
    assert state._repr_svg_() == pictures.svg(state)
    printed = []
    state._repr_pretty_(SimpleNamespace(text=printed.append), False)
    assert printed == [pictures.text(state)]
    console = Console(width=100)
    assert list(console.render(state)) == list(console.render(pictures.terminal(state)))
