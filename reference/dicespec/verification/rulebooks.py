"""Everything that the generic checks need to know about each game."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from dicespec import las_vegas, ricochet
from dicespec.core.game import Action, State
from dicespec.formats import Record
from dicespec.verification.claims import Checks, Invariant, Ruling, Transition
from dicespec.verification.las_vegas import box, cards, conservation, deal, payout
from dicespec.verification.las_vegas import corners as vegas_corners
from dicespec.verification.las_vegas import events as vegas_events
from dicespec.verification.las_vegas import legality as vegas_legality
from dicespec.verification.las_vegas import opening as vegas_opening
from dicespec.verification.las_vegas import turn as vegas_turn
from dicespec.verification.ricochet import corners, events, legality, match, opening, turn

Corner = Callable[[Any, Random], State]


class Rulebook(NamedTuple):
    """A second statement of one game's rules."""

    #: Causes come before their effects, so the first to break is the one to read.
    invariants: Sequence[Invariant[[Transition[Any]]]]
    defaults: Mapping[str, tuple[object, str]]
    judge_setup: Callable[[Record], Ruling]
    opening: Callable[[Record, Any], Checks]
    judge: Callable[[Any, Action], Ruling]
    choices: Callable[[Any], list[Action]]
    probes: Callable[[Any], list[Action]]
    odds: Callable[[Any, Action], Fraction]
    chance_keys: Callable[[Any], tuple[object, object]]
    corners: Sequence[Corner]
    impossible: Callable[[Any], Iterator[tuple[str, State, str]]]


RULEBOOKS = {
    las_vegas.NAME: Rulebook(
        invariants=(
            vegas_turn.kickers_kick_while_they_can,
            deal.rainbows_are_replaced_before_the_payout,
            payout.casinos_pay_when_the_last_die_is_placed,
            vegas_turn.dice_go_where_they_are_sent,
            vegas_turn.play_passes_clockwise,
            payout.payouts_agree_with_the_oracle,
            payout.payouts_ignore_seat_order,
            payout.a_payout_clears_the_table,
            deal.bills_are_dealt_in_order,
            deal.casinos_hold_the_minimum_and_no_more,
            cards.bonus_cards_are_conserved,
            cards.bonuses_are_paid_once_for_the_named_bill,
            cards.action_cards_are_conserved,
            deal.rounds_open_in_order,
            payout.the_richest_player_wins,
            conservation.bills_are_conserved,
            conservation.dice_are_conserved,
            conservation.every_round_ends,
            vegas_events.events_tell_what_the_table_did,
        ),
        defaults=vegas_opening.DEFAULTS,
        judge_setup=box.judge_setup,
        opening=vegas_opening.opening,
        judge=vegas_legality.judge,
        choices=vegas_legality.choices,
        probes=vegas_legality.probes,
        odds=vegas_legality.odds,
        chance_keys=vegas_legality.chance_keys,
        corners=(
            vegas_corners.mid_round,
            vegas_corners.multiway_tie,
            vegas_corners.empty_deck,
            vegas_corners.level_finish,
        ),
        impossible=vegas_corners.impossible,
    ),
    ricochet.NAME: Rulebook(
        invariants=(
            turn.the_highest_roll_starts,
            match.an_exact_count_wins_the_match,
            turn.no_chip_rests_on_red_or_past_green,
            match.a_dead_match_is_void,
            turn.chips_land_where_the_count_ends,
            turn.only_landing_in_blue_captures,
            turn.red_feeds_the_pot_and_doubles_empty_it,
            turn.turns_pass_clockwise,
            match.the_match_winner_takes_the_chips_in_play,
            match.a_new_match_restakes_the_open_lanes,
            match.the_most_chips_win_the_game,
            turn.chips_total_twenty_a_player,
            events.events_tell_what_the_board_did,
        ),
        defaults=opening.DEFAULTS,
        judge_setup=opening.judge_setup,
        opening=opening.opening,
        judge=legality.judge,
        choices=legality.choices,
        probes=legality.probes,
        odds=legality.odds,
        chance_keys=legality.chance_keys,
        corners=(
            corners.roll_off,
            corners.mid_match,
            corners.capture,
            corners.match_point,
            corners.void_match,
            corners.everyone_broke,
            corners.last_green,
        ),
        impossible=corners.impossible,
    ),
}


def rulebook_at(state: State) -> Rulebook:
    """Return the rulebook of the game that a state belongs to."""
    return RULEBOOKS[ricochet.NAME if isinstance(state, ricochet.State) else las_vegas.NAME]
