import pytest

from simbattle.runs.execution import chunks


@pytest.fixture
def played(monkeypatch):
    """Each game that this process plays, by its bot and its number."""
    games, play = [], chunks._play

    def counting(player, setup, start, stop, with_cells):
        games.extend((setup.bot.spec, game) for game in range(start, stop))
        return play(player, setup, start, stop, with_cells)

    monkeypatch.setattr(chunks, "_play", counting)
    return games
