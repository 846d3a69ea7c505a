"""Text and tables for LaTeX. They need the package booktabs and no other, under any engine."""

import re
import unicodedata

_SPELLINGS = {
    **{letter: f"\\{letter}" for letter in "#$%&_{}"},
    # After \\ or a rule, LaTeX would take these for an option.
    **{letter: f"{{{letter}}}" for letter in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "…": r"\dots{}",
    "–": "{--}",
    "—": "{---}",
    "−": "$-$",
    **{"±": r"$\pm$", "×": r"$\times$", "·": r"$\cdot$", "→": r"$\to$", "≈": r"$\approx$"},
    **{"≤": r"$\leq$", "≥": r"$\geq$", "λ": r"$\lambda$"},
    **{
        letter: f"$\\{unicodedata.name(letter).split()[-1].lower()}$"
        for letter in "αβγδεζηθικμνξπρστυφχψω"
    },
}
_MINUS = re.compile(r"(?<![^\s(=])-(?=[0-9])")
_LIGATURE = re.compile(r"([-',])(?=\1)")
_LETTER = r"\simbattleletter"
# pdflatex stops at a letter that the document hasn't set up, so its code point stands in.
# The default encoding, OT1, lacks some that are always set up, such as ą and «.
_DEFINITION = rf"""\providecommand{{{_LETTER}}}[2]{{{{\ifdefined\Umathchar #1\else
  \ifcsname u8:\detokenize{{#1}}\endcsname
  \ifnum\pdfstrcmp{{\encodingdefault}}{{OT1}}=0 \fontencoding{{T1}}\selectfont\fi #1\else
  [U+#2]\allowbreak\fi\fi}}}}
"""
_SIZES = {"": 68, "\\small": 74, "\\footnotesize": 80, "\\scriptsize": 100}
"""About how many characters fit across the page of a plain article."""
_SMALLEST, _WRAPPED_ROOM = "\\scriptsize", 88  # a wrapped column is as wide as digits are
_GAP = 2  # between columns
_NARROWEST = 12  # of a column whose text is wrapped
_MOST_LINES = 36  # a float can't run over a page


def text(line: str) -> str:
    """Text that LaTeX shows as it is."""
    pieces = _LIGATURE.sub("\\1\0", _MINUS.sub("−", unicodedata.normalize("NFC", line)))
    return "".join("{}" if letter == "\0" else _spelt(letter) for letter in pieces)


def standing_alone(source: str) -> str:
    """With the definition that its text needs, if any."""
    return _DEFINITION + source if _LETTER in source else source


def table(title: str, cells: list[list[str]], numeric: list[bool], note: str) -> str:
    """The first row is the header. A wide table has small type, and a long one several floats."""
    natural = [max(map(_length, column)) for column in zip(*cells, strict=True)]
    fitting = [size for size, room in _SIZES.items() if _width(natural) <= room]
    size, widths = (fitting[0], natural) if fitting else (_SMALLEST, _narrowed(natural, numeric))
    columns = "".join(
        "r" if is_numeric else "l" if width == full else f"p{{{width / 2:g}em}}"
        for width, full, is_numeric in zip(widths, natural, numeric, strict=True)
    )
    header, *rows = (
        " & ".join(map(_cell, row, (w < full for w, full in zip(widths, natural, strict=True))))
        + r" \\"
        for row in cells
    )
    height = max(-(-full // max(width, 1)) for width, full in zip(widths, natural, strict=True))
    step, lines = max(_MOST_LINES // max(height, 1), 1), []
    for first in range(0, len(rows), step):
        lines += [
            r"\begin{table}[!htbp]",
            rf"\caption{{{text(title)}{', continued' if first else ''}}}",
            rf"\smallskip\centering{size}\setlength{{\tabcolsep}}{{0.5em}}",
            # The box shares what is still too wide between the two margins.
            rf"\makebox[\linewidth]{{\begin{{tabular}}{{@{{}}{columns}@{{}}}}",
            *(r"\toprule", header, r"\midrule", *rows[first : first + step], r"\bottomrule"),
            r"\end{tabular}}",
            *([rf"\par\smallskip{{{size} {text(note)}\par}}"] if note else []),
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def _spelt(letter: str) -> str:
    is_safe = letter.isascii() or ("À" <= letter <= "ÿ" and letter not in "ÐðÞþ")
    other = letter if is_safe else f"{_LETTER}{{{letter}}}{{{ord(letter):04X}}}"
    return _SPELLINGS.get(letter, other)


def _cell(content: str, is_wrapped: bool) -> str:
    if not is_wrapped:
        return text(content)
    # A name such as density:weight=5,attention=0.5 has no space to break at.
    pieces = re.split(r"(?<=[:,/=])(?=[^\s0-9])", content)
    return r"\rightskip=0pt plus 1fil\relax " + r"\allowbreak{}".join(map(text, pieces))


def _length(content: str) -> int:
    return len(content) + len("U+0000]") * text(content).count(_LETTER)


def _width(widths: list[int]) -> int:
    return sum(widths) + _GAP * (len(widths) - 1)


def _narrowed(natural: list[int], numeric: list[bool]) -> list[int]:
    """The widest columns of text give way, until the table fits."""
    for most in range(min(max(natural), _WRAPPED_ROOM), _NARROWEST - 1, -1):
        widths = [w if fixed else min(w, most) for w, fixed in zip(natural, numeric, strict=True)]
        if _width(widths) <= _WRAPPED_ROOM or most == _NARROWEST:
            return widths
    return natural
