"""A recorded game as a picture or an animation."""

from dataclasses import replace

from simbattle.analysis.recording import Recording
from simbattle.files.outputs import SealedOutput
from simbattle.game.cells import NO_CELL
from simbattle.reports.charts.figures import render
from simbattle.reports.charts.game import BoardInPlay, animation
from simbattle.reports.charts.options import ChartOptions, Name, chart_format
from simbattle.reports.images import ChartPaths
from simbattle.reports.wording.narration import describe


def picture(recording: Recording, shot: int | None) -> BoardInPlay:
    """The game after so many shots, or the whole of it."""
    run, view = recording.run, recording.views[-1 if shot is None else shot]
    game = Name(run.label), " under ", Name(run.rules_name)
    about = game, f", seed {run.setup.seed}, game {recording.game}."
    last = view.history[-1].cell if view.history else NO_CELL
    whole = BoardInPlay(
        recording.ending.partition(":")[0].rstrip("."),
        (about, " The small numbers give the order of the shots."),
        view.board,
        # So that every moment has one key.
        frozenset(mark for each in recording.views for row in each.board for mark in row),
        pointer=(None if last is NO_CELL else last, "last shot"),
        layout=recording.layout,
    )
    if shot is None:
        shots = enumerate(view.history, start=1)
        order = {each.cell: number for number, each in shots if each.result != "wasted"}
        return replace(whole, order=order, key=frozenset("".join(view.board)))
    said = f"Shot {shot}: {describe(view.rules, view.history)}" if shot else "Before the first shot"
    scale = "" if recording.heat[0] is None else "the bot's heat for its next shot"
    return replace(whole, title=said, caption=about, heat=recording.heat[shot], scale_label=scale)


def save(
    recording: Recording,
    files: dict[str, SealedOutput],
    shot: int | None,
    chart_options: ChartOptions,
    delay: float,
) -> ChartPaths:
    chart_options.check_names([recording.run.label, recording.run.rules_name])
    for theme, file in files.items():
        look = replace(chart_options, theme=theme)
        if file.path.suffix.lower() == ".gif":
            shots = range((recording.shots if shot is None else shot) + 1)
            file.write(animation([picture(recording, n) for n in shots], look, delay))
        else:
            file.write(render(picture(recording, shot), chart_format(file.path), look))
    return ChartPaths(*(file.path for file in files.values()))
