"""The links that the teaching guide hands out open what it says."""

import re

from pynn.lab.exercises import EXERCISES
from pynn.lab.worksheet import SheetChoice
from pynn.recipe import Recipe
from tests.site import ROOT


def test_every_link_in_the_guide_is_understood():
    guide = (ROOT / "docs/teaching.md").read_text("utf-8")
    contents = (ROOT / "web/src/explain/contents.ts").read_text("utf-8")
    places = {"draw", "train", "lab/worksheet", "lab/mnist", *(f"lab/{e}" for e in EXERCISES)}
    places |= {f"explain/{name}" for name in re.findall(r'chapter\("(.+?)"', contents)}
    links = re.findall(r"`#/([^?`]+)\??([^`]*)`", guide)
    assert links and {place for place, _ in links} <= places
    for place, query in links:
        if parse := {"train": Recipe.parse, "lab/worksheet": SheetChoice.parse}.get(place):
            parse(query)
