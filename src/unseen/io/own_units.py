"""`units=` as a column of the sites: each sample has its own number."""

from collections.abc import Callable
from dataclasses import replace

from unseen.data.calendar import bare
from unseen.data.checks import checked, whole_option
from unseen.data.sample import Sample
from unseen.data.survey import Survey
from unseen.errors import InputError, OptionError, option
from unseen.io.detect import vocabulary
from unseen.io.options import Options
from unseen.io.reduce.dated import UNKNOWN_EFFORT
from unseen.prose.wording import quoted, ranging

FREQUENCIES = "incidence-frequencies"


def read(reader: Callable[[Options], Survey], options: Options, column: str) -> Survey:
    if options.deployments is not None or options.incidence is False:
        other = "incidence" if options.deployments is None else "deployments"
        raise OptionError(f"{option('units')} does not go with {option(other)}. Leave one out.")
    if options.layout == FREQUENCIES:  # the table is read as counts, which are then of units
        options = replace(options, layout="table", incidence=False)
    elif options.by and not options.by_calendar:
        options = replace(options, incidence=True)
    survey = reader(options)

    def with_own(sample: Sample) -> Sample:
        if not sample.labels or (sample.units is None and options.incidence is not False):
            raise OptionError(
                f"{option('units', column)} needs samples in units, and a table of "
                f"{option('sites')}. For records, give {option('by')} with {option('unit')} or "
                f"{option('every')}; for counts of units, {option('layout', FREQUENCIES)}."
            )
        units = sample.labels[vocabulary.choose(list(sample.labels), "units", column)]
        least = sample.units or int(sample.counts.max(initial=1))
        if not isinstance(units, int | float) or units % 1 or units < least:
            raise InputError(
                f"{sample.name} needs a whole number of at least {least:,} under {quoted(column)}."
            )
        terms = replace(sample.terms, units=bare(sample.terms.units))
        units = whole_option("units", units, least=1)
        return checked(
            replace(sample, units=units, terms=terms, pooled=None, sampling="independent")
        )

    samples = [sample if sample.unread else with_own(sample) for sample in survey.samples]
    notes = [note for note in survey.notes if note != UNKNOWN_EFFORT.format(options.every)]
    sizes = ranging([sample.effort for sample in samples], samples[0].effort_term)
    return survey.with_samples(samples).with_notes([*notes, f"{quoted(column)} gives {sizes}."])
