"""Speed where pynn's shortcuts do not help: no zeros to skip, smooth activations, odd sizes.

The page has no such data, so pynn's training loop is timed directly in the page's worker.
"""

import itertools
import statistics

from pynn import Recipe
from tests.bench.harness import Figure
from tests.bench.racing import Job, peers, rest
from tests.tab import Tab

OFFSET, ROUNDS = -0.13, 3
WIDTHS, BATCHES = (16, 128, 1024), (1, 8, 64, 512)
EFFORT = {"jax-js": 1, "TensorFlow.js": 0.3, "ConvNetJS": 0.15}

TIMER = f"""
import itertools, time
import numpy as np, pynn
digits = pynn.data.mnist.sample()
rows = np.arange(2048) % len(digits)
data = pynn.Dataset(digits.x[rows] + {OFFSET}, digits.labels[rows])

def rate(recipe, steps):
    run = pynn.Recipe.parse(recipe).start(data)
    next(run)
    before, start = run.samples, time.perf_counter()
    for _ in itertools.islice(run, steps):
        pass
    return (run.samples - before) / (time.perf_counter() - start)
"""


def measure(bench):
    with bench.visitor() as visitor, peers(bench.browser) as race:
        tab = Tab(visitor)
        tab.run(TIMER)
        for width, batch in itertools.product(WIDTHS, BATCHES):
            steps, cells, leads = min(2000, 2_000_000 // ((width + 32) * (batch + 8))), [], []
            for activation in ("sigmoid", "tanh"):
                net = f"dense:{width},{activation},dense:10"
                job = Job(Recipe(net, lr=0.01, batch=batch, epochs=1000), OFFSET)
                rates = {name: [] for name in ("pynn", *EFFORT)}
                for _ in range(1 + ROUNDS):  # the first warms everyone up
                    rest()
                    rates["pynn"].append(tab.run(f"rate({str(job.recipe)!r}, {steps})"))
                    for peer, effort in EFFORT.items():
                        rest()
                        rates[peer].append(race(peer, job, max(1, round(steps * effort)))[0])
                median = {name: statistics.median(values[1:]) for name, values in rates.items()}
                best = max(EFFORT, key=median.get)
                leads.append(median["pynn"] / median[best])
                cells.append(f"{activation} {median['pynn']:,.0f}/s, {leads[-1]:.1f}× {best}")
            yield Figure(f"width {width}, batch {batch}", "; ".join(cells), "1×", min(leads) >= 1)
