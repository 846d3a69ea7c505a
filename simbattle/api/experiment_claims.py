"""Turning a claim's keys in an experiment file into the `Claim`."""

from simbattle.analysis import claims
from simbattle.api.experiment_keys import ClaimKeys
from simbattle.errors import InputError, known_name, whole_number
from simbattle.runs.setup import MAX_GAMES, Run


def claim_from(table: ClaimKeys, run: Run) -> claims.Claim:
    rules = run.rules
    statistic = known_name("statistic", table.statistic, claims.STATISTICS)
    shots = table.shots or (rules.within if statistic == "within" else None)
    implied = (
        "within" if table.tolerance is not None else "about" if table.sample is None else "mean"
    )
    kind = known_name("kind", table.kind or implied, claims.KINDS)
    for key, value, needed, when in (
        ("sample", table.sample, kind == "mean", 'kind is "mean"'),
        ("tolerance", table.tolerance, kind == "within", 'kind is "within"'),
        ("shots", shots, statistic == "within", 'statistic is "within"'),
    ):
        if (value is None) == needed:
            raise InputError(f"a claim has {key} when its {when}, and only then.")
    if statistic == "within" and (table.tolerance or 0) >= 1:
        raise InputError("a share's tolerance is a share too: write 0.05 for 5 points.")
    if statistic == "within" and table.published > 1:
        raise InputError(
            f"a share is from 0 to 1: write {table.published / 100:g} for {table.published}%."
        )
    is_vague = statistic == "within" or (table.published % 1 and not table.kind)
    if kind == "about" and is_vague:
        raise InputError(f"say how sure {table.published} is: add its sample, or a tolerance.")
    if kind == "formula" and statistic != "mean":
        raise InputError('the kind "formula" is for a mean; use the kind "exact".')
    if table.link and not table.link.lower().startswith(("https://", "http://")):
        raise InputError(f"a link starts with https:// or http://, unlike {table.link!r}.")
    sample = None if table.sample is None else whole_number("sample", table.sample, 1, MAX_GAMES)
    texts = table.given(["source", "link", "note", "gap"])
    return claims.Claim(
        f"{rules.name}/{run.label}" if table.id is None else table.id,
        run,
        table.published,
        kind,
        table.adjust,
        statistic=statistic,
        shots=None if shots is None else whole_number("shots", shots, 1, rules.most_shots),
        sample=sample,
        tolerance=table.tolerance,
        basis=known_name("basis", table.basis, claims.BASES),
        **{key: " ".join(text.split()) for key, text in texts.items()},
    )
