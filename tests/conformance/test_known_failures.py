"""A known-failures file is read as a record is."""

import pytest

from dicespec import InputError
from dicespec.conformance.report import load_known

TEXT = "# Known\n[vegas.payout.ties]  # No ties yet.\n\n\xa0Vegas.Deal\u200b\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_encoding_makes_no_difference(tmp_path, encoding, newline):
    (path := tmp_path / "known.txt").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert load_known(path) == ("vegas.payout.ties", "vegas.deal")


def test_a_title_is_refused_in_one_short_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "known.txt").write_text("Known failures\nvegas.deal\n")
    with pytest.raises(InputError) as refusal:
        load_known("known.txt")
    assert str(refusal.value) == (
        "known.txt, line 1: unknown clause 'known failures'; none has a name like it "
        "(a comment starts with #)"
    )
