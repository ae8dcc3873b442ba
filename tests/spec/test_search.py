"""The search finds clauses by a player's words."""

import tomllib
from pathlib import Path

import pytest

from dicespec import InputError
from dicespec.core.catalogue import clauses, spec_directory
from dicespec.core.lookup import find_clauses

QUESTIONS = tomllib.loads(Path(__file__).with_name("questions.toml").read_text(encoding="utf-8"))
WORDS = tomllib.loads((spec_directory() / "words.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_players_question_finds_its_answer_first(question):
    assert find_clauses(question)[0].id in QUESTIONS[question]


def test_every_title_finds_its_clause():
    for clause in clauses().values():
        assert clause in find_clauses(clause.title)


@pytest.mark.parametrize(
    "forms", ["skip skips skipped skipping", "capture captured capturing", "50k $50,000 50000"]
)
def test_the_forms_of_a_word_find_the_same_clauses(forms):
    assert len({frozenset(find_clauses(form)) for form in forms.split()}) == 1


@pytest.mark.parametrize("question", ["how do I castle in chess", "dice tower", "poker chips"])
def test_a_question_about_something_else_is_refused(question):
    with pytest.raises(InputError, match="no clause has the words"):
        find_clauses(question)


def test_a_slip_in_a_players_word_is_mended():
    with pytest.raises(InputError, match="did you mean 'how do i bounce'"):
        find_clauses("how do I bouce")


def test_every_entry_of_the_index_leads_to_its_clause():
    for name, entries in WORDS["index"].items():
        for entry in entries:
            assert clauses()[name] in find_clauses(entry)[:4], entry


def test_every_synonym_stands_for_a_word_that_finds_something():
    assert all(map(find_clauses, WORDS["synonyms"]))
