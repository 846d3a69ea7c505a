"""The rules and the bots in plain sentences, so that a report can be read alone."""

from collections.abc import Iterable, Mapping

from simbattle.bots.registry import is_level
from simbattle.errors import counted, listed
from simbattle.game.rules import Rules
from simbattle.reports.tables import markdown_text
from simbattle.reports.wording.levels import about_bots
from simbattle.runs.setup import Run

TITLE = "The rules and the bots"
POINTER = f"[{TITLE}](#{TITLE.lower().replace(' ', '-')}) are described at the end."
_GAME = (
    "In a game, a bot fires at a hidden fleet until every ship is sunk, and is told whether each "
    "shot hits. The fewer shots it needs, the better it is."
)
LUCK = (
    "Taking the luck out corrects each game for how lucky its shots were. The mean stays unbiased, "
    "and its interval is narrower than the plain mean's."
)
WORTH = "The games' worth is the number of games that a plain mean would need to be as precise."
_SINKINGS = {
    "outline": "When a ship sinks, its cells are shown.",
    "length": "When a ship sinks, its length is told.",
    "bare": "A sinking is announced, but not which ship sank.",
    "none": "A sinking isn't announced.",
}
_PLACEMENTS = {
    "sequential": "Ships are placed at random one by one, the longest first.",
    "shortest-first": "Ships are placed at random one by one, the shortest first.",
    "uniform": "Every legal layout of the fleet is equally likely.",
    "edges": "Ships are placed at random, but tend to lie on the border.",
    "clustered": "Ships are placed at random, but tend to lie close together.",
    "spread": "Ships are placed at random, but tend to lie far apart.",
}


def _statements(rules: Rules, fleets: str) -> list[tuple[str, bool]]:
    """A sentence for each setting, and whether it needs saying when nothing suggests otherwise."""

    def either(is_on: bool, on: str, off: str) -> tuple[str, bool]:
        return on if is_on else off, is_on

    ships = "ships of lengths" if rules.fleet[1:] else "one ship of length"
    spacing = "Ships may touch." if rules.touching else "Ships never touch, even at a corner."
    numbered = "A miss, like a cell opened as water," if rules.numbers_opened_water else "A miss"
    return [
        (f"The board is {rules.width} cells wide and {rules.height} high.", True),
        (f"The fleet has {ships} {listed(map(str, rules.fleet))}.", True),
        ("Ships may touch only at a corner." if rules.corners else spacing, True),
        (fleets or _PLACEMENTS[rules.placement], True),
        either(rules.named_hits, "Each hit tells which ship it struck.", "A hit names no ship."),
        (_SINKINGS[rules.sunk], True),
        either(
            rules.open_water,
            "The water around a sunk ship is opened, at no cost in shots.",
            "No water is opened around a sunk ship.",
        ),
        either(
            rules.shows_numbers,
            f"{numbered} shows a number: how many of its eight neighbours are ship cells.",
            "A miss shows no number.",
        ),
        either(rules.zeros_open, "A miss that shows 0 opens its neighbours.", "A 0 opens nothing."),
        either(rules.shoot_again, "A hit earns another shot in that turn.", "A turn is one shot."),
        either(rules.repeats, "A repeated shot is allowed, and wasted.", "No shot is repeated."),
        either(
            rules.max_shots is not None,
            f"A game ends unfinished after {counted(rules.most_shots, 'shot')}.",
            "A game has no limit.",
        ),
    ]


def rules_in_words(rules: Rules, fleets: str = "") -> str:
    """`fleets` says where they come from, if the rules' placement doesn't draw them."""
    return " ".join(sentence for sentence, is_needed in _statements(rules, fleets) if is_needed)


def _listed_fleets(run: Run) -> str:
    fleets = run.setup.fleets
    return f"The games are on {counted(fleets.count, 'listed fleet')}." if fleets else ""


def _rule_set(run: Run, first: Run) -> str:
    """A preset's later variants are told by how they differ from its first."""
    if run is first:
        return rules_in_words(run.rules, _listed_fleets(run))
    ours, theirs = (dict(_statements(each.rules, _listed_fleets(each))) for each in (run, first))
    own = " ".join(sentence for sentence in ours if sentence not in theirs)
    return f"Like {first.rules_name}" + (f", except that {own[0].lower()}{own[1:]}" if own else ".")


def rule_sets(runs: Iterable[Run]) -> dict[str, str]:
    """In words, by name."""
    firsts: dict[str, Run] = {}
    return {
        name: _rule_set(run, firsts.setdefault(run.rules.preset, run))
        for name, run in {run.rules_name: run for run in runs}.items()
    }


def _is_renamed(run: Run) -> bool:
    """Whether the user gave a built-in bot a name that doesn't say which it is."""
    bot = run.setup.bot
    is_plain = is_level(run.label) or run.label.startswith(bot.spec.partition(":")[0])
    return bool(bot.traits.description) and not is_plain


def glossary(rules: Mapping[str, str], runs: list[Run]) -> list[str]:
    """Blocks of Markdown. A built-in bot has one item, however many of its variants played."""
    bots: dict[str, dict[str, None]] = {}
    for sentences in filter(None, (run.setup.bot.traits.description for run in runs)):
        bots.setdefault(sentences[0], {}).update(dict.fromkeys(sentences))
    renamed = dict.fromkeys(
        f"{run.label} is {run.setup.bot.spec}." for run in runs if _is_renamed(run)
    )
    return [
        f"## {TITLE}",
        _GAME,
        "\n".join(f"- **{markdown_text(name)}**: {markdown_text(rules[name])}" for name in rules),
        markdown_text(
            " ".join(
                filter(
                    None, ["These built-in bots played." * bool(bots), *renamed, about_bots(runs)]
                )
            )
        ),
        "\n".join(f"- {markdown_text(' '.join(sentences))}" for sentences in bots.values()),
    ]
