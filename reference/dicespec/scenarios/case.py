"""What a directed case is."""

from attrs import frozen

from dicespec.formats import Record


@frozen
class Case:
    """A record that is aimed at some ``clauses``, likeliest first.

    The record's ``expect`` says what the rulebook demands of its last action, which may be a
    refusal. The case makes its point from action number ``point`` to the end, counting from 1,
    with 0 for the set-up. Earlier actions only lead there, so a difference at one of them says
    nothing about these clauses.
    """

    name: str
    clauses: tuple[str, ...]
    record: Record
    point: int

    @property
    def from_opening(self) -> bool:
        """Whether a program that takes neither ``position`` nor ``first`` can play the case."""
        return self.record.position is None and self.record.first is None
