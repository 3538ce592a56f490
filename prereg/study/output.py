"""Where a verb writes its report, and what it has to tell of that."""

from collections.abc import Mapping
from pathlib import Path
from typing import Generic, NamedTuple

from prereg.base.files import Location
from prereg.report.compose.context import Report, Stage
from prereg.report.publish import Formats, Published, publish
from prereg.study.loading import plan_path


class Output(NamedTuple):
    """`out` is a folder, by default report/ beside the plan. `masked` is for blind review."""

    out: Location | None = None
    formats: Formats = Formats()
    masked: bool = False

    def folder(self, study: Location) -> Path:
        """Return the folder that a study's report goes into."""
        return plan_path(study).parent / "report" if self.out is None else Path(self.out)


class Written(NamedTuple, Generic[Stage]):
    """A report, and the files that it went to."""

    report: Report[Stage]
    published: Published


def write_report(
    report: Report[Stage], study: Location, output: Output, lock: Mapping[Path, str] | None = None
) -> Written[Stage]:
    """Write a report and any lock, all or none, and return what was written."""
    published = publish(report, plan_path(study), output.folder(study), output.formats, lock or {})
    return Written(report, published)
