import pytest

from simbattle.runs.execution import chunks


@pytest.fixture
def played(monkeypatch):
    """Each game that this process plays, by its bot and its number."""
    games, play = [], chunks._stretches

    def counting(player, chunk):
        spec = chunk.setup.bot.spec
        games.extend((spec, i) for i in range(chunk.start, chunk.stop) if i not in chunk.skip)
        return play(player, chunk)

    monkeypatch.setattr(chunks, "_stretches", counting)
    return games
