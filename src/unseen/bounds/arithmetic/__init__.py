"""Arithmetic on boxes, from one operation to a whole formula.

`operations` chooses among `binary` and its `edges` (two operands), `many` (unknown dependence, all
at once) and `lattice` (independence, all at once). `formula` parses a formula, and `propagate`
bounds it, with `repeated` for a variable that appears twice.
"""
