"""Importing this registers ``dicespec_las_vegas`` and ``dicespec_ricochet`` with OpenSpiel."""

# mypy: allow-subclassing-any
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Self

from dicespec import las_vegas, ricochet
from dicespec.adapters import choice_numbers, choices, features, needs, pick, rewards
from dicespec.core import game
from dicespec.core.chance import Distribution
from dicespec.core.checks import one_of, shown, switches, whole
from dicespec.core.errors import InputError
from dicespec.core.game import Action, Setup
from dicespec.core.house import HouseRule
from dicespec.engine.fields import counts_in_text
from dicespec.formats import make_setup, position
from dicespec.formats.tables import usual_players, variants_named
from dicespec.kits import kit_for

with needs("openspiel"):
    import numpy as np
    import pyspiel
    from open_spiel.python.observation import IIGObserverForPublicInfoGame

__all__ = ["LasVegas", "Ricochet", "State", "register"]

_AS_THE_RULES_SAY = -1
_HOUSE_RULES: dict[str, HouseRule] = {}


def register(*rules: HouseRule) -> None:
    """Let the parameter ``variants`` name these house rules, since it can hold only a text."""
    _HOUSE_RULES.update((rule.name, rule) for rule in rules)


@lru_cache(maxsize=1024)
def _chance_numbers(setup: Setup) -> dict[str, int]:
    return {name: n for n, name in enumerate(kit_for(setup).views.chance_names(setup))}


@lru_cache(maxsize=1024)
def _node(setup: Setup, factor: Distribution[Action] | None) -> dict[int, tuple[Action, float]]:
    """Number a node's outcomes. Ricochet has no factors, since every roll is like the first."""
    kit, numbers = kit_for(setup), _chance_numbers(setup)
    outcomes = factor.outcomes() if factor else kit.game.chance_outcomes(kit.game.start(setup))
    return {numbers[kit.views.name(each)]: (each, float(p)) for each, p in outcomes}


class _Progress(NamedTuple):
    """The table, the part of a roll that has been made, and how many moves may still be."""

    table: game.State
    rolled: tuple[Action, ...]
    moves_left: int

    def __deepcopy__(self, _memo: object) -> Self:
        return self  # Nothing in it can change, and OpenSpiel copies it for every clone.


class State(pyspiel.State):
    """An OpenSpiel state. ``table`` is the dicespec state inside it."""

    def __init__(self, owner: "_Game") -> None:
        super().__init__(owner)
        self._now = _Progress(owner.opening, (), owner.max_game_length())

    @property
    def table(self) -> game.State:
        """The dicespec state."""
        return self._now.table

    def is_terminal(self) -> bool:
        """Whether the game is over, or has been cut short."""
        return self.table.is_over or not self._now.moves_left

    def current_player(self) -> int:
        """Return the seat that chooses, or OpenSpiel's number for chance or for the end."""
        if self.is_terminal():
            return int(pyspiel.PlayerId.TERMINAL)
        return self.table.turn if self.table.expects == "choice" else int(pyspiel.PlayerId.CHANCE)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """List what chance can do next, with probabilities."""
        return sorted((number, chance) for number, (_, chance) in self._chances().items())

    def returns(self) -> list[float]:
        """Return what each seat has won. A game that was cut short is a draw."""
        return rewards(self.table)

    def _chances(self) -> dict[int, tuple[Action, float]]:
        if self.current_player() != pyspiel.PlayerId.CHANCE:
            return {}
        # A hand of mixed dice can fall in millions of ways, so each kind has a node of its own.
        table, rolled, _ = self._now
        factors: Sequence[Any] = kit_for(table.setup).views.factors(table)
        return _node(table.setup, factors[len(rolled)] if factors else None)

    def _actions(self) -> dict[int, Action]:
        if self.current_player() >= 0:
            return choices(self.table)
        return {number: action for number, (action, _) in self._chances().items()}

    def _legal_actions(self, _player: int) -> list[int]:
        return sorted(self._actions())

    def _apply_action(self, number: int) -> None:
        table, rolled, moves_left = self._now
        rolled += (pick(self._actions(), number),)
        kit = kit_for(table.setup)
        factors = () if table.expects == "choice" else kit.views.factors(table)
        if len(rolled) >= len(factors):
            action = kit.views.joined(rolled) if factors else rolled[0]
            table, rolled = kit.game.apply(table, action)[0], ()
        self._now = _Progress(table, rolled, moves_left - 1)

    def _action_to_string(self, player: int, number: int) -> str:
        if player == self.current_player() and (action := self._actions().get(number)):
            return str(action)
        numbering = _chance_numbers if player == pyspiel.PlayerId.CHANCE else choice_numbers
        return list(numbering(self.table.setup))[number]

    def __str__(self) -> str:
        # Search algorithms tell states apart by this, so it is the whole state and no picture.
        table, rolled, moves_left = self._now
        return str({**position(table), "rolled": list(map(str, rolled)), "moves_left": moves_left})


class _Observer:
    """Fills ``tensor`` with a state. ``dict`` holds views of its parts, by name."""

    def __init__(self, opening: game.State) -> None:
        parts = features(opening, 0)
        ends = np.cumsum([len(part.values) for part in parts.values()])
        self.tensor = np.zeros(ends[-1], np.float32)
        pieces = zip(parts.items(), np.split(self.tensor, ends[:-1]), strict=True)
        self.dict = {name: piece.reshape(part.shape) for (name, part), piece in pieces}

    def set_from(self, state: State, player: int) -> None:
        parts = features(state.table, player).values()
        self.tensor[:] = [value for part in parts for value in part.values]

    def string_from(self, state: State, _player: int) -> str:
        return str(state)


class _HistoryObserver(IIGObserverForPublicInfoGame):
    """Gives the information state as a text. Its base class would pass off an empty tensor."""

    def set_from(self, _state: State, _player: int) -> None:
        raise pyspiel.SpielError("there is no information-state tensor; use observation_tensor")


class _Game(pyspiel.Game):
    rules: game.Game
    kind: Any

    def __init__(
        self, params: Mapping[str, Any] | None = None, house_rules: Sequence[HouseRule] = ()
    ) -> None:
        register(*house_rules)
        self.setup, longest = _read(self.rules, params or {})
        self.opening = self.rules.start(self.setup)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(choice_numbers(self.setup)),
            max_chance_outcomes=len(_chance_numbers(self.setup)),
            num_players=self.setup.players,
            min_utility=-1 / (self.setup.players - 1),
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=longest,
        )
        super().__init__(self.kind, info, parameters(self.setup, longest))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.get_parameters(), self.setup.house_rules)

    def new_initial_state(self) -> State:
        """Return the opening."""
        return State(self)

    def make_py_observer(self, kind: Any = None, params: Any = None) -> Any:
        """Return an observer of the table, or of the history if it must recall everything."""
        if kind is not None and not kind.public_info:  # Nothing is private, so this stays empty.
            return IIGObserverForPublicInfoGame(kind, params)
        if kind is not None and kind.perfect_recall:
            return _HistoryObserver(kind, params)
        if params:
            raise InputError(f"an observation takes no parameters, not {params}")
        return _Observer(self.opening)


def parameters(setup: Setup, longest: int = 20_000) -> dict[str, int | str]:
    """Write a set-up as numbers and texts without commas, as in ``10000:9+50000:6``."""
    written: dict[str, int | str] = {
        "players": setup.players,
        "variants": "+".join(setup.variants) or "none",
        "first": _AS_THE_RULES_SAY if setup.first is None else setup.first,
        "max_game_length": longest,
    }
    for switch in switches(type(setup)).values():
        value = getattr(setup, switch.name)
        counts = isinstance(value, tuple)
        written[switch.name] = "+".join(f"{key}:{n}" for key, n in value) if counts else value
    return written


def _read(rules: game.Game, given: Mapping[str, Any]) -> tuple[Setup, int]:
    """Read parameters as a set-up, and the length at which a game is cut short."""
    values: dict[str, Any] = parameters(rules.Setup(2))
    values |= {one_of(name, values, "parameter"): value for name, value in given.items()}
    names = [] if values["variants"] == "none" else _items(values["variants"])
    variants = variants_named(names, _HOUSE_RULES.values())
    if usual_players(rules, variants) == 1:
        raise InputError(f"OpenSpiel cannot serve the variant {shown(variants[0])}: not zero-sum")
    rulings = {name: _value(name, values[s.name]) for name, s in switches(rules.Setup).items()}
    first = None if values["first"] == _AS_THE_RULES_SAY else values["first"]
    setup = make_setup(rules, values["players"], variants, rulings, first)
    # OpenSpiel doubles the length, in 32 bits.
    return setup, whole(values["max_game_length"], "max_game_length", 1, 10**9)


def _items(text: object) -> list[str]:
    return re.findall(r"[^+,;\s]+", str(text))


def _value(name: str, value: object) -> object:
    if not isinstance(value, str):
        return value
    # OpenSpiel refuses bare digits where a text is due, so a game string says deck='2018'.
    text = value.strip("'\"")
    return counts_in_text(_items(text), name) if ":" in text else text


def _game_type(rules: game.Game, most_players: int) -> Any:
    kinds = pyspiel.GameType
    return kinds(
        short_name=f"dicespec_{rules.NAME.replace('-', '_')}",
        long_name=f"dicespec {rules.NAME}",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.PERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=most_players,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=parameters(rules.Setup(2)),
    )


class LasVegas(_Game):
    """What ``pyspiel.load_game("dicespec_las_vegas", params)`` returns."""

    rules = las_vegas
    kind = _game_type(las_vegas, most_players=8)


class Ricochet(_Game):
    """What ``pyspiel.load_game("dicespec_ricochet", params)`` returns."""

    rules = ricochet
    kind = _game_type(ricochet, most_players=4)


pyspiel.register_game(LasVegas.kind, LasVegas)
pyspiel.register_game(Ricochet.kind, Ricochet)
