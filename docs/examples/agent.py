import asyncio
import re


async def shoot(view, rng):
    """Ask a language model for each shot, and again if it names no open cell."""
    prompt = f"You are playing Battleship.\n{view.text()}\nAnswer with one open cell, such as B2."
    for _ in range(3):
        reply = await ask_model(prompt, seed=int(rng.integers(2**31)))
        for letter, number in re.findall(r"\b([A-Z])([0-9]+)\b", reply):
            row, column = int(number) - 1, ord(letter) - ord("A")
            if 0 <= row < view.height and column < view.width and view.open[row, column]:
                return letter + number
    return reply  # which the referee will refuse


async def ask_model(prompt, seed):
    """A stand-in that reads only the prompt. Put your model's async client here."""
    await asyncio.sleep(0.05)
    rows = [marks.split() for marks in re.findall(r"(?m)^ ?[0-9]+ (.*)", prompt)]
    board = {(r, c): mark for r, marks in enumerate(rows) for c, mark in enumerate(marks)}
    hits = [cell for cell, mark in board.items() if mark == "x"]
    cells = [cell for cell, mark in board.items() if mark == "."]
    beside = [(r, c) for r, c in cells if any(abs(r - y) + abs(c - x) == 1 for y, x in hits)]
    choices = beside or cells
    row, column = choices[seed % len(choices)]
    return f"I fire at {chr(ord('A') + column)}{row + 1}."
