"""A question's table, narrowed for a terminal. CSV and JSON keep every column."""

from dataclasses import replace

from unseen.results import Cell, Result, show

# Where one of these is the same in every row, it is said once, above the table.
LABELS = {
    "quantity": "{}",
    "sample": "for {}",
    "q": "at q = {}",
    "unit": "in {}",
    "own_unit": "(own unit: {})",
    "method": "by {}",
    "split": "(split: {})",
}


def as_text(result: Result) -> str:
    if not {"sample", "quantity", "method"} <= result.columns.keys():
        return result.to_text()
    columns = dict(result.columns)
    columns["quantity"] = [str(name).replace("_", " ") for name in columns["quantity"]]
    words = [
        phrase.format(show(columns.pop(name)[0]))
        for name, phrase in LABELS.items()
        if len(set(columns.get(name, ()))) == 1
    ]
    if set(columns.get("point", ())) == {"limit"}:
        del columns["point"], columns["size"]
        words.insert(len(words) - 1, "with endless sampling")
    for name in list(columns):
        if {f"{name}_low", f"{name}_high"} <= columns.keys():
            limits = columns.pop(f"{name}_low"), columns.pop(f"{name}_high")
            columns[name] = list(map(_with_interval, columns[name], *limits))
    caption = " ".join(words) if "quantity" not in columns else " ".join(["estimates", *words])
    if result.level:
        caption += f", with {100 * result.level:g}% intervals"
    return f"{caption[0].upper()}{caption[1:]}\n{replace(result, columns=columns).to_text()}"


def _with_interval(value: Cell, low: Cell, high: Cell) -> str | None:
    if value is None or value != value:
        return None
    return f"{show(value)} ({show(low)} to {show(high)})"
