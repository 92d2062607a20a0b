"""Model files. docs/global-models.md is the format's definition.

A file of format 1 must mean the same in every release. Unknown keys are refused, so new keys can be
added; a change to what an existing key means needs a new format number, beside this one.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from unseen.arrays import Seed
from unseen.bounds.arithmetic.dependence import REVERSED, Dependence
from unseen.bounds.arithmetic.formula import parse
from unseen.bounds.cells import Span
from unseen.bounds.checks import STEPS, as_count, as_number, as_parameter, as_steps, prefixed
from unseen.bounds.modelfile.datafiles import DataFiles, Reader
from unseen.bounds.modelfile.document import (
    SETTINGS,
    TOP_KEYS,
    Keys,
    choices,
    parse_toml,
    read_text,
)
from unseen.bounds.modelfile.variables import Builder
from unseen.bounds.models import sampling
from unseen.bounds.models.answers import QUANTITY
from unseen.bounds.models.model import Model
from unseen.bounds.models.scenario import MAX_WORK, METHODS, Scenario, Variable
from unseen.bounds.pbox import Operand
from unseen.errors import InputError, LimitError, OptionError
from unseen.output import write_whole

FORMAT = 1
SAMPLES = 200_000
MAX_SAMPLES = 10**7
MAX_DRAWS = 10**8  # samples times the number of variables and scenarios
MAX_SCENARIOS = 200
MAX_QUESTIONS = 1000  # quantiles, and thresholds
BUNDLED = {path.stem: path for path in sorted(Path(__file__).parents[1].glob("models/*.toml"))}


def load_model(
    model: str | os.PathLike[str] | BinaryIO | Mapping[str, Any],
    *,
    variables: Mapping[str, Operand] | None = None,
    method: str | Sequence[str] | None = None,
    exceeds: float | Sequence[float] | None = None,
    steps: int | None = None,
    samples: int | None = None,
    rng: Seed = None,
    read: Reader | None = None,
) -> Model:
    """Open a model file, a bundled model by name, or a mapping with a model file's keys.

    Args:
        variables: Boxes, numbers or estimates that replace the model's own in every scenario.
        method: bounds, pairwise or monte-carlo, or several, in place of each scenario's own.
        exceeds: Values whose chance of being exceeded is wanted, in place of the model's own.
        steps: Of each box. The model's own, or 1,000.
        samples: Monte Carlo draws. The model's own, or 200,000.
        read: `unseen.read`, for a model that names a table of beetles by hosts.
    """
    if isinstance(rng, np.random.Generator):
        rng = int(rng.integers(2**63))
    given = {"method": method, "exceeds": exceeds, "steps": steps, "samples": samples, "rng": rng}
    given = {key: value for key, value in given.items() if value is not None}
    asked = Keys({**given, "variables": variables or {}})
    if isinstance(model, Mapping):
        return _model(Keys({"format": FORMAT, **model}), asked, None, read)
    file = _locate(model) if isinstance(model, str | os.PathLike) else model
    path = file if isinstance(file, Path) else None
    with prefixed(model if path else ""):
        return _model(Keys(parse_toml(read_text(file))), asked, path, read)


def copy_model(name: str | os.PathLike[str], path: str | os.PathLike[str]) -> Path:
    """Write a bundled model to a new file, to be edited."""
    if name not in BUNDLED:
        raise OptionError(f"{name} is not a bundled model. {choices(name, BUNDLED)}")
    if os.path.lexists(path):
        raise OptionError(f"{path} exists, and may hold your edits. Choose another name.")
    return write_whole(path, BUNDLED[str(name)].read_bytes())


def _locate(model: str | os.PathLike[str]) -> Path:
    if model in BUNDLED and not Path(model).is_file():
        return BUNDLED[str(model)]
    if not os.path.lexists(model):
        raise InputError(
            f"{model} is neither a file nor a bundled model. {choices(model, BUNDLED)}"
        )
    return Path(model)


def _model(top: Keys, asked: Keys, path: Path | None, read: Reader | None) -> Model:
    """`asked` holds what the caller puts in place of the file's own settings."""
    _check_format(top)
    top.allow(TOP_KEYS)
    asked = asked.over(top, ["steps", "samples", "exceeds"])
    files = DataFiles(path.parent if path else Path(), read)
    builder = Builder(as_steps(asked.get("steps", object, STEPS)), files)
    scenarios = {scenario.name: scenario for scenario in _scenarios(top, asked, builder)}
    work = sum(scenario.work for scenario in scenarios.values())
    draws = max(s.samples * (len(s.variables) + len(scenarios)) for s in scenarios.values())
    if work > MAX_WORK or draws > MAX_DRAWS:
        raise LimitError("This model is too large. Lower steps or samples, or split its scenarios.")
    notes = [Keys({"notes": note}).text("notes") for note in top.several("notes")]
    used = {name for scenario in scenarios.values() for name in scenario.variables}
    if unused := [name for name in top.table("variables").entries if name not in used]:
        notes.append(f"Listed under [variables] but in no formula: {', '.join(unused)}.")
    return Model(
        title=top.text("title", path.stem if path else "Model"),
        scenarios=scenarios,
        description=top.text("description"),
        citation=top.text("source"),
        symbol=top.text("symbol", "the result"),
        unit=top.text("unit"),
        quantiles=_numbers(top, "quantiles", (0.05, 0.95), (0, 1)),
        thresholds=_numbers(asked, "exceeds", (), (-1e308, 1e308)),
        remarks=tuple(notes),
        paths=(*filter(None, [path]), *files.paths),
    )


def _check_format(top: Keys) -> None:
    version = top.entries.get("format")
    if type(version) is not int or version < 1:
        top.fail("format", f"a model file starts with the line: format = {FORMAT}")
    if version > FORMAT:
        top.fail("format", f"this release reads format {FORMAT} and no later one. Upgrade unseen.")


def _numbers(table: Keys, key: str, default: Sequence[float], span: Span) -> tuple[float, ...]:
    given = table.several(key, default)
    if len(given) > MAX_QUESTIONS:
        raise LimitError(f"{key}: give at most {MAX_QUESTIONS:,} values.")
    return tuple(as_number(key, number, *span) for number in given)


def _scenarios(top: Keys, asked: Keys, builder: Builder) -> Iterator[Scenario]:
    """Each starts from the top of the file, or from the earlier one that it is based on."""
    tables = top.table("scenarios")
    if len(tables.entries) > MAX_SCENARIOS:
        raise LimitError(f"scenarios: give at most {MAX_SCENARIOS}.")
    common = builder.variables(top.table("variables"), {})
    asked.table("variables").allow(common)
    replacements = builder.variables(asked.table("variables"), common)
    bases: dict[str | None, tuple[Keys, dict[str, Variable]]] = {None: (top, common)}
    for name in tables.entries or ["base"]:
        table = tables.table(name)
        table.allow([*SETTINGS, "description", "based_on", "variables", "published"])
        if (parent := table.get("based_on", str, None)) not in bases:
            table.fail("based_on", f"{parent[:80]!r} is not the name of a scenario above this one.")
        settings, inherited = bases[parent]
        table = table.over(settings, SETTINGS)
        variables = inherited | builder.variables(table.table("variables"), inherited)
        bases[name] = table, variables
        yield _scenario(name, table, variables | replacements, asked)


def _scenario(name: str, table: Keys, variables: Mapping[str, Variable], asked: Keys) -> Scenario:
    formula, own = table.get("formula", str), table.table("variables")
    with table.at("formula"):
        tree = parse(formula)
    if missing := [key for key in tree.uses if key not in variables]:
        remedy = f"Add it under [variables], or use one of: {', '.join(variables)[:300]}."
        table.fail("formula", f"{missing[0][:80]} is not a variable. {remedy}")
    used = {key: variables[key] for key in tree.uses}
    if idle := [key for key in own.entries if key not in used]:
        own.fail(idle[0], "the formula has no such variable. Correct the name, or remove it.")
    methods = asked.over(table, ["method"]).names("method", METHODS, ("bounds", "monte-carlo"))
    if not methods:
        table.fail("method", f"give at least one of {', '.join(METHODS)}.")
    copula, published = _copula(table, used), _published(table.table("published"))
    return Scenario(
        name=name,
        formula=" ".join(formula.split()),
        tree=tree,
        variables=used,
        dependence=_dependence(table, used, copula),
        methods=tuple(dict.fromkeys(methods)),
        copula=copula,
        samples=as_count("samples", asked.get("samples", object, SAMPLES), MAX_SAMPLES, 100),
        seed=as_count("rng", asked.get("rng", object, 0), 2**64, 0),
        description=table.text("description"),
        published={} if asked.entries["variables"] else published,
    )


def _published(table: Keys) -> dict[str, Span]:
    """A figure may be for a quantile or a threshold that is no longer asked for."""
    for name in table.entries:
        if not QUANTITY.fullmatch(str(name)):
            table.fail(name, 'this key is not a quantity, such as median, mean or "5%".')
    return {name: as_parameter(table.key_of(name), x) for name, x in table.entries.items()}


def _dependence(
    table: Keys, used: Mapping[str, Variable], copula: sampling.Copula | None
) -> Dependence:
    """The dependence that the bounds allow, which always includes the simulation's copula."""
    kind = table.choice("dependence", REVERSED, "unknown")
    independent = table.names("independent", used)
    with table.at("dependence"):
        dependence = Dependence.of(kind, {n: v.box for n, v in used.items()}, independent)
    if copula is None:
        return dependence
    key = "copula" if table.table("copula").entries else "correlations"
    if both := [name for name in copula.names if name in independent]:
        table.fail(key, f"{both[0]} is also listed as independent. Remove one of the two.")
    if kind == "independent":
        return Dependence("unknown", frozenset(copula.names))
    if kind not in ("unknown", *copula.allows):
        table.fail(key, f"this contradicts {kind} dependence. Remove one of the two.")
    return dependence


def _copula(table: Keys, used: Mapping[str, Variable]) -> sampling.Copula | None:
    pairs, copula = table.get("correlations", list, []), table.table("copula")
    if pairs and copula.entries:
        table.fail("correlations", "give these or a copula, not both.")
    if copula.entries:
        copula.allow(["family", "variables", "tau"])
        family, tau = copula.text("family", ...), copula.get("tau", object)
        names = copula.names("variables", used, list(used))
        with copula.at():
            return sampling.copula(family, names, tau)
    for pair in pairs:
        if not isinstance(pair, list | tuple) or len(pair) != 3:
            table.fail("correlations", 'write each as ["a", "b", 0.5], inside one list.')
        table.check_known("correlations", pair[:2], used)
    with table.at("correlations"):
        return sampling.rank_correlations(pairs) if pairs else None
