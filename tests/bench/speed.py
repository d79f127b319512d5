"""Training speed against the other in-browser trainers, in one browser, in interleaved rounds."""

import itertools
import statistics
from dataclasses import replace

from pynn import Recipe
from tests.bench.harness import Figure
from tests.bench.racing import HAS_TORCH, Job, peers, rest
from tests.bench.watching import click_until, open_recipe

ROUNDS = 5
CNN = "conv:8:5,relu,maxpool:2,conv:16:5,relu,maxpool:2,dense:10"

# Each race: its recipe, the lead to reach, and the steps that each peer is timed over.
RACES = {
    "MLP, SGD": (
        Recipe(),
        2,
        {"jax-js": 937, "jax-js with threads": 937, "TensorFlow.js": 300, "ConvNetJS": 150},
    ),
    "MLP, Adam": (
        Recipe(optimizer="adam"),
        2,
        {"jax-js": 600, "jax-js with threads": 600, "TensorFlow.js": 200},
    ),
    "CNN, SGD": (Recipe(CNN), 25, {"jax-js": 16, "jax-js with threads": 16, "ConvNetJS": 20}),
}


def spread(rates):
    return f"{statistics.median(rates):,.0f} ({min(rates):,.0f} to {max(rates):,.0f})"


def through_the_page(visitor, recipe):
    """One epoch from the click to the end, with charts, saving and the whole test set."""
    page = open_recipe(visitor, recipe)
    rate = 60_000 / click_until(page, "start", "done")
    return rate, float(page.get_by_test_id("test-accuracy").get_attribute("data-value"))


def measure(bench):
    with bench.visitor() as visitor, peers(bench.browser) as race:
        for name, (recipe, lead, steps) in RACES.items():
            job, steps = Job(recipe), steps | ({"PyTorch": 500} if HAS_TORCH else {})
            results = {contender: [] for contender in ("pynn", *steps)}
            for seed, contender in itertools.product(range(ROUNDS), results):
                rest()
                if contender == "pynn":
                    result = through_the_page(visitor, replace(recipe, seed=seed))
                else:
                    result = race(contender, job, steps[contender], evaluate=seed == 0)
                results[contender].append(result)

            medians = {}
            for contender, outcomes in results.items():
                rates, accuracy = [rate for rate, _ in outcomes], outcomes[0][1]
                medians[contender] = statistics.median(rates)
                value, target, met = f"{spread(rates)} samples/s; accuracy {accuracy:.1%}", "", None
                if contender != "pynn":
                    own = job.own_accuracy(steps[contender])
                    target = f"pynn after the same {steps[contender]} steps: {own:.1%}"
                    met = abs(accuracy - own) < (0.06 if contender == "PyTorch" else 0.02)
                yield Figure(f"{name}: {contender}", value, target, met)
            best = max((c for c in steps if c != "PyTorch"), key=medians.get)
            ratio = medians["pynn"] / medians[best]
            yield Figure(
                f"**{name}: lead over {best}**", f"{ratio:.1f}×", f"{lead}×", ratio >= lead
            )
