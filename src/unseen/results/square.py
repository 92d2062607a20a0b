"""The dissimilarities of every pair of sites, as a square table."""

from unseen.errors import OptionError, option
from unseen.results.columns import Cell, Columns

DISTANCES = {"1-C", "1-U", "1-V", "1-S", "turnover", "nestedness"}


def square(columns: Columns) -> Columns:
    """The sites' names under an empty heading, then a column for each."""
    if "other" not in columns or not set(columns["quantity"]) <= DISTANCES:
        raise OptionError(
            f"A matrix holds a dissimilarity of beta with {option('pairs', True)}: "
            f"one of {', '.join(sorted(DISTANCES))}."
        )
    for name in ("quantity", "q", "coverage", "method"):
        if len(set(columns.get(name, ()))) > 1:
            raise OptionError(f"A matrix holds one {name}. Choose it with {option(name)}.")
    names = list(dict.fromkeys(map(str, [*columns["sample"], *columns["other"]])))
    cells: dict[Cell, dict[Cell, Cell]] = {name: {name: 0.0} for name in names}
    rows = zip(*(columns[name] for name in ("sample", "other", "value", "note")), strict=True)
    for first, second, value, note in rows:
        if value != value:
            raise OptionError(f"{first!r} and {second!r} have no value for the matrix. {note}")
        cells[first][second] = cells[second][first] = value
    if sum(map(len, cells.values())) < len(names) ** 2 or not names:
        raise OptionError("A matrix needs every pair of its sites. Select the sites, then ask.")
    return {"": names} | {a: [cells[a][b] for b in names] for a in names}
