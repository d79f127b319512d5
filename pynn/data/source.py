"""Users' own data as a recipe names it, such as `train.csv,test.csv,label:last,id:3fa9c1d2`.

The answers are part of the name so that a link or a script reads the files in the same way. The
`id` is a checksum, which tells different files of the same name apart.
"""

import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote


def _escape(text: str) -> str:
    return re.sub(r"[%,:]|^\s|\s$", lambda found: quote(found[0]), text)


@dataclass(frozen=True)
class Source:
    files: tuple[str, ...]
    answers: dict[str, str] = field(default_factory=dict)
    checksum: str = ""

    @classmethod
    def parse(cls, name: str) -> "Source":
        files, settings = [], {}
        for part in name.split(","):
            if setting := re.fullmatch(r"([a-z]{2,}):(.*)", part, re.DOTALL):
                settings[setting[1]] = unquote(setting[2])
            else:
                files.append(unquote(part))
        checksum = settings.pop("id", "")
        return cls(tuple(files), settings, checksum)

    def has_files_of(self, other: "Source") -> bool:
        """By their content where the other has a checksum, else by their names."""
        if other.checksum:
            return self.checksum == other.checksum
        return sorted(self.files) == sorted(other.files)

    def __str__(self) -> str:
        settings = sorted(self.answers.items()) + [("id", self.checksum)] * bool(self.checksum)
        parts = [f"{key}:{_escape(value)}" for key, value in settings]
        return ",".join([*map(_escape, self.files), *parts])
