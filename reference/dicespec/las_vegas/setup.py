"""The set-up: who plays, with which variants, under which readings of the rules."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from numbers import Integral
from typing import Any, Literal

from attrs import field, fields, frozen

from dicespec.core.checks import (
    a_number_of_players,
    is_reading,
    listed,
    one_of,
    whole,
    within,
    wrong_type,
)
from dicespec.core.errors import InputError, RuleViolation
from dicespec.las_vegas import box
from dicespec.las_vegas.dice import PLAIN
from dicespec.las_vegas.payout import end_game
from dicespec.las_vegas.round import RULES
from dicespec.las_vegas.state import Ruleset, Seats, largest_first

#: Variants join in this order, which is also the order in which they open a round.
VARIANTS = (
    "solitaire",
    "solo",
    "extra-dice",
    "scaled-minimum",
    "big-bills",
    "large-dice",
    "slot-machine",
    "kickers",
    "rainbow-bills",
    "bonus-cards",
    "action-cards",
    "phantom",
)
STANDARD_ACTION_DECK = (("reroll", 5), ("take-back", 5))
LARGEST_DECK = 1_000
MOST_DICE = 12
NAMED_DECKS: Mapping[object, tuple[tuple[int, int], ...]] = {2012: box.DECK, 2018: box.DECK_OF_2018}

Table = Mapping[Any, int] | tuple[tuple[Any, int], ...]


def _counts(table: Table, name: str) -> list[tuple[Any, int]]:
    pairs = tuple(table.items()) if isinstance(table, Mapping) else table
    if not isinstance(pairs, tuple) or any(type(p) is not tuple or len(p) != 2 for p in pairs):
        raise wrong_type(table, name, "a table of counts")
    counts = [(key, whole(count, f"a count in {name}", 0)) for key, count in pairs]
    whole(sum(count for _, count in counts), f"the size of {name}", 1, LARGEST_DECK)
    return counts


def _deck(table: Table | str | int) -> tuple[tuple[int, int], ...]:
    if isinstance(table, str | int | Integral):
        if _digits(table) not in NAMED_DECKS:
            raise wrong_type(table, "the deck", "a table of counts, or the year 2012 or 2018")
        return NAMED_DECKS[_digits(table)]
    counts = _counts(table, "the deck")
    # JSON and TOML can only write a table's keys as text.
    deck = {whole(_digits(bill), "a bill", 1): count for bill, count in counts}
    if len(deck) < len(counts):
        raise InputError("the deck names one bill twice")
    return tuple(sorted((bill, count) for bill, count in deck.items() if count))


def _digits(bill: object) -> object:
    return int(bill) if isinstance(bill, str) and bill.isdecimal() and len(bill) < 20 else bill


def _action_deck(table: Table) -> tuple[tuple[str, int], ...]:
    known = dict(STANDARD_ACTION_DECK)
    deck = {one_of(card, known, "action card"): n for card, n in _counts(table, "the action deck")}
    return tuple(sorted((card, count) for card, count in deck.items() if count))


def _first(seat: int) -> int:
    return whole(seat, "first")


def _rounds(rounds: int) -> int:
    return within(rounds, "rounds", 1, 20)


def _dice(dice: int) -> int:
    return within(dice, "dice", 1, MOST_DICE)


def _minimum(dollars: int) -> int:
    return whole(dollars, "minimum", 1)


def _openers(rivals: int) -> int:
    return within(rivals, "openers", 1, 2)


def _own_dice(dice: int) -> int:
    return within(dice, "own-dice", 1, box.DICE)


def _variants(names: Iterable[str]) -> tuple[str, ...]:
    chosen = {one_of(name, VARIANTS, "variant") for name in listed(names, "variants")}
    return tuple(name for name in VARIANTS if name in chosen)


@frozen(cache_hash=True)
class Setup:
    """A game of Las Vegas before it starts. One that cannot be played raises ``RuleViolation``.

    Seats are numbered from 0 (:clause:`vegas.setup.seats`), and ``first`` is the opening
    round's First Player (:clause:`vegas.setup.first-player`). The other keywords are the
    spec's switches. ``deck`` and ``action_deck`` take a table such as ``{10_000: 9, 50_000: 6}``,
    and ``deck`` also the year of a box, ``"2012"`` or ``"2018"``.
    """

    players: int = field(converter=a_number_of_players)
    variants: tuple[str, ...] = field(default=(), converter=_variants)
    first: int = field(default=0, converter=_first, kw_only=True)
    tie_break: Literal["most-bills", "shared"] = field(
        default="most-bills", validator=is_reading, kw_only=True
    )
    spare_white: Literal["rolled-first", "left-out"] = field(
        default="rolled-first", validator=is_reading, kw_only=True
    )
    deck: tuple[tuple[int, int], ...] = field(default=box.DECK, converter=_deck, kw_only=True)
    action_deck: tuple[tuple[str, int], ...] = field(
        default=STANDARD_ACTION_DECK, converter=_action_deck, kw_only=True
    )
    rounds: int = field(default=box.ROUNDS, converter=_rounds, kw_only=True)
    dice: int = field(default=box.DICE, converter=_dice, kw_only=True)
    minimum: int = field(default=box.MINIMUM, converter=_minimum, kw_only=True)
    first_player: Literal["rotates", "fixed"] = field(
        default="rotates", validator=is_reading, kw_only=True
    )
    deal_order: Literal["by-casino", "one-each"] = field(
        default="by-casino", validator=is_reading, kw_only=True
    )
    openers: int = field(default=1, converter=_openers, kw_only=True)
    own_dice: int = field(default=box.DICE, converter=_own_dice, kw_only=True)
    ruleset: Ruleset = field(init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "ruleset", assemble(self))
        if self.first not in range(self.players):
            raise RuleViolation(
                "vegas.setup.first-player", f"there is no seat {self.first} to start the game"
            )

    def __reduce__(self) -> tuple[object, ...]:
        # A pickle holds the choices alone; the ruleset is assembled again from them.
        return _rebuild, ({f.name: getattr(self, f.name) for f in fields(Setup) if f.init},)


def _rebuild(choices: dict[str, Any]) -> Setup:
    return Setup(**choices)


def base_game(setup: Setup) -> Ruleset:
    """Lay out the box.

    It seats two to five (:clause:`vegas.setup.players`) at six casinos
    (:clause:`vegas.setup.casinos`) with their dice (:clause:`vegas.setup.dice`), and
    holds the set-up's deck (:clause:`vegas.setup.deck`).
    """
    return Ruleset(
        setup=setup,
        seats=Seats(box.FEWEST_PLAYERS, box.MOST_PLAYERS, "vegas.setup.players"),
        casinos=box.CASINOS,
        deck=largest_first(bill for bill, count in setup.deck for _ in range(count)),
        minimum=setup.minimum,
        hand=(PLAIN,) * setup.dice,
        white_dice=box.WHITE_DICE,
        contenders=range(setup.players),
        table=RULES,
        ending=end_game,
    )


@cache
def _extensions() -> Mapping[str, Callable[[Ruleset], Ruleset]]:
    # Imported here, so that the base game does not wait for the variants to load.
    from dicespec.las_vegas import phantom, solo  # noqa: PLC0415
    from dicespec.las_vegas.boulevard import (  # noqa: PLC0415
        action_cards,
        bonus_cards,
        components,
        kickers,
        rainbow_bills,
        slot_machine,
        solitaire,
    )

    return {
        "solitaire": solitaire.extend,
        "solo": solo.extend,
        "extra-dice": components.add_extra_dice,
        "scaled-minimum": components.scale_minimum,
        "big-bills": components.add_big_bills,
        "large-dice": components.add_large_dice,
        "slot-machine": slot_machine.extend,
        "kickers": kickers.extend,
        "rainbow-bills": rainbow_bills.extend,
        "bonus-cards": bonus_cards.extend,
        "action-cards": action_cards.extend,
        "phantom": phantom.extend,
    }


def assemble(setup: Setup) -> Ruleset:
    """Return the ruleset of a set-up, or refuse one that cannot be played."""
    ruleset = base_game(setup)
    for variant in setup.variants:
        ruleset = _extensions()[variant](ruleset)
    fewest, most, clause = ruleset.seats
    if not fewest <= setup.players <= most:
        allowed = f"{fewest} to {most} players" if fewest < most else "one player"
        raise RuleViolation(clause, f"this game is for {allowed}, not {setup.players}")
    return ruleset
