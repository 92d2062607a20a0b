"""The methods paragraph, and the works that it cites."""

import re
from collections import Counter
from collections.abc import Iterator

from unseen.bounds import Model
from unseen.data.sample import Sample
from unseen.data.survey import Survey
from unseen.methods import METHODS, Fit
from unseen.methods.mixture.filters import may_be_filtered
from unseen.methods.numerics.cooccurrence import has_order
from unseen.prose.backtest import IN_ORDER, RANDOM
from unseen.prose.wording import capital, counted, effort_term, joined, percent, ranging
from unseen.results import Result
from unseen.version import __version__

PROGRAM = f"the Python package unseen, version {__version__}"
NAMES = {
    "ace": "ACE",
    "chao": "Chao's extrapolation",
    "chao1": "Chao1",
    "chao2": "Chao2",
    "ice": "ICE",
    "jackknife1": "the first-order jackknife",
    "jackknife2": "the second-order jackknife",
    "log-series": "the log-series",
    "pitman-yor": "the Pitman–Yor process",
    "smoothed-good-toulmin": "the smoothed Good–Toulmin estimator",
}
WORKS = {
    "Burnham and Overton 1978": "Burnham, K. P. and Overton, W. S. (1978). Estimation of the size "
    "of a closed population when capture probabilities vary among animals. Biometrika 65:625–633.",
    "Chao 1984": "Chao, A. (1984). Nonparametric estimation of the number of classes in a "
    "population. Scandinavian Journal of Statistics 11:265–270.",
    "Chao 1987": "Chao, A. (1987). Estimating the population size for capture-recapture data with "
    "unequal catchability. Biometrics 43:783–791.",
    "Chao and Jost 2012": "Chao, A. and Jost, L. (2012). Coverage-based rarefaction and "
    "extrapolation: standardizing samples by completeness rather than size. Ecology 93:2533–2547.",
    "Chao and Lee 1992": "Chao, A. and Lee, S.-M. (1992). Estimating the number of classes via "
    "sample coverage. Journal of the American Statistical Association 87:210–217.",
    "Chao et al. 2014": "Chao, A., Gotelli, N. J., Hsieh, T. C., Sander, E. L., Ma, K. H., "
    "Colwell, R. K. and Ellison, A. M. (2014). Rarefaction and extrapolation with Hill numbers: a "
    "framework for sampling and estimation in species diversity studies. Ecological Monographs "
    "84:45–67.",
    "Colwell et al. 2012": "Colwell, R. K., Chao, A., Gotelli, N. J., Lin, S.-Y., Mao, C. X., "
    "Chazdon, R. L. and Longino, J. T. (2012). Models and estimators linking individual-based and "
    "sample-based rarefaction, extrapolation and comparison of assemblages. Journal of Plant "
    "Ecology 5:3–21.",
    "Efron and Thisted 1976": "Efron, B. and Thisted, R. (1976). Estimating the number of unseen "
    "species: how many words did Shakespeare know? Biometrika 63:435–447.",
    "Favaro, Lijoi, Mena and Prünster 2009": "Favaro, S., Lijoi, A., Mena, R. H. and Prünster, I. "
    "(2009). Bayesian non-parametric inference for species variety with a two-parameter "
    "Poisson–Dirichlet process prior. Journal of the Royal Statistical Society B 71:993–1008.",
    "Ferson and Tucker 2006": "Ferson, S. and Tucker, W. T. (2006). Sensitivity analysis using "
    "probability bounding. Reliability Engineering and System Safety 91:1435–1442.",
    "Fisher, Corbet and Williams 1943": "Fisher, R. A., Corbet, A. S. and Williams, C. B. (1943). "
    "The relation between the number of species and the number of individuals in a random sample "
    "of an animal population. Journal of Animal Ecology 12:42–58.",
    "Good 1953": "Good, I. J. (1953). The population frequencies of species and the estimation of "
    "population parameters. Biometrika 40:237–264.",
    "Hill 1973": "Hill, M. O. (1973). Diversity and evenness: a unifying notation and its "
    "consequences. Ecology 54:427–432.",
    "Hurlbert 1971": "Hurlbert, S. H. (1971). The nonconcept of species diversity: a critique and "
    "alternative parameters. Ecology 52:577–586.",
    "Lee and Chao 1994": "Lee, S.-M. and Chao, A. (1994). Estimating population size via sample "
    "coverage for closed capture-recapture models. Biometrics 50:88–97.",
    "McKay, Beckman and Conover 1979": "McKay, M. D., Beckman, R. J. and Conover, W. J. (1979). A "
    "comparison of three methods for selecting values of input variables in the analysis of output "
    "from a computer code. Technometrics 21:239–245.",
    "Orlitsky, Suresh and Wu 2016": "Orlitsky, A., Suresh, A. T. and Wu, Y. (2016). Optimal "
    "prediction of the number of unseen species. Proceedings of the National Academy of Sciences "
    "113:13283–13288.",
    "Williamson and Downs 1990": "Williamson, R. C. and Downs, T. (1990). Probabilistic "
    "arithmetic. I. Numerical methods for calculating convolutions and dependency bounds. "
    "International Journal of Approximate Reasoning 4:89–158.",
}


def references(text: str) -> list[str]:
    """The works cited, each in brackets as (Chao 1984) or as one of (Good 1953; Hill 1973)."""
    return [work for key, work in WORKS.items() if re.search(rf"(\(|; ){re.escape(key)}", text)]


def _cited(name: str) -> str:
    """A method's authors and years, without the journal."""
    works = re.findall(r"([A-Z][^;(]*?) \((\d{4})\)", METHODS[name].citation)
    return "; ".join(f"{authors} {year}" for authors, year in works)


def _others(result: Result) -> list[str]:
    used = [name for name in dict.fromkeys(result["method"]) if name != "mixture"]
    return [f"{NAMES.get(name, name)} ({_cited(name)})" for name in used]


def of_counts(survey: Survey) -> str:
    samples = survey.samples
    kinds = dict.fromkeys("abundance" if s.units is None else "incidence" for s in samples)
    return (
        f"We analysed {'one sample' if len(survey) == 1 else counted(len(survey), 'samples')} of "
        f"{' or '.join(kinds)} data ({ranging([s.species for s in samples], survey.terms.species)} "
        f"in {ranging([s.effort for s in samples], effort_term(survey))}"
        f"{' each' * (len(survey) > 1)}) with {PROGRAM}."
    )


def of_survey(survey: Survey, goal: float, level: float, totals: Result, tested: Result) -> str:
    species, samples = survey.terms.species, survey.samples
    beside = f", beside {joined(others)}" if (others := _others(totals)) else ""
    total = (
        f"Total richness is that of the population, with both limits{beside}"
        + (", which ignore it." if others else ".")
        if all(sample.population for sample in samples)
        else f"Total richness is given as a one-sided {percent(level)} lower limit, with the "
        f"{species} that 100 times the effort in all is expected to find (more effort for a very "
        f"shallow sample){beside}."
    )
    kernels = dict.fromkeys(
        "Poisson rates" if sample.units is None else "binomial detection probabilities"
        for sample in samples
    )
    sentences = [
        of_counts(survey),
        f"Sample coverage (Good 1953; Chao and Jost 2012), the new {species} expected from further "
        f"sampling and the effort needed to reach {percent(goal)} coverage were estimated by the "
        f"package's own model: a mixture of {' or '.join(kernels)}, fitted to the frequency counts "
        "and averaged over shapes by their evidence. It builds on earlier Poisson mixtures (Efron "
        "and Thisted 1976), and is not those authors' estimator.",
        *_sampling(survey),
        f"The {species} expected in smaller samples were found by rarefaction "
        f"({_cited('rarefaction')}), bent where needed to join the model's prediction.",
        f"Intervals are at the {percent(level)} level. Those for new {species} are prediction "
        "intervals, and those for effort are where the limits of coverage reach the target. All "
        "assume that further sampling is done in the same way.",
        total,
        "Hill numbers (Hill 1973) of orders 1 and 2 were rarefied and extrapolated by the "
        f"estimators of Chao and colleagues ({_cited('chao')}), held below the model's richness"
        + (", and samples were compared at equal coverage." if len(survey) > 1 else "."),
    ]
    answered = [row for row in tested if row["value"] == row["value"]]
    if hidden := sorted({row["hidden"] for row in answered}):
        rivals = f", and compared with {joined(others)}" if (others := _others(tested)) else ""
        some, kinds = len(set(tested["sample"])), {row["split"] for row in answered}
        where = f"of each of {some} samples" if len(survey) > 1 else "of the sample"
        ways = {IN_ORDER: "from its end", RANDOM: "at random"}
        how = ", and also ".join(way for kind, way in ways.items() if kind in kinds)
        sentences.append(
            f"Predictions were checked by hiding {joined(map(percent, hidden))} {where} {how}, "
            f"predicting that part from the rest{rivals}."
        )
        if any(s.units is None and not s.blocks and s.sampling == "clumped" for s in samples):
            sentences.append("Random splits do not test the allowance for clumping.")
    return " ".join(sentences)


def _sampling(survey: Survey) -> Iterator[str]:
    """What the model made of how the samples were taken."""
    samples, terms = [sample for sample in survey.samples if sample.species], survey.terms
    ways = Counter(map(_way, samples))
    for way, some in ways.items():
        yield f"In {counted(some, 'samples')}, {way}." if len(ways) > 1 else f"{capital(way)}."
    if sizes := [sample.population for sample in samples if sample.population]:
        which = f" in {counted(len(sizes), 'samples')}" if len(sizes) < len(samples) else ""
        yield (
            f"Sampling{which} was without replacement, from a population of "
            f"{ranging(sizes, effort_term(survey))}."
        )
    if any(s.pooled and (not isinstance(s, Fit) or s.prior.borrowed) for s in samples):
        yield "The pooled counts of the survey informed the shape fitted to each sample."
    if (least := max(sample.min_count for sample in samples)) > 1:
        yield (
            f"Where low counts had been filtered out (below {least}), the {terms.species} that had "
            "them were inferred from the fit."
        )
    whole = [sample for sample in samples if sample.min_count == 1]
    if any(s.community.lost.any() if isinstance(s, Fit) else may_be_filtered(s) for s in whole):
        yield (
            "Where low counts were unusually few, the model weighed the chance that they had been "
            f"filtered out, and inferred the {terms.species} that had them."
        )
    if any(sample.censored for sample in samples):
        yield "Counts known only to exceed a limit were treated as censored."


def _way(sample: Sample) -> str:
    terms = sample.terms
    drift = "with an allowance for drift in proportion to the evidence for it"
    if sample.blocks:
        return f"the text was taken as {sample.blocks.effort} consecutive blocks, {drift}"
    if has_order(sample):
        return f"the {terms.units} were taken in order, {drift}"
    if sample.units is not None:
        return (
            f"the {terms.units} were taken as independent and in no order, allowing for patchiness"
        )
    if sample.sampling == "clumped":
        return (
            f"the {terms.individuals} were taken to have come in clumps, with an allowance learned "
            "from other field surveys and not from these data"
        )
    return f"the {terms.individuals} were taken as independent draws"


def of_model(model: Model, ranked: bool) -> str:
    scenarios = list(model.scenarios.values())
    formulas = dict.fromkeys(f"{model.symbol} = {scenario.formula}" for scenario in scenarios)
    steps = max(scenario.box.steps for scenario in scenarios)
    sentences = [
        f"We evaluated {joined(formulas)} under {counted(len(scenarios), 'scenarios')} with "
        f"{PROGRAM}.",
        *([f"The model is from {model.citation.rstrip('.')}."] if model.citation else []),
        "Each input was represented by a probability box, and bounds on the distribution of the "
        "result were found by probability bounds analysis (Williamson and Downs 1990), in "
        f"{counted(steps, 'steps')} of probability, under each scenario's stated dependence.",
    ]
    if draws := max(scenario.draws.size for scenario in scenarios):
        sentences.append(
            f"Monte Carlo results are from {draws:,} draws by Latin hypercube sampling (McKay, "
            "Beckman and Conover 1979), each input taking one distribution within its box."
        )
    if ranked:
        sentences.append(
            "Inputs were ranked by how far the bounds on the central 90% of the result narrow when "
            "each is fixed at its median (Ferson and Tucker 2006)."
        )
    return " ".join(sentences)
