"""What a failure says, and how a run is narrowed."""

import json

import pytest

from dicespec import InputError, RuleViolation
from dicespec.conformance import Server, check
from dicespec.conformance.report import load_known
from dicespec.core.catalogue import clauses
from dicespec.formats import replay
from tests.conformance.planting import BRIEFLY, FAULTS, altered, patched, plain, planted, without


def failures(program, *clauses):
    return check(program, game="ricochet", clauses=clauses, **BRIEFLY).failures


def test_a_failure_has_a_short_game_the_difference_and_the_clause():
    report = check(planted(FAULTS["red-returns-the-chip"]), clauses=["ricochet.red"], **BRIEFLY)
    (failure,) = report.failures
    assert failure.clauses[0] == "ricochet.red.pot"
    assert len(failure.actions) <= 4
    assert failure.expected["pot"] > failure.got["pot"] == 0
    assert failure.times > 1
    assert not failure.switches
    assert clauses()["ricochet.red.pot"].text.split()[0] in str(failure)
    assert failure.record.expect["pot"] == failure.expected["pot"]
    assert len(str(report).splitlines()) < 15
    assert report.not_checked
    assert "Not checked" not in str(report)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('elif colour == "R":', 'elif colour == "R" and to == square + pips:'),
        ('if colour == "B":', 'if colour == "B" and self.lane[square] != "B":'),
        ("if not legal or (", 'if not legal - {"take-pot"} or ('),
    ],
)
def test_no_switch_is_offered_that_other_replies_rule_out(old, new):
    (failure,) = check(patched(old, new, "ricochet"), game="ricochet", games=1).failures
    assert not failure.switches


def test_lost_bills_are_traced_back_to_where_they_went():
    old = "pile.remove(bill)"
    new = f"{old}\n                else:\n                    {old}"
    program = patched(old, new)
    (failure,) = check(program, variants=["phantom"], **BRIEFLY).failures
    assert "vegas.phantom.returned" in failure.clauses[:2]


def test_another_deck_is_named():
    program = without(planted(FAULTS["a-90k-bill-short"]), "variants")
    (failure,) = check(program, game="las-vegas", **BRIEFLY).failures
    assert failure.switches[0].endswith("80000:5,90000:4")


def test_true_is_not_one():
    def boolean(reply):
        if reply["view"]["turn"] == 1:
            reply["view"]["turn"] = True

    assert failures(altered(boolean), "ricochet.turn")[0].got["turn"] is True


@pytest.mark.parametrize(
    "change",
    [
        lambda reply: reply["legal"].extend(reply["legal"]),
        lambda reply: reply["view"]["chips"][0].reverse(),
    ],
)
def test_a_slip_of_form_is_one_failure_and_blames_no_rule(change):
    (failure,) = failures(altered(change), "ricochet.red")
    assert (failure.kind, failure.clauses) == ("form", ())


@pytest.mark.parametrize(
    "junk", [None, 3, "x", [[[]]], [None] * 6, [{"dice": 1e999}] * 6, "x" * 9999]
)
def test_junk_in_any_field_fails_cleanly(junk):
    for name in ("casinos", "won", "legal"):

        def spoil(reply, name=name):
            (reply if name == "legal" else reply["view"])[name] = junk

        program = plain(altered(spoil))
        report = check(program, clauses=["vegas.turn.skip"], players=3, games=0)
        if not (junk is None and name == "legal"):
            assert report.failures or "outside the clause filter" in str(report)
        assert len(json.dumps(report.as_json(), allow_nan=False)) < 9_000


def test_a_refusal_that_changes_the_game():
    server = Server()

    def hasty(request):
        reply = server(request)
        if reply.get("clause") == "ricochet.pot.doubles":
            server({"op": "apply", "action": hasty.legal[0]})
        hasty.legal = reply.get("legal") or getattr(hasty, "legal", None)
        return reply

    (failure,) = check(hasty, game="ricochet", players=2, games=3).failures
    assert (failure.kind, failure.clauses[0]) == ("changed", "ricochet.pot.doubles")
    assert "take-pot" in failure.actions
    assert replay(failure.record).ok


def test_a_program_that_accepts_everything_is_told_how_to_say_so():
    server = Server()

    def lax(request):
        reply = server(request)
        lax.last = lax.last if "refused" in reply else reply
        return lax.last

    (failure,) = failures(lax)
    assert '"refuses": false' in failure.message


def test_a_crash_in_one_rule_names_that_rule():
    (failure,) = failures(patched("self.pot += 1", "raise LookupError('no POT')", "ricochet"))
    assert (failure.kind, failure.clauses[0]) == ("crash", "ricochet.red.pot")
    assert "no POT" in failure.stderr


def test_a_crash_on_a_position_does_not_end_the_run():
    server, options = Server(), BRIEFLY | {"clauses": ["vegas.turn.skip", "ricochet.red"]}
    report = check(lambda request: 1 / 0 if "position" in request else server(request), **options)
    assert [failure.kind for failure in report.failures] == ["crash"]
    assert len(report.checked) == 2


def test_known_failures_pass_and_stale_ones_are_named(tmp_path):
    known = tmp_path / "known.txt"
    known.write_text("\ufeff# To mend.\r\nricochet.red  # soon\r\n[ricochet.pot.take]\r\n", "utf-8")
    red, blue = FAULTS["red-returns-the-chip"], FAULTS["captured-chips-go-to-the-pot"]
    options = {"known_failures": known, "clauses": ["ricochet.red.pot", "ricochet.blue"], **BRIEFLY}
    report = check(planted(red), **options)
    assert (report.ok, len(report.known), report.stale) == (True, 1, ("ricochet.pot.take",))
    assert not check(planted(red, blue), **options).ok


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_known_failures_file_is_read_as_a_record_is(tmp_path, newline):
    text = "\ufeff# Known\n[vegas.payout.ties]  # No ties yet.\n\n\xa0Vegas.Deal\u200b\n"
    (known := tmp_path / "known.txt").write_text(text, "utf-8", newline=newline)
    assert load_known(known) == ("vegas.payout.ties", "vegas.deal")
    known.write_text("\nricochet.red.pott\n", newline=newline)
    with pytest.raises(InputError, match=r"line 2: .* mean 'ricochet\.red\.pot'.* starts with #"):
        check(Server(), known_failures=known)


def test_a_clause_filter_keeps_to_its_clauses():
    program = planted(FAULTS["start-chips-do-not-count"])
    assert not check(program, clauses=["ricochet.end"], **BRIEFLY).ok
    assert check(program, clauses=["ricochet.red.pot"], **BRIEFLY).ok
    base_only = without(Server(), "variants")
    assert not check(base_only, clauses=["boulevard.kickers"], games=1).ok


def test_pinned_options_are_in_every_start_request():
    server, starts = Server(), set()

    def spy(request):
        if request["op"] != "apply":
            starts.add(json.dumps([request.get(key) for key in ("game", "variants", "rulings")]))
        return server(request)

    options = {"variants": ["Kickers"], "rulings": {"tie-break": "shared"}, **BRIEFLY}
    assert check(spy, clauses=["boulevard.kickers.kick"], **options).ok
    assert starts == {'["las-vegas", ["kickers"], {"tie-break": "shared"}]'}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"game": "vegas"}, "did you mean 'las-vegas'"),
        ({"variants": ["fantom"]}, "did you mean 'phantom'"),
        ({"rulings": {"refil": "never"}}, "did you mean 'refill'"),
        ({"rulings": {"refill": "sometimes"}}, "'each-match', 'never'"),
        ({"variants": ["solitaire", "kickers"]}, "combines only"),
        ({"players": 11}, "not 11"),
        ({"clauses": ["vegas.payot"]}, "did you mean 'vegas.payout'"),
        ({"clauses": ["vegas"], "game": "ricochet"}, "no clause in the filter"),
        ({"games": -1}, "at least 0"),
        ({"timeout": 0}, "more than 0"),
    ],
)
def test_options_that_cannot_be_used(options, words):
    with pytest.raises((InputError, RuleViolation), match=words):
        check(Server(), **options)


def test_a_report_is_printed_though_its_records_cannot_be_saved(dicespec, tmp_path, monkeypatch):
    report = check(planted(FAULTS["red-returns-the-chip"]), clauses=["ricochet.red"], **BRIEFLY)
    monkeypatch.setattr("dicespec.cli.check.check", lambda *_, **__: report)
    (mine := tmp_path / "ricochet.red.pot.toml").write_text("mine")
    result = dicespec("check", "--save", mine / "folder", "--", "program")
    assert (result.status, result.out) == (2, f"{report}\n")
    assert "ricochet.red.pot-2.toml" in dicespec("check", "--save", tmp_path, "--", "program").out
    assert mine.read_text() == "mine"
