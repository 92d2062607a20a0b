"""Whole steps of effort for each sample, within a budget.

A `Worth` takes efforts as options × samples, and gives what each would be worth.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from unseen.arrays import Floats, Ints

Worth: TypeAlias = Callable[[Floats], Floats]

OFFSETS = 32  # options on each side of a sample's present choice
STATES = 100_000  # partial plans kept, over all the samples
ROUNDS = 30


@dataclass(frozen=True)
class Limits:
    """For each sample. `least` and `most` are multiples of `step`; `fixed` is paid for any."""

    price: Floats
    fixed: Floats
    step: Floats
    least: Floats
    most: Floats

    def cost(self, extra: Floats) -> Floats:
        return self.price * extra + self.fixed * (extra > 0)

    def spare(self, extra: Floats, budget: float) -> float:
        """What is left. Three at 0.1 can be had for 0.3, whatever the floats say."""
        slack = min(1e-12 * budget, 1e-3 * self.price.min())
        return float(budget + slack - self.cost(extra).sum())

    def furthest(self, extra: Floats, budget: float) -> Floats:
        """The most that each sample could have, if it alone got what is left."""
        own = self.spare(extra, budget) + self.cost(extra) - self.fixed
        return (own / (self.price * self.step) // 1 * self.step).clip(extra, self.most)

    def reaching(self, worth: Worth, goal: Floats | float) -> Floats:
        """The least effort whose rising worth reaches the goal, or else the most."""
        low, high = self.least / self.step, self.most / self.step
        while (low < high).any():
            middle = (low + high) // 2
            met = (worth(middle * self.step) >= goal) | (low == high)
            low, high = np.where(met, low, middle + 1), np.where(met, middle, high)
        return high * self.step

    def towards(self, few: Floats, many: Floats, budget: float) -> Floats:
        """Move samples from the one plan to the other, the cheapest first, while that fits."""
        added = self.cost(many) - self.cost(few)
        order = added.argsort(stable=True)
        fits = (added[order].cumsum() <= self.spare(few, budget))[order.argsort()]
        return np.where(fits, many, few)


def levelled(worth: Worth, limits: Limits, budget: float) -> Floats:
    """Raise the least worth as far as it will go, then the next least, and so on."""
    few = limits.least
    while (able := (many := limits.furthest(few, budget)) > few).any():
        low, high = worth(few)[able].min(), worth(many)[able].max() + 1
        while ((many - few) > limits.step).any() and low < (level := (low + high) / 2) < high:
            trial = replace(limits, least=few, most=many).reaching(worth, level)
            if limits.spare(trial, budget) >= 0:
                low, few = level, trial
            else:
                high, many = level, trial
        now = np.where(limits.furthest(few, budget) > few, worth(few), np.inf)
        lowest = (now == now.min()) & (now < np.inf)
        few = limits.towards(few, few + limits.step * lowest, budget)
    return few


def best(worth: Worth, limits: Limits, budget: float) -> Floats:
    """The greatest sum of worths: a multiple-choice knapsack, over options that close in on it.

    Each round's options are dense near the plan so far. They are all that there are where no sample
    can take over OFFSETS steps, and the answer is then exact unless partial plans were dropped.
    """
    extra, samples = limits.least, np.arange(limits.least.size)
    most = limits.furthest(extra, budget)
    reach = np.geomspace(1, ((most - extra) / limits.step).clip(1), OFFSETS).round()
    offsets = np.maximum(reach, np.arange(1, OFFSETS + 1)[:, None]) * limits.step
    for _ in range(ROUNDS):
        options = np.vstack([extra, limits.least, extra - offsets, extra + offsets])
        options = options.clip(limits.least, most)
        gains = worth(options)
        chosen = _knapsack(
            gains, limits.cost(options) - limits.cost(extra), limits.spare(extra, budget)
        )
        if gains[chosen, samples].sum() <= gains[0].sum() * (1 + 1e-9):
            break
        extra = options[chosen, samples]
    while True:  # spend what is too little to have mattered
        further = limits.furthest(extra, budget)
        added = np.where(further > extra, worth(further) - worth(extra), -np.inf)
        if added.max() < -1e-12:
            return extra
        extra = np.where(samples == added.argmax(), further, extra)


def _knapsack(gains: Floats, costs: Floats, budget: float) -> Ints:
    """An option for each sample. The first options together are within the budget.

    At a price for money, each sample's best option is its own affair (Everett 1963). The price that
    just meets the budget gives a plan, and a bound on how much better any can be. Partial plans
    within that bound are then extended a sample at a time (Nemhauser and Ullmann 1969).
    """
    samples = np.arange(gains.shape[1])
    low, high = -200.0, 200.0  # the log of the price
    for _ in range(50):
        middle = (low + high) / 2
        over = costs[(gains - np.exp(middle) * costs).argmax(0), samples].sum() > budget
        low, high = (middle, high) if over else (low, middle)
    net = gains - np.exp(high) * costs
    few: Ints = net.argmax(0)
    many = (gains - np.exp(low) * costs).argmax(0)
    gains, costs, budget, losses = (
        gains - gains[few, samples],
        costs - costs[few, samples],
        budget - costs[few, samples].sum(),
        net.max(0) - net,
    )
    chosen: Ints = np.where(costs[many, samples].cumsum() <= budget, many, few)  # where some tie
    known = gains[chosen, samples].sum()
    allowed = losses <= (gap := np.exp(high) * budget - max(known, gains[0].sum()) + 1e-12)
    open_ = samples[(allowed & (costs != 0)).any(0)]
    refund = np.where(allowed, costs, 0).min(0)[open_]
    kept = int(np.clip(STATES // max(open_.size, 1), 32, 2000))
    states, trail = np.zeros((3, 1)), []
    for at, later in zip(open_, refund.sum() - refund.cumsum(), strict=True):
        own = np.flatnonzero(allowed[:, at])
        own = own[np.unique(costs[own, at], return_index=True)[1]]
        steps = np.array([costs[own, at], gains[own, at], losses[own, at]])
        cost, gain, loss = states = (states[:, :, None] + steps[:, None]).reshape(3, -1)
        live = np.flatnonzero((loss <= gap) & (cost + later <= budget))
        if not live.size:
            return chosen
        live = live[np.lexsort((-gain[live], cost[live]))]
        live = live[np.diff(np.maximum.accumulate(gain[live]), prepend=-np.inf) > 0]
        live = live[:: -(1 + (live.size - 1) // kept)]
        states = states[:, live]
        trail.append((at, live // own.size, own[live % own.size]))
    if states[1, 0] <= known:
        return chosen
    state = 0
    for at, before, option in reversed(trail):
        few[at], state = option[state], before[state]
    return few
