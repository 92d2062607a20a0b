"""A comparison of groups, for reading: a table for each kind of row."""

from collections.abc import Sequence

from unseen.results.columns import Row, printable, show
from unseen.results.table import Table

# The sites' own columns follow these.
COLUMNS = (
    *("sample", "quantity", "method", "measure", "q", "group", "other", "sites", "effort", "size"),
    *("coverage", "value", "low", "high", "se", "df", "p", "p_alone", "thinned", "clump", "test"),
    *("base", "factor", "blocked_by", "note"),
)
SHOWN = {
    "site": ("sample", "group", "effort", "size", "coverage", "value", "low", "high", "se"),
    "mean": ("group", "sites", "value", "low", "high"),
    "difference": ("sample", "other", "value", "low", "high", "thinned", "df", "p", "test"),
    "overall": ("value", "df", "p", "test"),
}
TITLES = {
    "site": "{Measure} at each site",
    "mean": "Means of the groups",
    "difference": "Differences in {measure}",
    "overall": "Whether any groups differ",
}


def sections(
    rows: Sequence[Row], level: float | None, species: str, limit: int | None
) -> dict[str, Table]:
    """By quantity. The sites' own columns are shown where there are only sites."""
    first, tables = rows[0], {}
    measures = {row["measure"].replace("_", " ").replace("species", species) for row in rows}
    measure = max(measures, key=len)
    varying = [name for name in ("method", "q") if len({row[name] for row in rows}) > 1]
    for quantity, title in TITLES.items():
        if not (own := [row for row in rows if row["quantity"] == quantity]):
            continue
        names = [*varying, *SHOWN[quantity]]
        if len(own) == len(rows):
            names += [name for name in first if name not in (*COLUMNS, first["factor"])]
        columns = {name: [row.get(name) for row in own] for name in [*names, "note"]}
        remarks = [f"q = {show(first['q'])}"] * ("q" not in varying)
        if quantity == "site":
            [place, *_] = [*filter(None, columns.pop(first["base"])), None]
            remarks += [f"{first['base']} {show(place)}"]
            remarks += [f"method {first['method']}"] * ("method" not in varying)
        if len(set(columns.get("test", ()))) == 1:
            remarks += filter(None, columns.pop("test")[:1])
        remarks += [f"{100 * (level or 0):g}% intervals"] * ("low" in columns)
        factor = first["factor"] if first["factor"] not in COLUMNS else "group"
        headings = {"group": printable(factor), "value": "F" if quantity == "overall" else "value"}
        caption = title.format(measure=measure, Measure=measure[0].upper() + measure[1:])
        columns = {headings.get(name, name): cells for name, cells in columns.items()}
        tables[quantity] = Table(printable(f"{caption} ({', '.join(remarks)})"), columns, limit)
    return tables
