"""Take a wrong table apart into faults, and find the table from which the program will play on."""

from contextlib import suppress

from dicespec.conformance.comparison import Comparison, compare, field_of
from dicespec.conformance.mismatch import Mismatch
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import State
from dicespec.engine.fields import count, row
from dicespec.engine.protocol import Exchange, Message
from dicespec.formats import view
from dicespec.formats.tables import shape


def taken_apart(
    exchange: Exchange, reply: Message, found: Comparison
) -> tuple[list[Mismatch], State | None]:
    """Adopt the program's values a few fields at a time, with a mismatch for each few.

    Return those and the program's table, unless that cannot be made out.
    """
    state = exchange.after
    assert state
    if "legal" in found.wrong:  # The choices are compared only at a table that is right.
        return [Mismatch("legal", exchange, found.expected, found.got)], state
    if not found.wrong:
        return [], state
    fields = found.protocol.first_fault(found.wrong)
    got = {path: value for path, value in found.got.items() if field_of(path) in fields}
    table = None if found.blind else _adopted(state, got, found)
    rest = compare(table, reply, blind=False) if table else None
    if not (rest and rest.wrong <= (found.wrong | {"winners", "legal"}) - fields):
        return [Mismatch("view", exchange, found.expected, found.got)], None
    first = Mismatch("view", exchange, {path: found.expected[path] for path in got}, got)
    others, table = taken_apart(exchange._replace(after=table), reply, rest)
    return [first, *others], table


def _adopted(state: State, got: Message, found: Comparison) -> State | None:
    """Read the program's values into the reference's view, unless they make no sense there."""
    table, readers = view(state), shape(state.setup)
    with suppress(InputError, RuleViolation):
        for path, value in got.items():
            name, _, inner = path.partition(".")
            if inner:
                number, _, key = inner.partition(".")
                table[name][int(number) - 1][key] = value
            elif isinstance(value, list) and len(value) != len(found.expected[path]):
                return None
            else:
                table[name] = value
        for name in {path.partition(".")[0] for path in got}:
            table[name] = readers.get(name, row(count))(table[name], name)
        return found.protocol.resumed(state, table, set(map(field_of, got)), found.left_out)
    return None
