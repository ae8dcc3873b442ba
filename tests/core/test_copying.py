import pickle

import pytest
from attrs import frozen
from attrs.exceptions import FrozenInstanceError

from dicespec.core.copying import evolver


@frozen
class Pair:
    left: int
    right: tuple[int, ...]


changed = evolver(Pair)


def test_a_copy_differs_only_in_the_named_fields():
    old = Pair(1, (2,))
    assert changed(old, left=0) == Pair(0, (2,))
    assert changed(old, right=()) == Pair(1, ())
    assert changed(old) == old == Pair(1, (2,))


def test_a_copy_is_like_any_other_object_of_its_class():
    new = changed(Pair(1, ()), left=3)
    assert (type(new), hash(new)) == (Pair, hash(Pair(3, ())))
    assert pickle.loads(pickle.dumps(new)) == new
    with pytest.raises(FrozenInstanceError):
        new.left = 4


def test_an_unknown_field_is_refused():
    with pytest.raises(TypeError, match="middle"):
        changed(Pair(1, ()), middle=3)
