"""The fields that the results of both stages start with."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from prereg.base.software import software
from prereg.plan.lock import fingerprint
from prereg.results.plain import FORMAT
from prereg.results.stages import Deviation, Registration
from prereg.study.loading import Study


class Heading(TypedDict):
    """Which plan some results are of, how it was registered, and what made them."""

    prereg: int
    title: str
    fingerprint: str
    plan_fingerprint: str
    registration: Registration
    frozen_at: str | None
    deviations: Sequence[Deviation]
    software: Mapping[str, str]


def heading_of(study: Study) -> Heading:
    """Return a study's heading. Its `fingerprint` is the frozen plan's, if there is one."""
    own = fingerprint(study.plan.data)
    return Heading(
        prereg=FORMAT,
        title=study.plan.title,
        fingerprint=study.lock.fingerprint if study.lock else own,
        plan_fingerprint=own,
        registration=study.registration,
        frozen_at=study.lock.frozen_at if study.lock else None,
        deviations=study.deviations,
        software=software(),
    )
