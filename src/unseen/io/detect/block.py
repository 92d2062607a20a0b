"""Which columns of numbers are a table's counts, and which describe its rows.

The counts stand side by side, so the guess is a stretch of columns. Each gives evidence, from
its name and from its values, that it belongs; one that plainly does not is a hole in the stretch.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from unseen.arrays import Bools, Floats, Ints
from unseen.data.matrix import Matrix
from unseen.errors import AmbiguousInputError
from unseen.io import names
from unseen.io.detect import vocabulary
from unseen.io.detect.evidence import CLEAR, Guess, contenders
from unseen.io.detect.header_row import SAMPLE_CELLS, SAMPLE_ROWS
from unseen.io.detect.profile import Profile
from unseen.prose.wording import listed

RANGE_OF = {"columns": "species_columns", "rows": "sample_columns"}  # by where the species are
SUMS = re.compile(  # or the numbers of things; unless most of the columns are so named
    r"(?i)(?<![a-z])(?:count|abundance|richness|total|individuals)(?![a-z])|[a-z][ _.]?#$"
    r"|[a-z][ _.](?:no|nr|num|number)$"
)
PRESUMED = 3.0  # that a column of numbers holds counts
HOLE = 5.0  # against a column between counts being anything else


def stretches(evidence: Floats) -> list[Guess[list[int]]]:
    """The places of the counts: the best guess, and those that differ from it in one way."""
    sums = np.concatenate([[0], np.maximum(evidence, -HOLE).cumsum()])
    end = int((sums - np.minimum.accumulate(sums)).argmax())
    start = end - int(sums[: end + 1][::-1].argmin())
    kept = evidence > -HOLE

    def guess(a: int, b: int) -> Guess[list[int]]:
        doubt = sums[end] - sums[start] - sums[b] + sums[a]
        return Guess(float(doubt), (a + np.flatnonzero(kept[a:b])).tolist())

    best = guess(start, end)
    firsts = np.flatnonzero((sums[:end] < sums[start] + CLEAR) & kept[:end])
    lasts = start + 1 + np.flatnonzero((sums[start + 1 :] > sums[end] - CLEAR) & kept[start:])
    others = [guess(a, end) for a in firsts[firsts != start][:20].tolist()]
    others += [guess(start, b) for b in lasts[lasts != end][:20].tolist()]
    # Holes near an end suggest that the labels have not yet ended, or have begun.
    holes, edge = start + np.flatnonzero(~kept[start:end]), (end - start) / 3
    typical = np.flatnonzero(evidence >= np.median(evidence[start:end])) if holes.size else holes
    if (early := holes[holes < start + edge]).size and typical[-1] > early[-1]:
        others.append(Guess(0, guess(typical[typical > early[-1]][0], end).value))
    if (late := holes[holes > end - edge]).size and typical[0] < late[0]:
        others.append(Guess(0, guess(start, typical[typical < late[0]][-1] + 1).value))
    near = np.abs(evidence[start:end] + HOLE)
    for at in np.flatnonzero(near < CLEAR)[:20].tolist():
        others.append(Guess(float(near[at]), sorted({*best.value} ^ {start + at})))
    return contenders([best, *others])


def only_block(
    guesses: Sequence[Guess[list[int]]], headings: Sequence[str], side: str, name: str = ""
) -> list[int]:
    """The places of the counts, or a question. `name` is the option that gives them."""
    ways = [guess.value for guess in guesses if guess.value]
    if len(ways) > 1:
        name = name or RANGE_OF[side]
        choices = ({name: vocabulary.spell_range(headings, way)} for way in ways)
        raise AmbiguousInputError(doubtful(ways, headings).replace("the", "The", 1), choices)
    return ways[0] if ways else []


def doubtful(ways: Sequence[list[int]], headings: Sequence[str]) -> str:
    places = sorted({at for way in ways for at in set(way) ^ set(ways[0])})
    shown = listed(headings[at] or str(at + 1) for at in places)
    return f"the numbers of {shown} may be counts, or may be labels."


def dense(matrix: Matrix, columns: Ints) -> Floats:
    """The first rows of these columns, which ascend."""
    height = min(matrix.height, max(8, SAMPLE_CELLS // max(1, columns.size)), SAMPLE_ROWS)
    rows, species, values = (
        part[: matrix.entries[0].searchsorted(height)] for part in matrix.entries
    )
    cells, kept = np.zeros((height, columns.size)), np.isin(species, columns)
    cells[rows[kept], columns.searchsorted(species[kept])] = values[kept]
    return cells


def belonging(headings: Sequence[str], p: Profile, *, of_species: bool) -> Floats:
    """For each column, the evidence that it holds counts: of a species, or else of a sample.

    A column is ruled out only by values that counts do not have, or by its name and its values
    together. Anything less leaves a question.
    """
    if not len(headings):
        return np.zeros(0)
    name, rows = _names(headings, of_species), len(p.cells)
    usual = (name.describes == 0) & ~p.negative & ~(p.patterned & p.full) & (p.found > 0)
    usual = usual if usual.any() else np.ones_like(usual)
    sparse = ~p.full & (p.zeros >= min(0.25, p.zeros[usual].mean() / 2))
    plain = usual & (sparse | name.is_taxon)
    never, hardly = _unlike_counts(p, name, plain if plain.sum() > 1 else usual, sparse, of_species)
    never += 12.0 * _sum_up(p, usual)
    seldom = _too_common(p, name, usual, of_species) + 4.0 * (p.rises & ~p.patterned)

    evidence = PRESUMED + 4.0 * name.is_taxon + 1.5 * name.is_alike + 2.0 * (sparse & (rows >= 4))
    evidence -= 5 * name.describes + name.oddness + never + hardly + seldom
    if not of_species and rows >= 5:
        evidence += _agreement(p, usual)
    is_shown = (never > 0) | ((hardly >= 2) & (name.describes + name.oddness > 0))
    is_shown |= (name.describes > 0.5) & ((seldom > 0) | (name.oddness > 0))
    is_shown |= p.rises & (name.oddness > 0)
    evidence = np.where(is_shown, evidence, evidence.clip(-0.75 * CLEAR))
    # A few values cannot unmake a taxon, and none say nothing either way.
    evidence = np.where(name.is_taxon & (rows < 5), evidence.clip(PRESUMED), evidence)
    found: Floats = np.where(p.found > 0, evidence, evidence.clip(max=CLEAR))
    return found


def _unlike_counts(
    p: Profile, name: "_Names", plain: Bools, sparse: Bools, of_species: bool
) -> tuple[Floats, Floats]:
    """Evidence from what the `plain` counts never do, and from what they hardly do."""
    fractional = p.fractional & (p.fractional[plain].mean() <= (0.3 if of_species else 0.5))
    never = fractional * (np.where(sparse & of_species, 3.0, 8) + 6 * name.is_measure)
    never += 10.0 * p.negative + 4.0 * (p.patterned & ~sparse)
    even = p.too_even * (p.full & ~p.fractional & (p.mean > 1) & ~name.is_taxon & ~name.is_alike)
    even *= (even[plain] > 0).mean() < 0.5 and p.values[:, plain].max() > 1
    narrow = p.full & (p.spread < 0.25) & (p.fractional | (p.variance > 3 * p.mean))
    return never, np.maximum(even, 3.0 * narrow) + 4.0 * (p.balanced & ~p.patterned)


def _too_common(p: Profile, name: "_Names", usual: Bools, of_species: bool) -> Floats:
    """Evidence from having no zeros, or large values. It is slight if those vary as counts do."""
    rows, sizes = len(p.cells), p.mean / (1 - p.zeros).clip(1e-9)
    runner_up = np.sort(sizes[usual])[-2:][0]
    reaches_low = p.values.min(axis=0) <= max(2, float(np.median(sizes[usual])))
    varies = (p.spread > 0.4) & (reaches_low | (sizes < 4 * runner_up) & of_species)
    varies = (varies | (p.variance < 2 * p.mean)) & (p.variance > 0.6 * p.mean) & ~p.fractional
    is_fair = np.where(
        name.describes > 0.5, varies & (p.values.min(axis=0) <= 2), varies | (p.mean == 1)
    )
    evidence = min(rows * float(p.zeros[usual].mean()), 2 if of_species else 4) + name.describes
    # One species may be everywhere, though hardly if the next is often missed.
    missed = rows * p.zeros[usual & ~p.full].min(initial=1) * (p.full[usual].mean() < 0.2)
    evidence = np.where(
        is_fair, -1.0 * (name.oddness + name.describes < 1), evidence + (name.describes > 0)
    )
    is_large = (sizes > 3 * np.quantile(sizes[usual], 0.9)) & (name.describes + name.oddness > 0)
    found: Floats = p.full * (evidence + min(2, missed / 10) * of_species) + 2.0 * is_large
    return found


class _Names(NamedTuple):
    describes: Floats  # from 0 to 1, how plainly it is an attribute's
    is_measure: Bools
    is_taxon: Bools
    is_alike: Bools  # as P.lot is among P.taj and L.ruf
    oddness: Floats  # the evidence from being unlike the rest


def stand_out(headings: Sequence[str]) -> Bools:
    """The names that sound like an attribute's, or are unlike those of the species about them."""
    name = _names(headings, of_species=True)
    return name.describes + name.oddness > 0


def _names(headings: Sequence[str], of_species: bool) -> _Names:
    def matching(test: Callable[[str], object]) -> Bools:
        return np.fromiter(map(bool, map(test, headings)), bool, len(headings))

    nothing = np.zeros(len(headings), bool)
    if names.are_words(headings):
        return _Names(nothing * 0.0, nothing, nothing, nothing, nothing * 0.0)
    describes = np.array([vocabulary.describing(h, of_samples=not of_species) for h in headings])
    if not of_species:
        describes[matching(re.compile(names.SAMPLE_ID).match)] = 0
    if of_species and {"x", "y"} <= set(map(str.lower, headings)):
        describes[matching(lambda heading: heading.lower() in ("x", "y"))] = 1
    if 2 * (sums := matching(SUMS.search if of_species else SUMS.fullmatch)).sum() < len(headings):
        describes[sums] = describes[sums].clip(0.75)
    shapes = list(map(_shape, headings))
    sizes = Counter(shapes)
    plain = Counter(shape for shape, how in zip(shapes, describes, strict=True) if how < 1)

    def is_shared(shape: str) -> bool:  # that a few words are of one length says nothing
        least = (6, 0.7) if re.fullmatch("A?a*", shape) else (2, 0.3)
        return 2 * plain[shape] >= sizes[shape] >= max(least[0], least[1] * len(shapes))

    shared = set(filter(is_shared, sizes))
    is_alike = np.array([shape in shared for shape in shapes], bool)
    is_taxon = matching(names.is_taxon) if of_species else nothing
    is_taxon &= (describes == 0) | (matching(lambda h: h[:1].isupper()) & (is_taxon.mean() > 0.5))
    is_measure = describes > 0
    is_measure[is_measure] = list(map(vocabulary.is_measure, compress(headings, is_measure)))
    describes[is_alike | is_taxon] = 0
    unnamed = describes == 0
    least = 2 if is_taxon[unnamed].all() else 4
    is_uniform = unnamed.sum() >= least and (is_taxon | is_alike)[unnamed].mean() >= 0.7
    is_group = matching(names.MAYBE_TAXON.match) & unnamed if of_species else nothing
    is_odd = ~(is_taxon | is_alike | is_group) & matching(bool) & bool(is_uniform)
    # Among taxa, a plain word may be a group. It is likelier none if all such stand at the edges.
    usual = is_taxon | is_alike * of_species
    within = np.maximum.accumulate(usual) & np.maximum.accumulate(usual[::-1])[::-1]
    is_apart = usual.any() and not (is_odd & within).any()
    oddness = is_odd * (2 + 2.0 * (is_apart & (describes == 0)))
    describes[is_measure & (describes == 0.5) & matching(lambda h: "%" not in h)] = 0.75
    return _Names(describes, is_measure, is_taxon, is_alike & ~is_taxon, oddness)


_SHAPES = str.maketrans(
    {chr(c): "A" if chr(c).isupper() else "a" for c in range(65, 592) if chr(c).isalpha()}
)


def _shape(name: str) -> str:
    return re.sub(r"\d+", "0", name.translate(_SHAPES))


def _sum_up(p: Profile, usual: Bools) -> Bools:
    """The columns that are, in most rows, about the sum of the others or their number."""
    if len(p.cells) < 5 or usual.sum() < 3:
        return np.zeros_like(usual)
    sparse = usual & (p.zeros > 0)
    found = np.zeros_like(usual)
    for part in usual, sparse:
        for cells, slack in (p.values, 0.03), (p.values > 0, 0):
            others = cells[:, part].sum(axis=1, keepdims=True) - cells * part
            same = (np.abs(p.values - others) <= slack * others) & (others > 0)
            found |= (same.sum(axis=0) > 0.8 * (others > 0).sum(axis=0)) & (p.variance > 0.5)
    return found


def _agreement(p: Profile, usual: Bools) -> Floats:
    """Samples agree on which species are common, and all have a few that are."""
    logs = np.log1p(np.abs(p.values))
    others = logs[:, usual].sum(axis=1, keepdims=True) - logs * usual
    logs, others = logs - logs.mean(axis=0), others - others.mean(axis=0)
    scale = np.sqrt((logs**2).sum(axis=0) * (others**2).sum(axis=0)).clip(1e-12)
    agrees = (logs * others).sum(axis=0) / scale * np.sqrt(len(logs)) > 2
    flat = (p.spread < 0.4 * np.median(p.spread[usual])) & p.full & (p.mean != 1)
    agreement: Floats = 1.5 * agrees - 3.0 * flat
    return agreement
