"""The directed cases as JSON files. ``spec/vectors/README.md`` describes their format."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from dicespec.conformance.examiner import start_request
from dicespec.conformance.server import reply_at
from dicespec.core.catalogue import spec_directory, spec_version
from dicespec.engine.fields import is_numbered
from dicespec.engine.protocol import Casino, Message
from dicespec.formats import Record
from dicespec.formats.records import steps_of
from dicespec.games import GAMES
from dicespec.kits import kit_for
from dicespec.scenarios import Case, cases, payout_cases


def files() -> dict[str, str]:
    """Return the text of every file in ``spec/vectors``, by its name."""
    texts = {"README.md": (spec_directory() / "vectors" / "README.md").read_text(encoding="utf-8")}
    for game in GAMES.values():
        for book in game.BOOKS:
            chosen = [case for case in cases(game) if case.name.startswith(f"{book}/")]
            texts[f"{book}.json"] = _document(_game_vectors(chosen))
    texts["payout.json"] = _document(
        {
            "name": case.name,
            "clauses": case.clauses,
            "request": Casino(case.bills, case.dice, case.white).request(),
            "expect": {"won": case.won},
        }
        for case in payout_cases()
    )
    return texts


def _game_vectors(chosen: Sequence[Case]) -> Iterator[Message]:
    for index, case in enumerate(chosen):
        actions = case.record.actions
        base = max(
            (earlier for earlier in chosen[:index] if _leads_to(earlier.record, case.record)),
            key=lambda earlier: len(earlier.record.actions),
            default=None,
        )
        fields = {
            "name": case.name,
            "clauses": case.clauses,
            "request": start_request(case.record),
            "after": base and base.name,
            "actions": actions[len(base.record.actions) :] if base else actions,
            "expect": _reply(case),
        }
        yield {key: value for key, value in fields.items() if value}


def _leads_to(earlier: Record, later: Record) -> bool:
    """Whether one game is the start of another, and long enough to be worth not repeating."""
    length = len(earlier.actions)
    return (
        6 < length < len(later.actions)
        and earlier.actions == later.actions[:length]
        and (earlier.players, earlier.position) == (later.players, later.position)
        and "refused" not in earlier.expect
    )


def _reply(case: Case) -> Message:
    """Keep, of the last reply, what the case names and whatever else its point changes."""
    if "refused" in (expect := case.record.expect):
        return {"refused": expect["refused"]}
    tables = [case.record.start(), *(step.after for step in steps_of(case.record))]
    reply = reply_at(after := tables[-1])
    view, old = reply["view"], reply_at(tables[case.point - 1])["view"] if case.point else {}
    if after.is_over:
        return {"view": {name: view[name] for name in kit_for(after.setup).protocol.result}}
    changed = {name for name in old if old[name] != view[name] and not is_numbered(old[name])}
    kept = {
        name: _named(value, expect[name]) if is_numbered(value) else value
        for name, value in view.items()
        if name in {"expects", *changed - {"roll"}, *expect}
    }
    return {"view": kept, "legal": reply["legal"]} if reply["legal"] else {"view": kept}


def _named(items: list[Message], named: Mapping[str, Message] | list[Message]) -> list[Message]:
    if isinstance(named, Mapping):
        named = [named.get(str(number), {}) for number in range(1, len(items) + 1)]
    return [{key: item[key] for key in keys} for item, keys in zip(items, named, strict=True)]


def _document(vectors: Iterable[Message]) -> str:
    """Lay a file out for review, with a line for each field."""
    fields = ([f'"{name}": {json.dumps(each[name])}' for name in each] for each in vectors)
    entries = ",\n".join(" {" + ",\n  ".join(lines) + "}" for lines in fields)
    return f'{{"format": 1, "spec": "{spec_version()}", "vectors": [\n{entries}\n]}}\n'
