"""The base of the enums whose members are words of a plan or of the results."""

from enum import StrEnum


class Word(StrEnum):
    """A member equals its word and prints as it, so users can treat it as plain text."""

    def __repr__(self) -> str:
        return repr(self.value)
