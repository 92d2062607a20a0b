"""zipfR's type frequency lists: the frequency f of each type, with its id k, its form or both."""

from unseen.read import headings
from unseen.read.grid import Grid
from unseen.read.options import Options
from unseen.read.plan import Key, Plan
from unseen.read.records import read_records
from unseen.survey import Survey

KIND = "a type frequency list"
OPTIONS: set[str] = set()


def recognises(grid: Grid, options: Options) -> bool:
    columns = set(grid.headings)
    if options.species or options.count or not {"f"} < columns <= {"k", "f", "type"}:
        return False
    return "type" in columns or ".tfl" in grid.name.lower()  # k and f also head histograms


def read(grid: Grid, options: Options) -> Survey:
    types = Key(("type" if "type" in grid.headings else "k",))
    plan = Plan(KIND, {"species": types}, "f", terms=headings.WORDS, exact=True)
    return read_records(grid, plan, options)
