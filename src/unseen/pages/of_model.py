"""The report on a model."""

from unseen.bounds import Model
from unseen.errors import LimitError, OptionError
from unseen.pages.page import Download, Figure, Notes, Page, Part
from unseen.prose import manuscript, scenarios
from unseen.results import Result, Table


def model_page(model: Model) -> Page:
    result = model.run()
    notes = [*model.legend(), *(f"{r['scenario']}: {r['note']}" for r in result if r["note"])]
    table = Download("results", scenarios.results(model, result), result)
    ranking: Result | None = None
    try:
        ranking = model.sensitivity()
    except (LimitError, OptionError) as reason:
        ranked: list[Part] = [str(reason)]
    else:
        narrowing = Download("sensitivity", scenarios.sensitivity(ranking), ranking)
        ranked = [Figure.of("sensitivity", model, ranking), narrowing]
    inputs = scenarios.inputs(model)
    described: list[Part] = [Figure.of("inputs", model, model)] if inputs else []
    described += [
        Download(name, Table.of(f"The {name}.", rows), Result.from_rows(name, rows))
        for name, rows in (("inputs", inputs), ("scenarios", scenarios.assumptions(model)))
        if rows
    ]
    sections: dict[str, list[Part]] = {
        "Results": [Figure.of("results", model, result), table, Notes.of(notes)],
        "What is worth finding out": ranked,
        "The model": described,
    }
    methods = manuscript.of_model(model, ranking is not None)
    references = sorted([*manuscript.references(methods), *filter(None, [model.citation])])
    return Page(
        model.title, list(scenarios.answers(model, ranking)), sections, [methods], references
    )
