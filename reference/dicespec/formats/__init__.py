"""Games as text and data: actions, views, positions, saved states and records."""

from dicespec.formats.records import Record, load_record, parse_record, save_record
from dicespec.formats.referee import Replay, replay, report
from dicespec.formats.tables import (
    dumps,
    from_position,
    loads,
    make_setup,
    parse_action,
    position,
    view,
)

__all__ = [
    "Record",
    "Replay",
    "dumps",
    "from_position",
    "load_record",
    "loads",
    "make_setup",
    "parse_action",
    "parse_record",
    "position",
    "replay",
    "report",
    "save_record",
    "view",
]
