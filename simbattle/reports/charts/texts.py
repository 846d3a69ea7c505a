"""Fitting text into a chart."""

import textwrap
from collections.abc import Iterable

CHARACTERS_PER_INCH = 11.5  # of 10-point text, with room to spare


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def wrapped(text: str, width: int, lines: int = 3) -> str:
    return textwrap.fill(
        printable(text), max(width, 8), max_lines=lines, placeholder="…", break_on_hyphens=False
    )


def shortened(text: str, width: int) -> str:
    """On one line, and cut in the middle, since long names often differ at the end."""
    whole, half = printable(text), width // 2
    return f"{whole[:half]}…{whole[-half:]}" if whole[width + 1 :] else whole


def text_inches(texts: Iterable[str]) -> float:
    lines = [line for text in texts for line in text.split("\n")]
    return max(map(len, lines), default=0) / CHARACTERS_PER_INCH
