"""The built-in bots, their options and the levels. Importing this loads no compiler.

A bot named `x` is the module `simbattle.bots.x`, which declares an `engine.players.Policy`.
"""

import math
from collections.abc import Callable, Container
from dataclasses import dataclass

from simbattle.errors import InputError
from simbattle.game.rules import Rules

OptionValue = bool | int | float
_SWITCH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)


@dataclass(frozen=True)
class BotOption:
    """The default's type is the option's: a switch, a whole number or a decimal."""

    name: str
    default: OptionValue
    meaning: str
    lowest: float = 0
    highest: float = 1
    decimals: int | None = None

    @property
    def allowed(self) -> str:
        if isinstance(self.default, bool):
            return "true or false"
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        steps = f", in steps of {10**-self.decimals:g}" if self.decimals else ""
        return f"{kind} from {self.lowest:,} to {self.highest:,}{steps}"

    @property
    def description(self) -> str:
        default = str(self.default).lower()
        return f"Its option {self.name} ({default} by default) means: {self.meaning}."

    def parse(self, text: str) -> OptionValue:
        value = self._value(text.strip().lower())
        if value is None:
            raise InputError(f"{self.name} must be {self.allowed}, not {text.strip()!r}.")
        return value

    def _value(self, text: str) -> OptionValue | None:
        if isinstance(self.default, bool):
            return _SWITCH.get(text)
        try:
            number = float(text)
        except ValueError:
            return None
        if not (math.isfinite(number) and self.lowest <= number <= self.highest):
            return None
        if isinstance(self.default, int):
            return int(number) if number.is_integer() else None
        return (
            abs(number) if self.decimals is None or round(number, self.decimals) == number else None
        )


SINKINGS, NAMES, NUMBERS = "sinkings", "the names of hit ships", "the numbers"
"""What rules may tell, besides hit or miss."""
_USUAL_BENCH_PRESET = "sea-battle-touching"


@dataclass(frozen=True)
class Definition:
    name: str
    summary: str
    """What it does, to follow its name in a sentence."""
    options: tuple[BotOption, ...] = ()
    ignores: Callable[[dict[str, OptionValue]], set[str]] = lambda options: set()
    """What its code never reads, given its options."""
    check: Callable[[dict[str, OptionValue], Rules], None] = lambda options, rules: None
    """Raises `InputError` if it can't play with these options under these rules."""
    slow: bool = False
    perfect: bool = False
    bench_preset: str = _USUAL_BENCH_PRESET

    def description(self, changed: Container[str]) -> tuple[str, ...]:
        options = (each.description for each in self.options if each.name in changed)
        return f"{self.name} {self.summary}.", *options


def _ignored_by_random(options: dict[str, OptionValue]) -> set[str]:
    return {NAMES, NUMBERS} if options["skip_diagonals"] else {SINKINGS, NAMES, NUMBERS}


def _check_random(options: dict[str, OptionValue], rules: Rules) -> None:
    if options["memory"]:
        return
    if options["skip_diagonals"]:
        raise InputError("random can't skip diagonals without its memory. Keep one of the options.")
    if not rules.repeats:
        raise InputError("random without its memory fires at closed cells. Set `repeats=True`.")


def _check_optimal(_options: dict[str, OptionValue], rules: Rules) -> None:
    from simbattle.exact.optimal import check_solvable

    check_solvable(rules)


ATTENTION = BotOption(
    "attention", 1.0, "the chance that it thinks on a shot, or else fires as hunt would"
)
_CHECKERBOARD = BotOption("checkerboard", False, "search on every other cell")
_WEIGHT = BotOption("weight", 50, "how much each hit multiplies a position's worth", 1, 1000)
_SKIP_DIAGONALS = BotOption("skip_diagonals", False, "leave the cells diagonal to a hit until last")
_MEMORY = BotOption("memory", True, "if false, fire at any cell, shot or not; that needs repeats")
_CAUTION = BotOption(
    "caution", 0.0, "how far it plays for the hardest fleets rather than for random ones"
)
_READER_OPTIONS = (
    BotOption("fit", 1.0, "the worth of density beside the numbers", 0, 100, decimals=2),
    ATTENTION,
    BotOption("repeat", False, "read the numbers again until they prove nothing new"),
    BotOption("remember", False, "when it isn't thinking, avoid the water that it has proven"),
)
_EXPERT_OPTIONS = (
    BotOption("effort", 2.0, "work per shot: layouts sampled and endgames planned", 0.1, 100, 1),
    BotOption("greedy", False, "always fire at the likeliest cell"),
    BotOption("informative", 0, "how many opening shots go to the most informative cell", 0, 676),
    ATTENTION,
    BotOption("lookahead", 0.0, "work on playing its best few shots out to the end", 0, 10, 1),
)

_DEFINITIONS = (
    Definition(
        "random",
        "fires at random, at any cell that is still open",
        (_SKIP_DIAGONALS, _MEMORY),
        _ignored_by_random,
        _check_random,
    ),
    Definition(
        "stack",
        "fires at random until it hits, then at every neighbour of every hit",
        (_CHECKERBOARD,),
        ignores=lambda options: {SINKINGS, NAMES, NUMBERS},
    ),
    Definition(
        "hunt",
        "fires at random until it hits, then beside the hit and along its line",
        ignores=lambda options: {NAMES, NUMBERS},
    ),
    Definition(
        "parity",
        "searches on a lattice that no ship can avoid, then follows up each hit",
        (_CHECKERBOARD,),
        ignores=lambda options: {NAMES, NUMBERS},
    ),
    Definition(
        "density",
        "fires at the cell that the most possible ship positions cover",
        (_WEIGHT, ATTENTION),
        ignores=lambda options: {NUMBERS},
    ),
    Definition(
        "reader",
        "deduces what it can from the numbers, then counts ship positions",
        _READER_OPTIONS,
        ignores=lambda options: set() if options["fit"] else {NAMES},
        bench_preset="battlesweeper",
    ),
    Definition(
        "expert",
        "works out the odds over whole fleets, with an eye to later shots",
        _EXPERT_OPTIONS,
        slow=True,
    ),
    Definition(
        "wary",
        "mixes its play and distrusts random odds, so that no fleet is safe",
        (_CAUTION,),
        ignores=lambda options: {NAMES},
    ),
    Definition(
        "optimal",
        "plays perfectly, on boards of up to 25 cells",
        check=_check_optimal,
        slow=True,
        perfect=True,
    ),
)
BOTS = {bot.name: bot for bot in _DEFINITIONS}

TYPICAL_BOT = "density"
"""The one that `bench` measures the gain from more workers with."""
QUICK_STAND_INS = "density", "reader", "parity", "density:attention=0.8"
"""Most bots share a weakness with one of these, so a search for hard fleets starts from theirs."""

LEVELS = ("blind", "easy", "normal", "hard")
_USUAL_LEVELS = ("random", "random", "hunt", "density")
_PRESET_LEVELS = {"battlesweeper": ("random", "hunt", "reader:attention=0.45", "reader")}


def bench_preset(strategy: str) -> str:
    """The rules that `bench` times a strategy under, unless it is given others."""
    definition = BOTS.get(strategy.partition(":")[0])
    return definition.bench_preset if definition else _USUAL_BENCH_PRESET


def levels_of(preset: str) -> dict[str, str]:
    """The bot that each level means under a preset."""
    return dict(zip(LEVELS, _PRESET_LEVELS.get(preset, _USUAL_LEVELS), strict=True))


def distinct_levels(preset: str) -> list[str]:
    """The levels, without one that merely repeats the next."""
    return list({bot: level for level, bot in levels_of(preset).items()}.values())


def is_level(label: str) -> bool:
    return label.partition(":")[0] in LEVELS


def with_its_bot(label: str, spec: str) -> str:
    """`hard (density)`, since a level's name hides its bot."""
    return f"{label} ({spec})" if is_level(label) else label
