"""The share of games that end on each shot."""

from simbattle.errors import listed
from simbattle.exact import random_fire
from simbattle.game.rules import Rules
from simbattle.reports.charts.chart import Chart
from simbattle.reports.charts.curves import Axis, Curve
from simbattle.reports.charts.distributions import Distributions, bin_width_for
from simbattle.reports.charts.options import Phrase
from simbattle.reports.kinds.kind import Kind
from simbattle.reports.kinds.series import Series, best_first, by_rules, title_for


def chart(all_series: list[Series], about: Phrase) -> Chart:
    curves = [s.curve(s.shots.shares, note=s.mean_text) for s in best_first(all_series)]
    exact = {
        (each.rules, each.name): _exact_chances(each, each.random_under)
        for each in all_series
        if each.random_under
    }
    adjusted = list(dict.fromkeys(each.name for each in all_series if each.is_luck_out))
    key = " Beside each name is its mean, with the 95% interval"
    if all(each.is_luck_out for each in all_series):
        key += " and with the luck taken out"
    elif adjusted:
        key += f"; the luck is taken out for {listed(adjusted)}"
    key += ". The small dots are random fire's exact chances." if exact else "."
    return Distributions(
        title_for("Distribution of shots per game", all_series),
        (about, key),
        by_rules(curves),
        Axis("shots", "shots to sink the fleet"),
        Axis("share", "share of games", "share"),
        usual_width=bin_width_for([(each.shots.sd, each.shots.games) for each in all_series]),
        games={(each.rules, each.name): each.shots.games for each in all_series},
        exact=exact,
    )


def _exact_chances(series: Series, rules: Rules) -> Curve:
    shots, chances = zip(*sorted(random_fire.finishing_chances(rules).items()), strict=True)
    return Curve(series.name, series.of, shots, list(map(float, chances)))


KIND = Kind(chart_of_series=chart, for_each_rule_set=True, x_axis="shots")
