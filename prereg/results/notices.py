"""A caution, as a report prints it."""

from typing import NamedTuple

from prereg.base.errors import Problem


class Notice(NamedTuple):
    """`source` is the file and line that it is about, and `test` the test, if it is about one."""

    message: str
    source: str
    test: str | None = None

    @classmethod
    def of(cls, problem: Problem) -> "Notice":
        """Return a problem as a notice, with nothing that is private."""
        if problem.private:
            return cls(problem.gist, "raw data")
        text = problem.message[:1].upper() + problem.message[1:]
        return cls(f"{text} {problem.remedy}".strip(), problem.place.brief)
