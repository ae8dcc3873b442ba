"""Sound logs pass, each fault is reported once, and a filter or an excuse gives no false pass."""

from itertools import islice, pairwise
from random import Random

from dicespec.las_vegas import VARIANTS
from tests.logs.writing import (
    FAULTS,
    HEADER,
    MONEY,
    PILES,
    actions,
    judged,
    likeliest,
    piles,
    played,
    reference_game,
)
from tests.rows import for_each

OPENING = [HEADER, piles(*PILES)]
ROLL = {"action": "roll 1 1 1 1 1 1 1 2"}


@for_each("variant", *VARIANTS)
def test_the_reference_passes_in_every_variant(variant):
    players, rng = 1 if variant in {"solo", "solitaire"} else 3, Random(0)
    options = {"variants": [variant], "rulings": {"rounds": 1}}
    games = (reference_game(players, rng, deals=deals, **options) for deals in (True, False))
    report = judged(line for game in games for line in game)
    assert report.ok, str(report)


@for_each("order", "by-casino", "one-each")
def test_piles_are_right_if_some_order_deals_them_as_the_deck_runs_out(order):
    deck, rng = {"10000": 5, "20000": 4, "30000": 3, "50000": 2, "70000": 2}, Random(0)
    rulings = {"deck": deck, "deal-order": order, "dice": 1, "minimum": 30000, "rounds": 6}
    options = {"deals": False, "shown": ["casinos"], "rulings": rulings}
    report = judged(line for _ in range(8) for line in reference_game(2, rng, **options))
    assert report.ok, str(report)


def one_die(script, money, **header):
    header = HEADER | {"rulings": {"dice": 1}} | header
    return [header, piles(*PILES), *actions(script), {"view": {"money": money}}]


WHITE = "roll 1 2w 2w 2w 2w; place 1; roll 3 3w 3w 3w 3w; place 3"
BURNT = "roll 2 2; place 2; roll 2 2; place 2; roll 2 3; place 2; roll 3; place 3"
RICOCHET = [{"game": "ricochet", "players": 2, "first": 0}, *actions("roll 1 2; move 0+3")]


@for_each(
    "log, clause, line",
    ([HEADER, piles([50000, 60000], *PILES[1:]), ROLL], "vegas.deal.enough", 2),
    ([HEADER, piles([30000, 30000, 20000], *PILES[1:]), ROLL], "vegas.deal.enough", 2),
    ([HEADER, piles([40000], *PILES[1:]), ROLL], "vegas.deal.minimum", 2),
    ([HEADER, piles([], *PILES[1:]), ROLL], "vegas.deal.minimum", 2),
    ([HEADER, piles([55000], *PILES[1:]), ROLL], "vegas.setup.deck", 2),
    ([HEADER, piles([90000, 10000, 10000, 20000], *PILES[1:]), ROLL], None, None),
    ([HEADER, piles(*[[90000]] * 6)], "vegas.setup.deck", 2),
    ([HEADER, *actions("deal 90000") * 6, ROLL], "vegas.setup.deck", 7),
    ([HEADER, ROLL | piles(*PILES)], None, None),
    ([*OPENING, {"view": {"winners": [0]}}], "vegas.end.four-rounds", 3),
    ([HEADER | {"players": 6}, piles(*PILES), *OPENING], "vegas.setup.players", 1),
    ([*OPENING, ROLL | {"seat": 1}], "vegas.setup.first-player", 3),
    (one_die(BURNT, [0, 0, 70000], players=3, rulings={"dice": 2}), "vegas.payout.ties", 11),
    (one_die("roll 3 3w 3w", [80000, 0], variants=["phantom"]), "vegas.phantom.share", 3),
    (one_die(WHITE, [80000, 0], variants=["phantom"]), "vegas.phantom.white-hand", 7),
)
def test_a_short_log_fails_by_its_clause_at_its_line(log, clause, line):
    assert [(f.clauses[0], f.line) for f in judged(log).failures] == [(clause, line)] * bool(clause)


@for_each("log, view", (RICOCHET, {"pot": -1}), (OPENING, {"won": [[10_000] * 999, []]}))
def test_an_absurd_value_is_a_fault_and_no_broken_line(log, view):
    assert judged([*log, {"view": view}]).failures[0].got.keys() == view.keys()


def test_a_roll_needs_the_piles_first():
    assert "a view of the piles" in judged([HEADER, ROLL]).failures[0].message


@for_each(
    "deck",
    lambda rng, bills: rng.sample([*bills, *[90000] * 9], len(bills)),
    lambda rng, bills: rng.choices(bills, k=len(bills)),
    lambda rng, bills: [bill for _ in range(6) for bill in rng.sample(bills, 10)],
)
def test_a_wrong_deck_is_one_fault_with_its_counts(deck):
    (failure,) = judged(played(count=4, deck=deck, shown=["casinos"])).failures
    assert "vegas.setup.deck" in failure.clauses[:2]
    assert ("The most of each" in failure.message) == (failure.clauses[0] == "vegas.setup.deck")


@for_each("rounds, games, fails", (3, 3, True), (3, 2, False), (4, 3, False))
def test_game_after_game_that_stops_at_the_same_payout(rounds, games, fails):
    log = [*played("three-rounds" * (rounds == 3), count=games, shown=["casinos", "money"])]
    assert likeliest(judged(log)) == ["vegas.end.four-rounds"] * (rounds < 4)  # By its old piles.
    for last, following in pairwise([*log, HEADER]):
        if "game" in following:
            del last["view"]["casinos"]
    assert likeliest(judged(log)) == ["vegas.end.four-rounds"] * fails


def test_abandoned_games_are_no_fault_and_a_short_log_says_what_it_cannot_show():
    report = judged(line for n in range(6) for line in islice(played(seed=n), 20 + 9 * n))
    assert report.ok
    assert "too short to show two bills missing" in str(report).split("\n\n")[-1]


@for_each(
    "name, switch",
    ("seven-dice", "dice=7"),
    ("three-rounds", "rounds=3"),
    ("first-player-never-moves", "first-player=fixed"),
    ("first-player-moves-backwards", None),
    ("only-one-die-is-placed", None),
    ("play-goes-anticlockwise", None),
    ("any-number-may-be-chosen", None),
    ("twenty-in-reserve", "chips=25"),
    ("passing-is-free", "passing=allowed"),
    ("purple-does-not-bind", None),
    ("orange-goes-back-to-its-owner", None),
    ("an-overshoot-fills-green", None),
    ("doubles-roll-again", None),
    ("captured-chips-go-to-the-pot", None),
    ("a-seven-may-be-a-total", None),  # A switch explains a special case of it.
)
def test_a_fault_is_reported_once_and_the_game_is_followed_past_it(name, switch):
    report = judged(islice(played(name, players=3), 200))
    (failure,) = report.failures
    # A move in spite of PURPLE breaks two of its clauses at once.
    clause = FAULTS[name]["clause"].replace("purple.first", "purple.total")
    assert (failure.clauses[0], failure.switches) == (clause, (switch,) * bool(switch))
    assert not any("after a fault" in note for note in report.not_checked)


@for_each(
    "name",
    "doubles-roll-again",
    "orange-does-not-freeze",
    "a-captured-chip-starts-again",
    "an-overshoot-starts-again",
)
def test_what_a_fault_does_to_a_void_match_or_to_the_stakes_is_no_second_fault(name):
    assert likeliest(judged(played(name, players=3, count=3))) == [FAULTS[name]["clause"]]


def test_a_switch_that_needs_several_values_is_not_named():
    games = (reference_game(2, Random(n), shown=MONEY, rulings={"rounds": n}) for n in (2, 3))
    (failure,) = judged(HEADER if "game" in line else line for g in games for line in g).failures
    assert (failure.clauses[0], failure.switches) == ("vegas.end.four-rounds", ())


def test_a_switch_that_fits_by_chance_leaves_no_trace():
    (failure,) = judged(played("the-card-moves-a-round-late", players=3, shown=MONEY)).failures
    assert (failure.switches, failure.expected, failure.got) == ((), {"turn": 1}, {"turn": 0})
    assert "keeps" not in str(failure)


def test_a_game_with_a_variant_goes_on_from_a_view_that_is_a_possible_position():
    log = list(islice(reference_game(2, Random(0), variants=["big-bills"]), 30))
    roll, placing = next(pair for pair in pairwise(log) if "place" in pair[1].get("action", ""))
    other = next(face for face in roll["action"].split()[1:] if face not in placing["action"])
    placing["action"] = f"place {other}"
    report = judged(log)
    assert likeliest(report) == ["vegas.turn.place"]
    assert not any("after a fault" in note for note in report.not_checked)


@for_each(
    "mix, players, count",
    ("first-player-never-moves three-rounds ties-cancel-only-at-the-top", 3, 4),
    ("the-earlier-seat-wins-a-tie the-poorest-starts a-die-is-lost-in-round-four", 4, 3),
    ("any-tie-voids-the-casino the-largest-bill-wins casino-six-needs-only-30k", 4, 3),
    ("the-fewest-dice-win a-six-plays-again the-poorest-wins", 3, 2),
    ("single-dice-never-tie only-the-first-is-paid five-rounds", 3, 4),
    ("seat-one-takes-what-is-left the-second-takes-the-smallest the-last-to-place-starts", 3, 8),
    ("one-die-is-too-few-to-win casino-one-gets-two-bills four-dice-at-most", 4, 8),
    ("only-one-die-is-placed the-poorest-wins", 2, 1),
    ("a-die-is-lost-in-round-four five-rounds", 2, 1),
    ("a-die-is-lost-in-round-four", 2, 1),
    ("three-rounds the-poorest-wins", 3, 2),
)
def test_each_fault_leads_one_failure_where_only_money_and_winners_show(mix, players, count):
    report = judged(played(mix, count=count, players=players, shown=MONEY))
    assert sorted(likeliest(report)) == sorted(FAULTS[name]["clause"] for name in mix.split())


def test_money_from_nowhere_is_one_fault_and_no_clause_is_blamed():
    log = [*played(count=20, players=3, shown=MONEY)]
    for view in (line["view"] for line in log if line.get("view", {}).get("winners")):
        view["money"][view["winners"][0]] += 180_000
    assert [failure.clauses for failure in judged(log).failures] == [()]


def test_a_game_that_cannot_be_followed_is_skipped_and_the_next_is_checked():
    report = judged([*OPENING, ROLL, *actions("place 5; place 1"), HEADER, piles([], *PILES[1:])])
    assert likeliest(report) == ["vegas.turn.choose", "vegas.deal.minimum"]
    assert any("1 line after a fault" in note and "line 5" in note for note in report.not_checked)


def test_a_filter_passes_only_what_was_reached_and_that_no_fault_could_hide():
    log, end = [*played("three-rounds", shown=MONEY)], ["vegas.end.four-rounds"]
    assert likeliest(judged(log, clauses=end)) == end
    assert judged(log, clauses=["vegas.payout"]).ok
    for lines, clauses in [
        (log[:-1], end),
        (log, ["vegas.payout", "ricochet.pot"]),
        ([*log[:-5], *actions("pass"), *log[-5:]], ["vegas.payout"]),
        (played(shown=["casinos"]), ["vegas.payout"]),
        (played("smallest-bill-first", count=2, shown=MONEY), ["vegas.payout.runners-up"]),
    ]:
        assert not judged(lines, clauses=clauses).ok


def test_a_known_failure_excuses_itself_alone(tmp_path):
    (known := tmp_path / "known").write_text("vegas.round.first-player\nvegas.setup.deck")
    report = judged(played("first-player-never-moves", shown=MONEY), known_failures=known)
    assert (report.ok, len(report.known), report.stale) == (True, 1, ("vegas.setup.deck",))
    log = played("first-player-never-moves the-earlier-seat-wins-a-tie", count=2, shown=MONEY)
    assert likeliest(judged(log, known_failures=known)) == ["vegas.payout.ties"]
    report = judged([HEADER, piles(*[[90000]] * 6), *OPENING * 30], known_failures=known)
    assert [failure.kind for failure in (*report.known, *report.failures)] == ["deal", "unfair"]
