"""The released functions whose result has each game's own type. This is for type checkers."""

# mypy: disable-error-code="overload-overlap"
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeVar, overload

from dicespec import las_vegas, ricochet
from dicespec.core.game import Action, Game, Setup, State

SetupT_co = TypeVar("SetupT_co", covariant=True)


class GameOf(Protocol[SetupT_co]):
    """The module of the game that has such set-ups."""

    @property
    def Setup(self) -> type[SetupT_co]: ...  # noqa: N802


LasVegas = Literal["las-vegas"] | GameOf[las_vegas.Setup]
Ricochet = Literal["ricochet"] | GameOf[ricochet.Setup]
Rulings = Mapping[str, Any] | None

if TYPE_CHECKING:

    @overload
    def parse_action(game: LasVegas, text: str) -> las_vegas.Action: ...
    @overload
    def parse_action(game: Ricochet, text: str) -> ricochet.Action: ...
    @overload
    def parse_action(game: Game | str, text: str) -> Action: ...
    def parse_action(game: Any, text: str) -> Action: ...  # noqa: D103

    @overload
    def from_position(setup: las_vegas.Setup, fields: Mapping[str, Any]) -> las_vegas.State: ...
    @overload
    def from_position(setup: ricochet.Setup, fields: Mapping[str, Any]) -> ricochet.State: ...
    @overload
    def from_position(setup: Setup, fields: Mapping[str, Any]) -> State: ...
    def from_position(setup: Setup, fields: Mapping[str, Any]) -> State: ...  # noqa: D103

    @overload
    def make_setup(
        game: LasVegas,
        players: int,
        variants: Iterable[str] = (),
        rulings: Rulings = None,
        first: int | None = None,
    ) -> las_vegas.Setup: ...
    @overload
    def make_setup(
        game: Ricochet,
        players: int,
        variants: Iterable[str] = (),
        rulings: Rulings = None,
        first: int | None = None,
    ) -> ricochet.Setup: ...
    @overload
    def make_setup(
        game: Game | str,
        players: int,
        variants: Iterable[str] = (),
        rulings: Rulings = None,
        first: int | None = None,
    ) -> Setup: ...
    def make_setup(*arguments: Any, **keywords: Any) -> Setup: ...  # noqa: D103

else:
    from dicespec.formats.setups import make_setup
    from dicespec.formats.tables import from_position, parse_action

__all__ = ["from_position", "make_setup", "parse_action"]
