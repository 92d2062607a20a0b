"""Model files. docs/global-models.md is the format's definition.

A file of format 1 must mean the same in every release. Unknown keys are refused, so new keys can be
added; a change to what an existing key means needs a new format number, beside this one.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from unseen.arrays import Seed
from unseen.bounds import sampling
from unseen.bounds.answers import chance_names, quantile_names
from unseen.bounds.checks import STEPS, as_count, as_number, as_parameter, as_steps, prefixed
from unseen.bounds.datafiles import DataFiles, Reader
from unseen.bounds.dependence import REVERSED, Dependence
from unseen.bounds.document import Table, choices, parse_toml, read_text
from unseen.bounds.formula import NAME, parse
from unseen.bounds.model import Model
from unseen.bounds.pbox import Operand
from unseen.bounds.scenario import (
    MAX_DRAWS,
    MAX_SAMPLES,
    MAX_WORK,
    METHODS,
    SAMPLES,
    Scenario,
    Variable,
)
from unseen.bounds.variables import Builder
from unseen.errors import InputError, LimitError, OptionError
from unseen.output import write_whole

FORMAT = 1
MAX_SCENARIOS = 200
MAX_QUESTIONS = 1000  # quantiles, and thresholds
BUNDLED = {path.stem: path for path in sorted(Path(__file__).with_name("models").glob("*.toml"))}

SETTINGS = ("formula", "method", "dependence", "independent", "correlations", "copula")
SCENARIO_KEYS = (*SETTINGS, "description", "based_on", "variables", "published")
MODEL_KEYS = (
    *("format", "title", "description", "source", "notes", "symbol", "unit"),
    *("steps", "samples", "quantiles", "exceeds", *SETTINGS, "variables", "scenarios"),
)


def load_model(
    model: str | os.PathLike[str] | BinaryIO | Mapping[str, Any],
    *,
    variables: Mapping[str, Operand] | None = None,
    method: str | Sequence[str] = (),
    exceeds: float | Sequence[float] = (),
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
    given = Table({"method": method, "exceeds": exceeds})
    asked = _Asked(
        Table(variables or {}, "variables"),
        tuple(given.names("method", METHODS)),
        _numbers(given, "exceeds"),
        None if steps is None else as_steps(steps),
        None if samples is None else _samples(samples),
        as_count("rng", rng or 0, 2**64, 0),
    )
    if isinstance(model, Mapping):
        return _model(Table({"format": FORMAT, **model}), None, asked, read)
    file = _locate(model) if isinstance(model, str | os.PathLike) else model
    path = file if isinstance(file, Path) else None
    with prefixed(str(model) if path else ""):
        return _model(Table(parse_toml(read_text(file))), path, asked, read)


def copy_model(name: str | os.PathLike[str], path: str | os.PathLike[str]) -> Path:
    """Write a bundled model to a new file, to be edited."""
    if name not in BUNDLED:
        raise OptionError(f"{name} is not a bundled model. {choices(name, BUNDLED)}")
    if os.path.lexists(path):
        raise OptionError(f"{path} exists, and may hold your edits. Choose another name.")
    return write_whole(path, BUNDLED[str(name)].read_bytes())


@dataclass(frozen=True)
class _Asked:
    """What the caller puts in place of the file's own settings."""

    variables: Table
    methods: tuple[str, ...]
    thresholds: tuple[float, ...]
    steps: int | None
    samples: int | None
    seed: int


def _locate(model: str | os.PathLike[str]) -> Path:
    if model in BUNDLED and not Path(model).is_file():
        return BUNDLED[str(model)]
    if not os.path.lexists(model):
        raise InputError(
            f"{model} is neither a file nor a bundled model. {choices(model, BUNDLED)}"
        )
    return Path(model)


def _model(top: Table, path: Path | None, asked: _Asked, read: Reader | None) -> Model:
    _check_format(top)
    top.allow(MODEL_KEYS)
    steps = as_steps(top.entries.get("steps", STEPS))
    samples = _samples(top.entries.get("samples", SAMPLES))
    asked = replace(asked, steps=asked.steps or steps, samples=asked.samples or samples)
    quantiles = _numbers(top, "quantiles", (0.05, 0.95), 0, 1)
    thresholds = _numbers(top, "exceeds")
    quantities = [*quantile_names(quantiles), "mean", "range", *chance_names(thresholds)]
    builder = Builder(asked.steps or steps, DataFiles(path.parent if path else Path(), read))
    scenarios = _scenarios(top, builder, asked, quantities)
    notes = top.several("notes")
    if not all(isinstance(note, str) for note in notes):
        top.fail("notes", "expected text in quotes.")
    used = {name for scenario in scenarios.values() for name in scenario.variables}
    if unused := [name for name in top.table("variables").entries if name not in used]:
        notes.append(f"Listed under [variables] but in no formula: {', '.join(unused)}.")
    return Model(
        top.text("title", path.stem if path else "Model"),
        scenarios,
        top.text("description"),
        top.text("source"),
        top.text("symbol", "the result"),
        top.text("unit"),
        quantiles,
        asked.thresholds or thresholds,
        tuple(" ".join(note.split()) for note in notes),
        (*filter(None, [path]), *builder.files.paths),
    )


def _check_format(top: Table) -> None:
    version = top.entries.get("format")
    if type(version) is not int or version < 1:
        top.fail("format", f"a model file starts with the line: format = {FORMAT}")
    if version > FORMAT:
        top.fail("format", f"this release reads format {FORMAT} and no later one. Upgrade unseen.")


def _samples(given: Any) -> int:
    return as_count("samples", given, MAX_SAMPLES, 100)


def _numbers(
    table: Table,
    key: str,
    default: Sequence[float] = (),
    least: float = -1e308,
    most: float = 1e308,
) -> tuple[float, ...]:
    given = table.several(key, default)
    if len(given) > MAX_QUESTIONS:
        raise LimitError(f"{key}: give at most {MAX_QUESTIONS:,} values.")
    return tuple(as_number(key, number, least, most) for number in given)


def _scenarios(
    top: Table, builder: Builder, asked: _Asked, quantities: list[str]
) -> dict[str, Scenario]:
    tables = top.table("scenarios")
    if len(tables.entries) > MAX_SCENARIOS:
        raise LimitError(f"scenarios: give at most {MAX_SCENARIOS}.")
    # A scenario starts from the top of the file, or from an earlier scenario. For each setting
    # this keeps the table that gave it, so that a mistake is reported where it was made.
    base = dict.fromkeys(SETTINGS, top), _variables(top.table("variables"), {}, builder)
    asked.variables.allow(base[1])
    earlier: dict[str, tuple[dict[str, Table], dict[str, Variable]]] = {}
    scenarios, work = {}, 0
    for name in tables.entries or ["base"]:
        table = tables.table(name)
        table.allow(SCENARIO_KEYS)
        parent = table.get("based_on", str, None)
        if parent is not None and parent not in earlier:
            table.fail("based_on", f"{parent[:80]!r} is not the name of a scenario above this one.")
        settings, inherited = base if parent is None else earlier[parent]
        settings = settings | {key: table for key in SETTINGS if key in table}
        variables = _variables(table.table("variables"), inherited, builder)
        earlier[name] = settings, variables
        scenario = _scenario(name, settings, _variables(asked.variables, variables, builder), asked)
        for variable in table.table("variables").entries:
            if variable not in scenario.variables:
                problem = (
                    f"the formula has no such variable. {choices(variable, scenario.variables)}"
                )
                table.table("variables").fail(variable, problem)
        work += scenario.work
        draws = scenario.samples * (len(scenario.variables) + len(tables.entries))
        if work > MAX_WORK or draws > MAX_DRAWS:
            raise LimitError(
                "This model is too large. Lower steps or samples, or split its scenarios."
            )
        scenarios[name] = replace(
            scenario,
            description=table.text("description"),
            published=_published(table.table("published"), quantities, asked),
        )
    return scenarios


def _variables(
    table: Table, inherited: Mapping[str, Variable], builder: Builder
) -> dict[str, Variable]:
    for name in table.entries:
        if not (isinstance(name, str) and NAME.fullmatch(name)):
            table.fail(name, "a name is letters, digits and _, and starts with a letter.")
    own = {name: builder.variable(table, name, inherited.get(name)) for name in table.entries}
    return {**inherited, **own}


def _published(
    table: Table, quantities: list[str], asked: _Asked
) -> dict[str, tuple[float, float]]:
    table.allow(quantities)
    figures = {name: as_parameter(table.key_of(name), x) for name, x in table.entries.items()}
    return {} if asked.variables.entries else figures


def _scenario(
    name: str, settings: Mapping[str, Table], variables: Mapping[str, Variable], asked: _Asked
) -> Scenario:
    formula = settings["formula"].get("formula", str)
    with settings["formula"].at("formula"):
        tree = parse(formula)
        if missing := [used for used in tree.uses if used not in variables]:
            raise InputError(f"{missing[0][:80]} is not a variable. Add it under [variables].")
    used = {used: variables[used] for used in tree.uses}
    methods = settings["method"].names("method", METHODS, ("bounds", "monte-carlo"))
    if not methods:
        settings["method"].fail("method", f"give at least one of {', '.join(METHODS)}.")
    dependence, copula = _dependence(settings, used)
    return Scenario(
        name,
        " ".join(formula.split()),
        tree,
        used,
        dependence,
        tuple(dict.fromkeys(asked.methods or methods)),
        copula,
        asked.samples or SAMPLES,
        asked.seed,
    )


def _dependence(
    settings: Mapping[str, Table], used: Mapping[str, Variable]
) -> tuple[Dependence, sampling.Copula | None]:
    """The dependence that the bounds allow, which always includes the simulation's copula."""
    kind = settings["dependence"].text("dependence", "unknown")
    settings["dependence"].names("dependence", REVERSED)
    independent = settings["independent"].names("independent", used)
    with settings["dependence"].at("dependence"):
        dependence = Dependence.of(kind, {n: v.box for n, v in used.items()}, independent)
    key, copula = _copula(settings, used)
    if copula is None:
        return dependence, None
    if both := [name for name in copula.names if name in independent]:
        settings[key].fail(key, f"{both[0]} is also listed as independent. Remove one of the two.")
    if kind == "independent":
        return Dependence("unknown", frozenset(copula.names)), copula
    if dependence.kind == "perfect" or kind not in ("unknown", *copula.allows):
        settings[key].fail(key, f"this contradicts {kind} dependence. Remove one of the two.")
    return dependence, copula


def _copula(
    settings: Mapping[str, Table], used: Mapping[str, Variable]
) -> tuple[str, sampling.Copula | None]:
    holder, table = settings["correlations"], settings["copula"].table("copula")
    pairs = holder.get("correlations", list, [])
    if pairs and table.entries:
        holder.fail("correlations", "give these or a copula, not both.")
    if table.entries:
        table.allow(["family", "variables", "tau"])
        family, tau = table.text("family", ...), table.get("tau", object)
        names = table.names("variables", used, list(used))
        with table.at():
            return "copula", sampling.copula(family, names, tau)
    for pair in pairs:
        if not isinstance(pair, list | tuple) or len(pair) != 3:
            holder.fail("correlations", 'write each as ["a", "b", 0.5], inside one list.')
        Table({"correlations": pair[:2]}, holder.key).names("correlations", used)
    with holder.at("correlations"):
        return "correlations", sampling.rank_correlations(pairs) if pairs else None
