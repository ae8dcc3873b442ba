"""Games as text and data: actions, views, positions, saved states and records."""

from dicespec.core.house import load_house_rules
from dicespec.formats.records import Record, dumps, load_record, loads, parse_record, save_record
from dicespec.formats.referee import Replay, replay, report
from dicespec.formats.tables import from_position, make_setup, parse_action, position, view
from dicespec.formats.views import CasinoView, LasVegasView, RicochetView

__all__ = [
    "CasinoView",
    "LasVegasView",
    "Record",
    "Replay",
    "RicochetView",
    "dumps",
    "from_position",
    "load_house_rules",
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
