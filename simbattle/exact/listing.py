"""Every layout that fits a view, each with its weight under the placement, where they are few."""

from simbattle.engine.knowledge import Knowledge
from simbattle.engine.tables import CompiledRules
from simbattle.exact.enumeration import Walk, begin_walk, lay_next
from simbattle.exact.explanations import explain
from simbattle.exact.sampling import Sampler, keep_fleet, rough_completions
from simbattle.jit.bits import count
from simbattle.jit.kernels import inlined, routine
from simbattle.jit.streams import RandomBits, draw

_WORTH_TRYING = 3  # times the room in the list; the rough count ignores clashes, so it is too high


@routine
def list_layouts(
    rules: CompiledRules, view: Knowledge, sampler: Sampler, walk: Walk, key: RandomBits
) -> bool:
    """Fill the sampler with all the layouts in place of a sample. False if they are too many."""
    explain(rules, view, sampler.explanations, key)
    found, rough = sampler.explanations.found, 0.0
    for index in range(found.size):
        rough += rough_completions(rules, found, index)
    if sampler.explanations.thinnings or rough > _WORTH_TRYING * sampler.wanted:
        return False
    sampler.size = 0
    for index in range(found.size):
        ships = count(found.unlaid[index])
        begin_walk(rules, walk, found.unlaid[index], found.free[index])
        depth = 0
        while depth >= 0:
            if depth == ships:
                if sampler.size == sampler.wanted:
                    return False
                _keep(rules, sampler, walk, index, draw(key, sampler.size))
                depth -= 1
            elif walk.untried_across[depth] | walk.untried_down[depth]:
                across, down = lay_next(rules, walk, depth)
                depth += 1
                walk.untried_across[depth], walk.untried_down[depth] = across, down
            else:
                depth -= 1
    return True


@inlined
def _keep(rules: CompiledRules, sampler: Sampler, walk: Walk, index: int, key: RandomBits) -> None:
    """Keep the layout of an explanation's ships and the walk's."""
    found = sampler.explanations.found
    cells = found.covered[index]
    for ship in range(rules.ships):
        sampler.fleet[ship] = found.fleets[index * rules.ships + ship]
    for depth in range(count(found.unlaid[index])):
        sampler.fleet[walk.ships[depth]] = walk.positions[depth]
        cells |= rules.covers[walk.positions[depth]]
    keep_fleet(rules, sampler, cells, 1.0, key)
