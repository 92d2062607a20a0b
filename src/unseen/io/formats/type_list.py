"""zipfR's type frequency lists: the frequency f of each type, with its id k, its form or both."""

from unseen.data.survey import Survey
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import vocabulary
from unseen.io.format_protocol import Format
from unseen.io.options import Options
from unseen.io.reduce.plan import Key, Plan
from unseen.io.reduce.records import read_records

KIND = "a type frequency list"


def recognises(grid: Grid, options: Options) -> bool:
    columns = set(grid.headings)
    if options.species or options.count or not {"f"} < columns <= {"k", "f", "type"}:
        return False
    return "type" in columns or ".tfl" in grid.name.lower()  # k and f also head histograms


def read(grid: Grid, options: Options) -> Survey:
    types = Key(("type" if "type" in grid.headings else "k",))
    plan = Plan(KIND, {"species": types}, "f", terms=vocabulary.WORDS, exact=True)
    return read_records(grid, plan, options)


FORMAT = Format(KIND, recognises, read)
