"""What the files leave open. The reader says what it decided, and asks where it cannot tell."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from pynn.errors import PynnError
from pynn.parsing import choice, quote

ANSWERS = {
    "label": "the column or array of labels: its name, its number from 1, first, last or none",
    "shape": "one sample's shape: 28x28, 32x32x3, table (measurements) or ink (handwriting)",
    "transpose": "yes swaps each picture's rows and columns, as EMNIST needs",
    "test": "the file that is the test set, or none",
    "header": "whether a first row of numbers names the columns: yes or no",
    "decimal": "the decimal mark: point or comma",
    "text": "ignore leaves out columns of text other than the labels",
    "ids": "a first column that looks like ids: ignore or keep",
    "copies": "columns of numbers that repeat the labels: ignore or keep",
    "spelling": "whether labels such as Cat, cat and cat. are one class: merge or keep",
    "folders": "which folders name the classes: inner, outer or none",
}
"""Each is a keyword of `load_dataset` and a flag of the commands."""


@dataclass(frozen=True)
class DataChoice:
    key: str
    text: str
    options: tuple[tuple[str, str], ...]
    """Each possible answer, and how to put it to a person."""
    chosen: str | None = None


class Question(PynnError):
    """The files can be read in several ways. As it stands, the message is for Python's users."""

    def __init__(self, asked: DataChoice) -> None:
        self.asked = asked
        super().__init__(self.worded(lambda key, value: f"{key}={value!r}"))

    def worded(self, write: Callable[[str, str], str]) -> str:
        options = self.asked.options
        ways = [write(self.asked.key, value) for value, _ in (*options[:-1][:6], options[-1])]
        return f"{self.asked.text} Answer with {' or '.join(ways)}."


class Decisions:
    """The user's answers going in; what was decided, and why, coming out."""

    def __init__(self, answers: Mapping[str, str]) -> None:
        self.answers = {choice(key, "option", ANSWERS): value for key, value in answers.items()}
        self.made: dict[str, DataChoice] = {}
        self.notes: list[str] = []

    def decide(
        self, key: str, text: str, options: Mapping[str, str], evident: str | None = None
    ) -> str:
        """The user's answer; or else the one that the files make evident; or else a `Question`."""
        chosen = self.answers.get(key, evident)
        if chosen is None:
            raise Question(DataChoice(key, text, tuple(options.items())))
        if chosen not in options:
            alike = [value for value in options if value.lower() == chosen.strip().lower()]
            if not alike:
                ways = " or ".join(map(quote, list(options)[:8]))
                raise PynnError(f"Here {key} can be {ways}, but not {quote(chosen)}.")
            chosen = alike[0]
        self.made[key] = DataChoice(key, text, tuple(options.items()), chosen)
        return chosen


def listed(names: list[str], most: int = 3) -> str:
    """A few of the names, for a message."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
