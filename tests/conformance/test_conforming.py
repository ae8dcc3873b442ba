"""No style that the protocol allows raises an alarm, and what a style leaves out is named."""

import pytest

from dicespec.conformance import Server, check
from tests.conformance.planting import BRIEFLY, altered, plain, without
from tests.conformance.programs import ricochet, vegas


def deaf_to(*keys):
    server = Server()
    return lambda request: server({k: v for k, v in request.items() if k not in keys})


def unchecked(program, **options):
    report = check(program, **options)
    assert report.ok, str(report)
    return "\n".join(report.not_checked)


def test_the_reference_is_checked_in_full():
    assert unchecked(Server(), games=2) == ""


@pytest.mark.parametrize(
    ("program", "told"), [(vegas.Program(True), {}), (ricochet.Program(), {"game": "ricochet"})]
)
def test_an_independent_program_agrees(program, told):
    """One that deals from the list is sent no deal, and the other takes every game for its own."""

    def ask(request):
        assert not request.get("action", "").startswith("deal")
        return program(request | told)

    notes = unchecked(ask, games=4, seed=1)
    assert ("the program shows another game" if told else "whole games: unsupported") in notes
    assert "phantom" not in notes


@pytest.mark.parametrize(
    ("key", "clause", "names"),
    [
        ("position", "vegas.turn.skip", "'position'"),
        ("position", "ricochet.red", "'position'"),
        ("first", "vegas.turn.skip", "'first'"),
        ("first", "ricochet.red", "'first'"),
        ("rulings", "vegas.end", "tie-break"),
        ("rulings", "ricochet.match", "match-pot"),
        ("variants", "boulevard vegas.phantom", "big-bills kickers phantom scaled-minimum"),
    ],
)
def test_a_field_that_is_silently_ignored_is_found_out(key, clause, names):
    report = check(deaf_to(key), clauses=clause.split(), players=2, games=0)
    ignored = " ".join(line for line in report.not_checked if "the program ignores it" in line)
    assert not report.failures
    assert all(name in ignored for name in names.split())


def test_what_is_refused_outright_is_not_checked():
    program = without(Server(), "variants", "rulings", "position")

    def blunt(request):
        reply = program(request)
        return {"refused": "no"} if "unsupported" in reply or request["op"] == "payout" else reply

    notes = unchecked(blunt, game="las-vegas", **BRIEFLY)
    assert all(words in notes for words in ("'payout'", "'position'", "phantom", "tie-break"))


def test_only_some_player_counts():
    server = Server()

    def for_three(request):
        return server(request) if request.get("players", 3) == 3 else {"unsupported": "three"}

    notes = unchecked(for_three, clauses=["ricochet.red"], games=1)
    assert "games for 2 and 4: unsupported" in notes


def test_a_program_that_does_not_validate_is_sent_nothing_illegal():
    server = Server()

    def trusting(request):
        reply = server(request)
        assert "refused" not in reply
        return {**reply, "refuses": False}

    assert "illegal actions" in unchecked(trusting, game="ricochet", **BRIEFLY)


@pytest.mark.parametrize("takes_deck", [False, True])
def test_a_program_that_shows_only_the_money(takes_deck):
    def strip(reply):
        del reply["legal"]
        reply["view"] = {"money": reply["view"]["money"]}

    program = plain(altered(strip, vegas.Program(takes_deck)))
    notes = unchecked(program, game="las-vegas", **BRIEFLY)
    assert all(f"'{name}'" in notes for name in ("casinos", "expects", "legal", "winners"))


def test_a_style_of_its_own():
    def restyle(reply):
        view = reply["view"]
        reply |= {"refused": None, "took": 0.1, "legal": reply["legal"][::-1]}
        view |= {"roll": {"dice": [1]}, "mood": True, "pot": float(view["pot"])}
        if view["expects"] is None:
            held = [
                len(chips) + off for chips, off in zip(view["chips"], view["reserve"], strict=True)
            ]
            view |= {"turn": 0, "greens": [5, 5], "chips": [[], []], "reserve": held}

    assert unchecked(altered(restyle), game="ricochet", **BRIEFLY) == ""


def test_only_payout():
    program = without(Server(), "game")
    assert "las-vegas: whole games" in unchecked(program)
    assert not check(program, game="ricochet").ok
    assert not check(program, variants=["kickers"]).ok


@pytest.mark.parametrize(
    "reply", [{"unsupported": "no"}, {"refused": "no"}, {}, {"view": {}, "refuses": False}]
)
def test_a_run_that_checked_nothing_is_not_a_pass(reply):
    report = check(lambda _: reply, **BRIEFLY)
    assert not report.ok
    assert str(report).endswith("nothing was checked.")


def test_opening_tables_and_refusals_alone_are_not_a_pass():
    only_starts = without(Server(), "action")
    blank = altered(lambda reply: reply.update(view={}, legal=None))
    for program in (only_starts, blank):
        report = check(plain(program), game="ricochet", **BRIEFLY)
        assert (report.ok, report.checked) == (False, ())


def test_a_clause_whose_fields_are_left_out_is_not_checked():
    def no_result(reply):
        if reply["view"]["expects"] is None:
            del reply["view"]["winners"]

    report = check(altered(no_result), clauses=["ricochet.end.shared"], **BRIEFLY)
    assert not report.ok
    assert "ricochet.end.shared" in " ".join(report.not_checked)

    turns = altered(lambda reply: reply.update(view={"turn": reply["view"]["turn"]}))
    notes = unchecked(turns, game="ricochet", **BRIEFLY)
    assert all(f"ricochet.{name}" in notes for name in ("blue", "red", "pot.take", "end"))
    assert "ricochet.turn.order" not in notes
