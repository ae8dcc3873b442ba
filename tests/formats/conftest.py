import pytest


@pytest.fixture
def referee(dicespec, tmp_path):
    """Run ``dicespec replay`` on a record's text or bytes."""

    def call(record, *options):
        path = tmp_path / "game.toml"
        path.write_bytes(record if isinstance(record, bytes) else record.encode())
        return dicespec("replay", path, *options)

    return call
