"""Each site's diversity at one size or coverage, which by default all of them reach."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median, median_low
from typing import Any

import numpy as np

from unseen.arrays import Floats
from unseen.data.checks import as_stated
from unseen.data.sample import INDEPENDENT, Sample
from unseen.errors import InputError, OptionError, option
from unseen.methods import Chao, Fit, Mixture
from unseen.methods.base import NEEDS_SINGLETONS, SEEMS_FILTERED, Confidence
from unseen.methods.between import depth
from unseen.methods.histograms import Histograms
from unseen.prose.wording import counted, gathered, percent, quoted
from unseen.questions.common.amounts import as_amounts
from unseen.questions.common.arguments import as_shares, only_one
from unseen.questions.compare.design import Design
from unseen.questions.compare.samples import Asked, too_far
from unseen.questions.diversity import diversity
from unseen.results import Row

MIN_SIZE = "0.25x"
FILTERED = "Set aside: its singletons were filtered out, so it can only be rarefied to a size."


@dataclass(frozen=True)
class Standardised:
    """For each order, a row for each site, and the values of those `kept`, plain and thinned.

    Attributes:
        thinned: None where rarefaction leaves depth no advantage.
        floor: The count below which species were filtered out.
    """

    rows: list[list[Row]]
    kept: list[str]
    values: Floats
    thinned: Floats | None
    place: float
    clump: float
    floor: int


def set_aside(
    design: Design, min_size: float | str | None, min_coverage: float | str | None
) -> dict[str, str]:
    """The sites that cannot be used, each with the reason."""
    efforts, amount = (
        defaultdict(list),
        as_amounts("min_size", MIN_SIZE if min_size is None else min_size),
    )
    shares = np.zeros(1) if min_coverage is None else as_shares("min_coverage", min_coverage)
    only_one("min_size", amount)
    only_one("min_coverage", shares)
    for name, group in design.groups.items():
        if group is not None and (effort := design.sites[name].effort):
            efforts[design.gradient or group].append(effort)
    # A group that was sampled less than the others is not poorly sampled for that.
    least = math.ceil(amount.absolute(min((median(own) for own in efforts.values()), default=0))[0])

    def reason(site: Sample) -> str:
        if site.unread:
            return site.unread.replace("Not read.", "it was not read.", 1).removesuffix(".")
        if design.groups[site.name] is None:
            return f"its {quoted(design.factor)} is blank"
        if design.blocks and design.blocks[site.name] is None:
            return f"its {quoted(design.blocked_by or '')} is blank"
        # One individual is one species, and so would every site be that was rarefied to it.
        if site.effort < (fewest := max(least, 2 if site.units is None else 1)):
            return f"it has fewer than {counted(fewest, site.effort_term)}"
        if shares[0] and _coverage(site, site.effort) < shares[0]:
            return f"its coverage is below {percent(shares[0])}"
        return ""

    return {
        site.name: f"Set aside: {why}." for site in design.sites.samples if (why := reason(site))
    }


def _coverage(site: Sample, size: float) -> float:
    if not site.counts.size or site.effort < 2 or site.censored:
        return math.nan if site.species else 0
    return float(depth.coverage_at(Histograms.of([site]), np.array([float(size)]))[0])


def standardise(
    design: Design, aside: dict[str, str], method: Any, asked: Asked, clump: float | None
) -> Standardised:
    sites = [site for site in design.sites.samples if site.name not in aside]
    floor = median_low([site.plain_floor for site in sites] or [1])
    if isinstance(method, Mixture):  # what it borrows and allows for clumps depends on depth
        method = replace(method, samples="apart")
        sites = [as_stated(Fit.plain(site), sampling=INDEPENDENT) for site in sites]
    elif asked.base == "size":  # rarefaction needs no singletons
        sites = [
            replace(site, min_count=1, unfiltered=True)
            if site.effort >= (asked.goal or 0)
            else site
            for site in sites
        ]
    aside = aside | {
        site.name: FILTERED if why in (NEEDS_SINGLETONS, SEEMS_FILTERED) else f"Set aside. {why}"
        for site in sites
        if (why := method.objection(site)) and not _is_bare(site, asked)
    }
    sites = _some([site for site in sites if site.name not in aside], aside)
    place = asked.goal or _reached(sites, asked.base)
    table = diversity(design.sites.with_samples(sites), method=method, **asked.at(place))
    found = {(row["sample"], row["q"]): row for row in table}
    for (name, _), row in found.items():
        if _is_bare(design.sites[name], asked):
            row |= {"value": 0.0, "note": ""}
        elif math.isnan(row["value"]):
            aside[name] = f"Set aside. {row['note']}"
        elif why := too_far(method, design.sites[name], row):
            aside[name] = f"Set aside: {why}"
    sites = _some([site for site in sites if site.name not in aside], aside)
    rows = [
        [
            _row(site, None if site.name in aside else found[site.name, q], asked.confidence)
            | {"q": q, "method": table["method"][0], "measure": found[sites[0].name, q]["quantity"]}
            | ({"note": aside[site.name]} if site.name in aside else {})
            for site in design.sites.samples
        ]
        for q in asked.orders.tolist()
    ]
    values = np.array([[found[s.name, q]["value"] for s in sites] for q in asked.orders.tolist()])
    if clump is None:
        groups = defaultdict(list)
        for site in sites:
            groups[design.gradient or design.groups[site.name]].append(site)
        clump = depth.clump_size(list(groups.values()))
    elif any(site.units for site in sites):
        raise OptionError(f"{option('clump')} is for counts of individuals. Leave it out.")
    beyond = isinstance(method, Chao) and "predicted" in table["point"]
    thinned = None
    if (clump > 1 or floor > 1 or beyond) and len({site.effort for site in sites}) > 1:
        thinned = values * _advantage(sites, asked, place, clump, floor)
    return Standardised(rows, [site.name for site in sites], values, thinned, place, clump, floor)


def _is_bare(site: Sample, asked: Asked) -> bool:
    """Units in which nothing was found have no species, which is an answer."""
    return not site.species and asked.base == "size" and site.effort >= (asked.goal or 1)


def _some(sites: list[Sample], aside: dict[str, str]) -> list[Sample]:
    if len(sites) < 2:
        why = " ".join(gathered(aside.items())[:3])
        raise InputError(f"Fewer than two sites are left to compare. {why}")
    return sites


def _reached(sites: Sequence[Sample], base: str) -> float:
    if base == "size":
        return min(site.effort for site in sites)
    covered = [share for site in sites if (share := _coverage(site, site.effort)) > 0]
    if not covered:
        raise InputError(
            f"These sites have no coverage to compare at. Give {option('base', 'size')}."
        )
    return min(*covered, 1 - 1e-6) - 1e-9


def _row(site: Sample, found: Row | None, confidence: Confidence) -> Row:
    row: Row = {"sample": site.name, "quantity": "site", "effort": site.effort, "value": math.nan}
    row["unit"] = site.effort_term
    if found is None:
        return row
    if site.units == 1 or not site.species:  # one unit does not show its own sampling error
        found = found | dict.fromkeys(("low", "high", "se"), math.nan)
    elif "se" not in found:  # the upper limit may be infinite
        ratio = found["value"] / found["low"] if found["low"] > 0 else math.nan
        found = found | {"se": found["value"] * math.log(ratio) / confidence.z}
    row["coverage"] = found.get("coverage") or _coverage(site, found["size"])
    return row | {name: found[name] for name in ("size", "value", "low", "high", "se", "note")}


def _advantage(
    sites: Sequence[Sample], asked: Asked, place: float, clump: float, floor: int
) -> Floats:
    """By order and site, the factor by which thinning to the least effort changes the species."""
    least = min(site.effort for site in sites)

    def factor(site: Sample) -> Floats:
        if site.effort == least or not site.counts.size:
            return np.ones(asked.orders.size)
        rng = asked.confidence.rng_of(site.name)
        both = depth.thinned(site, least, clump, floor, rng), Histograms.of([site])
        after, before = (depth.standardised(h, asked.orders, asked.base, place) for h in both)
        return np.asarray(np.nan_to_num(after / before, nan=1))

    return np.array(list(map(factor, sites))).T
