"""The set-up: who plays, with which variants and readings, and the ruleset that these make."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from numbers import Integral
from typing import Any, Literal

from attrs import Factory, asdict, define, field, frozen

from dicespec.core import checks, house
from dicespec.core.chance import Distribution
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Events, Phase
from dicespec.las_vegas import box
from dicespec.las_vegas.dice import PLAIN, Action, Bet, Colour, Hand, Kind, Stakes
from dicespec.las_vegas.payout import end_game
from dicespec.las_vegas.round import RULES, Rule, Stage
from dicespec.las_vegas.state import Bills, Extra, State, largest_first

ACTION_DECK = (("reroll", 5), ("take-back", 5))
LARGEST_DECK = 1_000
MOST_DICE = 12
NAMED_DECKS: Mapping[object, tuple[tuple[int, int], ...]] = {2012: box.DECK, 2018: box.DECK_OF_2018}

Table = Mapping[Any, int] | tuple[tuple[Any, int], ...]


def _counts(table: Table, name: str) -> list[tuple[Any, int]]:
    pairs = tuple(table.items()) if isinstance(table, Mapping) else table
    if not isinstance(pairs, tuple) or any(type(p) is not tuple or len(p) != 2 for p in pairs):
        raise checks.wrong_type(table, name, "a table of counts")
    counts = [(key, checks.whole(count, f"a count in {name}", 0)) for key, count in pairs]
    checks.whole(sum(count for _, count in counts), f"the size of {name}", 1, LARGEST_DECK)
    return counts


def _deck(table: Table | str | int) -> tuple[tuple[int, int], ...]:
    if isinstance(table, str | int | Integral):
        if named := NAMED_DECKS.get(_digits(table)):
            return named
        raise checks.wrong_type(table, "the deck", "a table of counts, or the year 2012 or 2018")
    counts = _counts(table, "the deck")
    # JSON and TOML can only write a table's keys as text.
    deck = {checks.whole(_digits(bill), "a bill", 1): count for bill, count in counts}
    if len(deck) < len(counts):
        raise InputError("the deck names one bill twice")
    return tuple(sorted((bill, count) for bill, count in deck.items() if count))


def _digits(bill: object) -> object:
    return int(bill) if isinstance(bill, str) and bill.isdecimal() and len(bill) < 20 else bill


def _action_deck(table: Table) -> tuple[tuple[str, int], ...]:
    known, counts = dict(ACTION_DECK), _counts(table, "the action deck")
    deck = {checks.one_of(card, known, "action card"): count for card, count in counts}
    return tuple(sorted((card, count) for card, count in deck.items() if count))


def _first(seat: int) -> int:
    return checks.whole(seat, "first")


def _minimum(dollars: int) -> int:
    return checks.whole(dollars, "minimum", 1)


def _variants(names: Iterable[str]) -> tuple[str, ...]:
    given = checks.listed(names, "variants")
    return house.variants_of("las-vegas", given, extensions()) if given else ()


@frozen(cache_hash=True)
class Setup:
    """A game of Las Vegas before it starts. One that cannot be played raises ``RuleViolation``.

    Seats are numbered from 0 (:clause:`vegas.setup.seats`), and ``first`` is the opening
    round's First Player (:clause:`vegas.setup.first-player`). The other keywords are the
    spec's switches. ``deck`` and ``action_deck`` take a table such as ``{10_000: 9, 50_000: 6}``,
    and ``deck`` also the year of a box, ``"2012"`` or ``"2018"``.
    """

    players: int = field(converter=checks.a_number_of_players)
    variants: tuple[str, ...] = field(default=(), converter=_variants)
    first: int = field(default=0, converter=_first, kw_only=True)
    tie_break: Literal["most-bills", "shared"] = checks.reading("most-bills")
    spare_white: Literal["rolled-first", "left-out"] = checks.reading("rolled-first")
    deck: tuple[tuple[int, int], ...] = field(default=box.DECK, converter=_deck, kw_only=True)
    action_deck: tuple[tuple[str, int], ...] = field(
        default=ACTION_DECK, converter=_action_deck, kw_only=True
    )
    rounds: int = checks.number("rounds", box.ROUNDS, 1, 20)
    dice: int = checks.number("dice", box.DICE, 1, MOST_DICE)
    minimum: int = field(default=box.MINIMUM, converter=_minimum, kw_only=True)
    first_player: Literal["rotates", "fixed"] = checks.reading("rotates")
    deal_order: Literal["by-casino", "one-each"] = checks.reading("by-casino")
    openers: int = checks.number("openers", 1, 1, 2)
    own_dice: int = checks.number("own-dice", box.DICE, 1, box.DICE)
    house_rules: tuple[house.HouseRule, ...] = field(init=False, eq=False, repr=False)
    ruleset: "Ruleset" = field(init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "house_rules", house.house_rules(self.variants))
        object.__setattr__(self, "ruleset", assemble(self))
        if self.first not in range(self.players):
            reason = f"there is no seat {self.first} to start the game"
            raise RuleViolation("vegas.setup.first-player", reason)

    def __reduce__(self) -> tuple[object, ...]:
        # A pickle holds the choices alone; the ruleset is assembled again from them.
        return partial(Setup, **asdict(self, recurse=False, filter=lambda f, _: f.init)), ()


@define
class Ruleset:
    """What a set-up plays with: the one interface between the base game and its variants.

    A variant is a function that refuses a set-up, or else changes the components here and adds
    its rules and hooks. ``assemble`` calls each in turn, and nothing changes afterwards.
    """

    setup: Setup
    deck: Bills
    minimum: int
    hand: Hand
    #: The colours that keep what they win.
    contenders: Sequence[Colour]
    #: The fewest and the most who may play, and the clause that says so.
    seats: tuple[int, int, str] = box.FEWEST_PLAYERS, box.MOST_PLAYERS, "vegas.setup.players"
    casinos: tuple[int, ...] = box.CASINOS
    white_dice: int = box.WHITE_DICE
    #: Bills and kinds of dice that leave play when they are used.
    spendable: tuple[int | Kind, ...] = ()
    #: The records that variants keep in a state, as a game starts with them.
    extras: tuple[Extra, ...] = ()
    #: What a pile counts towards the minimum.
    worth: Callable[[Bills], int] = sum
    #: Casinos that rank their bets in a way of their own.
    rankings: dict[int, Callable[[tuple[Bet, ...]], tuple[Stakes, Events]]] = Factory(dict)
    #: Says who has won, after the last round.
    ending: Stage = end_game

    #: The base game's rules, and then the variants'. A later one replaces an earlier.
    table: tuple[Rule, ...] = ()

    #: Each names a phase that must still come between the deal and the first turn.
    openings: tuple[Callable[[State], Phase | None], ...] = ()
    #: Each follows a placing. One that changes the phase holds up play, and later resumes it.
    after_placing: tuple[Stage, ...] = ()
    #: Each follows the payout.
    after_payout: tuple[Stage, ...] = ()
    #: Each refuses a position that its variant could not have.
    checks: tuple[Callable[[State], None], ...] = ()

    # The table again, for looking up.
    rules: dict[tuple[type[Phase], type[Action]], Rule] = Factory(dict)
    chances: dict[type[Phase], Callable[[State], Distribution[Any]]] = Factory(dict)
    choices: dict[type[Phase], list[Callable[[State], tuple[Any, ...]]]] = Factory(dict)

    def add(self, *rules: Rule) -> None:
        """Add rules to the table."""
        self.table += rules
        for rule in rules:
            self.rules[rule.phase, rule.action] = rule
            if rule.odds:
                self.chances[rule.phase] = rule.odds
            if rule.options:
                self.choices.setdefault(rule.phase, []).append(rule.options)


@cache
def extensions() -> Mapping[str, Callable[[Ruleset], None]]:
    """Map each variant to the function that adds it, in the order in which they open a round.

    They are imported here, so that the base game does not wait for them.
    """
    from dicespec.las_vegas import boulevard, phantom, solo  # noqa: PLC0415
    from dicespec.las_vegas.boulevard import components, solitaire  # noqa: PLC0415

    return {
        "solitaire": solitaire.extend,
        "solo": solo.extend,
        "extra-dice": components.add_extra_dice,
        "scaled-minimum": components.scale_minimum,
        "big-bills": components.add_big_bills,
        "large-dice": components.add_large_dice,
        "slot-machine": boulevard.slot_machine.extend,
        "kickers": boulevard.kickers.extend,
        "rainbow-bills": boulevard.rainbow_bills.extend,
        "bonus-cards": boulevard.bonus_cards.extend,
        "action-cards": boulevard.action_cards.extend,
        "phantom": phantom.extend,
    }


def assemble(setup: Setup) -> Ruleset:
    """Lay out the box and add the variants, or refuse a set-up that cannot be played.

    The box seats two to five (:clause:`vegas.setup.players`) with their dice
    (:clause:`vegas.setup.dice`) at six casinos (:clause:`vegas.setup.casinos`), and
    holds the set-up's deck (:clause:`vegas.setup.deck`).
    """
    deck = largest_first(bill for bill, count in setup.deck for _ in range(count))
    ruleset = Ruleset(setup, deck, setup.minimum, (PLAIN,) * setup.dice, range(setup.players))
    ruleset.add(*RULES)
    for variant in setup.variants:
        if variant not in setup.house_rules:
            extensions()[variant](ruleset)
    fewest, most, clause = ruleset.seats
    if not fewest <= setup.players <= most:
        allowed = f"{fewest} to {most} players" if fewest < most else "one player"
        raise RuleViolation(clause, f"this game is for {allowed}, not {setup.players}")
    return ruleset
