"""Games as text and data: actions, views, positions, saved states and records."""

from dicespec.formats.record_reader import load_record, parse_record
from dicespec.formats.records import Record, save_record
from dicespec.formats.referee import Replay, replay
from dicespec.formats.reports import report
from dicespec.formats.saved import dumps, loads
from dicespec.formats.tables import position, view
from dicespec.formats.typed import from_position, make_setup, parse_action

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
