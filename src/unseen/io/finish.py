"""What every reading shares: the options that suit any input."""

from collections.abc import Callable, Iterable
from typing import Any

from unseen.data.checks import as_stated
from unseen.data.sample import Sample
from unseen.data.survey import Survey
from unseen.errors import InputError
from unseen.io import site_options, site_table
from unseen.io.detect import vocabulary
from unseen.io.options import Options
from unseen.io.reduce.assemble import without_detail
from unseen.prose.wording import quoted, ranging


def with_sites(
    read: Callable[[Options], Survey], headings: Callable[[], Iterable[str]], options: Options
) -> Survey:
    """Read, and join any table of sites. `headings` gives the columns of the data themselves."""
    if options.sites is None:
        return read(options)
    table = site_table.load(options.sites, "sites", "site", options)
    first, later = site_options.divide(options, table, headings)
    needed = [*(later.by or ()), *map(str, later.where or ()), *filter(None, [later.order])]
    survey = site_table.join(read(first), table, first, needed)
    return site_options.apply(survey, first.by or (), later)


def finished(survey: Survey, options: Options) -> Survey:
    """The last step of every reading."""
    if options.min_count or options.sampling or options.population is not None:
        survey = _as_stated(survey, options)
    if options.detail is False:
        survey = survey.with_samples(map(without_detail, survey.samples))
    return survey


def _as_stated(survey: Survey, options: Options) -> Survey:
    pools = {
        pool: pool and as_stated(pool, options.min_count)
        for pool in {s.pooled for s in survey.samples}
    }
    samples = [
        as_stated(
            sample.in_pool(pools[sample.pooled]),
            options.min_count,
            options.sampling,
            _population(sample, options.population),
        )
        for sample in survey.samples
    ]
    notes = list(survey.notes)
    if options.population is not None:
        sizes = ranging([sample.population or 0 for sample in samples], samples[0].effort_term)
        notes.append(f"Taken as drawn without replacement from {sizes}.")
    return survey.with_samples(samples).with_notes(notes)


def _population(sample: Sample, population: int | str | None) -> Any:
    """A number, or the sample's label under that heading."""
    if not isinstance(population, str):
        return population
    size = sample.labels[vocabulary.choose(list(sample.labels), "population", population)]
    if size is None or isinstance(size, str):
        raise InputError(f"{sample.name} has no number under {quoted(population)}. Give it one.")
    return size
