"""A slip in the table of fields would fail nothing, and only blunt the attribution."""

import pytest

from dicespec.conformance.comparison import field_of, flattened
from dicespec.core.catalogue import clauses
from dicespec.games import GAMES
from dicespec.kits import kit_of
from dicespec.sampling.scope import Scope


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_table_names_only_clauses_and_fields_that_exist(game):
    choices = [(), *zip(game.VARIANTS)]
    setups = [Scope(game, variants=variants).seatings()[0] for variants in choices]
    fields = {field_of(path) for setup in setups for path in flattened(setup.start())}
    fields |= {name.partition(".")[0] for name in fields} | set(kit_of(game).protocol.derived)
    for start, names in kit_of(game).protocol.shown_in().items():
        assert any(clause.startswith(start) for clause in clauses())
        assert set(names.replace(";", " ").split()) <= {*fields, "deck"}, start
