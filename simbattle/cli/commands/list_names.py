"""`simbattle list`."""

import textwrap
from dataclasses import asdict
from typing import Any

from simbattle.api.names import BOTS, PRESETS, RULE_OPTIONS, levels_of, rule_text
from simbattle.cli.printing import Printer


def list_names(*, printer: Printer) -> None:
    """Show the presets, the levels, and the bots with their options.

    \b
    Examples:
      simbattle list
      simbattle list --json
    """
    lines = ["Presets (--rules)"]
    for name, rules in PRESETS.items():
        settings = (
            f"{key.replace('_', '-')}={rule_text(getattr(rules, key))}" for key in RULE_OPTIONS
        )
        indents: dict[str, Any] = {"initial_indent": f"  {name:21}", "subsequent_indent": " " * 23}
        lines += textwrap.wrap("  ".join(settings), 80, break_on_hyphens=False, **indents)
    lines += ["", "Levels (--strategy)"]
    presets_by_levels: dict[str, list[str]] = {}
    for name in PRESETS:
        levels = ", ".join(f"{level} = {bot}" for level, bot in levels_of(name).items())
        presets_by_levels.setdefault(levels, []).append(name)
    for levels, presets in presets_by_levels.items():
        lines += [f"  {', '.join(presets)}", f"    {levels}"]
    lines += ["", "Bots (--strategy NAME or NAME:option=value,...)"]
    for bot in BOTS.values():
        lines.append(f"  {bot.name:9}{bot.summary}")
        for option in bot.options:
            lines.append(f"{'':11}{option.name}={str(option.default).lower()}: {option.allowed}")
            lines.append(f"{'':13}{option.meaning}")
    lines += ["", "Your own bots (--strategy)"]
    lines += [
        f"  {'bot.py:NAME':21}a Python function or class",
        f"""  {'"exec:node bot.js"':21}any program""",
    ]
    result = {
        "presets": {name: rules.to_dict() for name, rules in PRESETS.items()},
        "levels": {name: levels_of(name) for name in PRESETS},
        "strategies": [
            {"name": bot.name, "summary": bot.summary, "options": list(map(asdict, bot.options))}
            for bot in BOTS.values()
        ],
    }
    printer.print(result if printer.json else "\n".join(lines))
