"""Worksheets, each named by the query of its link."""

from pynn.app import request
from pynn.lab import answers
from pynn.lab.answer_key import Worksheet, lay_out
from pynn.lab.worksheet import SheetChoice


@request
def make(query: str) -> Worksheet:
    return lay_out(SheetChoice.parse(query))


@request
def mark(query: str, filled: dict[str, str]) -> dict[str, answers.Mark]:
    return answers.mark(SheetChoice.parse(query), filled)
