"""Saying whether strategies pass the check against a baseline."""

from simbattle.analysis.comparison import Difference
from simbattle.analysis.gate import Gate


def of_gate(gate: Gate) -> list[str]:
    baseline, allowed = gate.comparison.reference.label, f"{gate.allowed:g}"

    def excess(pair: Difference) -> str:
        return f"{pair.a.label} needs {pair.headline.text(sign='+')} shots against {baseline}"

    if gate.ok:
        return [f"Passed: no strategy needs over {allowed} shots more than {baseline}."]
    if gate.worse:
        return [f"Failed: {excess(pair)}, over the {allowed} allowed." for pair in gate.worse]
    return [
        f"Failed: {excess(pair)}, which isn't shown to be within the {allowed} allowed. More games "
        "may tell; a saved baseline must then be recorded again with as many."
        for pair in gate.unsettled
    ]
