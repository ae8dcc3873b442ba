"""What a clue is."""

from typing import NamedTuple

#: Stands for the fields when a legal action is refused, or is missing from the choices.
DENIED = "denied"


class Clue(NamedTuple):
    """A clause that is at work in a step, and the fields that it has a hand in.

    ``weight`` says how readily a difference there should be put down to it. ``when`` names the
    circumstance, so that a clause that fails in only one of them still stands out.
    """

    clause: str
    fields: str
    weight: float = 1.0
    when: str = ""
