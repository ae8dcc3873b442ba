"""A slip in an adapter is named, and what an adapter stands in for is not called checked."""

import re
from random import Random

import pytest

from dicespec.conformance import Server, check
from tests.conformance.planting import BRIEFLY, altered, patched, plain
from tests.conformance.programs import ricochet, vegas


def asked(change, program):
    return lambda request: program(change(request))


def thousands(reply):
    view = reply["view"]
    for casino in view["casinos"]:
        casino["bills"] = [bill // 1000 for bill in casino["bills"]]
    view["money"] = [dollars // 1000 for dollars in view["money"]]


def from_one(name):
    def change(reply):
        view = reply["view"]
        if view[name] is not None:
            view[name] = view[name] + 1 if name == "turn" else [seat + 1 for seat in view[name]]

    return change


def with_white_dice():
    return asked(lambda request: request | {"variants": ["phantom"]}, Server())


def own_dice(program, *, seeded):
    rng = Random(0)

    def change(request):
        if seeded and request["op"] == "start":
            rng.seed(0)
        if not (action := request.get("action", "")).startswith("roll"):
            return request
        return request | {"action": re.sub(r"\d", lambda _: rng.choice("123456"), action)}

    return asked(change, program)


def with_faces(faces, program):
    def change(request):
        if not (action := request.get("action", "")).startswith("roll"):
            return request
        return request | {"action": action.translate(str.maketrans("123456", faces))}

    return asked(change, program)


def own_deck(*, seeded):
    rng = Random(0)

    def change(request):
        bills = sorted(request.get("bills", ()))
        (Random(0) if seeded else rng).shuffle(bills)
        return {**request, "bills": bills} if request["op"] == "start" else request

    return asked(change, vegas.Program(takes_deck=True))


SLIPS = {
    "shows thousands": (lambda: altered(thousands), "1,000s of dollars"),
    "takes thousands": (lambda: patched("{k * 1000: count", "{k: count"), "1,000s of dollars"),
    "turns": (lambda: altered(from_one("turn")), "seats from 1"),
    "winners": (lambda: altered(from_one("winners")), "seats from 1"),
    "white dice": (with_white_dice, "plays 'phantom'"),
    "hidden white dice": (
        lambda: altered(lambda reply: reply["view"].pop("white"), with_white_dice()),
        "plays 'phantom'",
    ),
    "dice": (lambda: own_dice(vegas.Program(), seeded=False), "not use the dice"),
    "seeded dice": (lambda: own_dice(vegas.Program(True), seeded=True), "not use the dice"),
    "deck": (lambda: own_deck(seeded=False), "not deal the bills"),
    "seeded deck": (lambda: own_deck(seeded=True), "not deal the bills"),
    "ricochet turns": (lambda: altered(from_one("turn"), ricochet.Program()), "seats from 1"),
    "ricochet dice": (lambda: own_dice(ricochet.Program(), seeded=False), "not use the dice"),
    "reversed faces": (lambda: with_faces("654321", Server()), "a 1 as a 6"),
    "ricochet seeded": (lambda: own_dice(ricochet.Program(), seeded=True), "not use the dice"),
}


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_named_and_blames_no_rule(name):
    program, words = SLIPS[name]
    game = "ricochet" if name.startswith("ricochet") else "las-vegas"
    section = f"{game.removeprefix('las-')}.end.shared"
    (failure,) = check(plain(program()), game=game, clauses=[section], **BRIEFLY).failures
    assert (failure.kind, failure.clauses) == ("slip", ())
    assert words in failure.message


def test_a_ricochet_die_with_no_six_breaks_the_rule_of_the_roll():
    program = with_faces("123455", ricochet.Program())
    (failure,) = check(program, game="ricochet", **BRIEFLY).failures
    assert failure.clauses == ("ricochet.turn.roll",)
    assert "never rolls a 6" in failure.message


def test_a_start_that_does_not_reset_the_game_blames_no_rule():
    pots = iter(range(1000))

    def leak(reply):
        reply["view"]["pot"] *= 1 + (reply["view"]["pot"] > 0 and next(pots) == 8)

    (failure,) = check(altered(leak), clauses=["ricochet.red"], **BRIEFLY).failures
    assert (failure.clauses, "'start' reset" in failure.message) == ((), True)


def trusting_chance(says, *, raises=False):
    server = Server()

    def program(request):
        reply = server(request)
        if "refused" in reply and request.get("action", "").startswith(("roll", "deal")):
            assert not raises
            reply = program.last
        program.last = reply if "view" in reply else program.last
        return reply | says if request["op"] == "start" else reply

    program.last = None
    return plain(program)


def test_a_program_may_refuse_choices_and_trust_chance():
    program = trusting_chance({"refuses": "choices"}, raises=True)
    report = check(program, clauses=["vegas.turn.choose"], **BRIEFLY)
    assert report.ok
    notes = "\n".join(report.not_checked)
    assert all(words in notes for words in ("illegal rolls, deals", "vegas.setup.deck"))

    need = 'need(action in self.legal(), "not a legal choice")'
    lax = patched(need, "pass")
    says = altered(lambda reply: reply.update(refuses="choices"), lax)
    assert check(plain(says), clauses=["vegas.turn.choose"], **BRIEFLY).failures


@pytest.mark.parametrize("raises", [False, True])
def test_a_program_that_trusts_chance_is_told_how_to_say_so(raises):
    (failure,) = check(trusting_chance({}, raises=raises), game="las-vegas", **BRIEFLY).failures
    assert '"refuses": "choices"' in failure.message


def test_the_deck_is_not_checked_in_a_program_that_is_given_it():
    asked_for = {"clauses": ["vegas.setup.deck", "vegas.deal.minimum"], **BRIEFLY}
    report = check(plain(vegas.Program(takes_deck=True)), **asked_for)
    assert (report.ok, report.unreached) == (False, ("vegas.setup.deck",))
    (line,) = (line for line in report.not_checked if "stands in for the deck" in line)
    assert "vegas.deal.random" in line
    assert "boulevard" not in line
    assert check(plain(vegas.Program()), **asked_for).ok
