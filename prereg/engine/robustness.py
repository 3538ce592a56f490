"""How one study's verdict would change with the size of H1, or with the estimate."""

import math
from typing import NamedTuple

import numpy as np

from prereg.base.arrays import Floats, single
from prereg.engine.decide import Trace
from prereg.engine.log import Log, slot
from prereg.evidence import curves, regions
from prereg.evidence.shape import Shape, facing_right
from prereg.evidence.verdicts import H0, VERDICTS, Verdict, bf_from_log, is_wrong_sign
from prereg.plan.hypotheses.test import Rule, Test
from prereg.results.findings import Band, Curves, Region


class OneStudy(NamedTuple):
    """One study in SEs, with H1 facing right. `unit` turns a position back into an effect."""

    z: float
    df: float | None
    h1: Shape
    h0: Shape | None
    unit: float

    @classmethod
    def of(cls, trace: Trace, test: Test, rule: Rule) -> "OneStudy":
        """Return the figures of the one study in a trace, under one rule."""
        z, df, h1, h0 = trace.standardised(test, rule)
        sign, h1, h0 = facing_right(h1.single(), h0 and h0.single())
        unit = single(sign * test.sign * trace.sheet[f"{test.name}.used_se"])
        return cls(single(sign * z), None if df is None else single(df), h1, h0, unit)


def robustness_region(
    log: Log, test: Test, rule: Rule, study: OneStudy, owner: str, scale_alone: bool = False
) -> Region:
    """Return the sizes of H1 that give the verdict of `owner` (Dienes 2019), and log them."""
    key = f"{owner}.scale_region" if scale_alone else f"{owner}.region"
    models = regions.family(study.h1, scale_alone)
    logs = regions.log_limits(np.array([study.z]), study.df, models, test.threshold, study.h0)
    low, high = (logs[:, 0] + math.log(abs(study.unit))).tolist()
    for end, value, word in (("low", low, "least"), ("high", high, "greatest")):
        how = f"ln of the {word} size of H1 that still gives {slot(f'{owner}.verdict')}"
        log.words(f"{key}.log_{end}", value, how, rule.place, "Dienes (2019), robustness region")
        log.exponential(f"{key}.{end}", f"{key}.log_{end}", rule.place)
    varies = rule.model.varied(is_centred=scale_alone or study.h1.start == 0)
    return Region(bf_from_log(low), bf_from_log(high), low, high, varies)


def bands(log: Log, test: Test, study: OneStudy, h0_barred: bool) -> tuple[float, list[Band]]:
    """Return where the search starts, and which estimates would have given each verdict.

    The SE and the models stay as they were.
    """
    stretches = curves.stretches(study.z, study.df, study.h1, study.h0, test.threshold)
    if study.unit < 0:
        stretches.reverse()
    found: list[Band] = []
    for low, high, code in stretches:
        middle = (low + high) / 2 * study.unit
        is_barred = is_wrong_sign(code, middle, test.predict.sign) or (code == H0 and h0_barred)
        verdict = Verdict.UNRESOLVED if is_barred else VERDICTS[code]
        if found and found[-1].verdict is verdict:
            found.pop()
        found.append(Band(max(low * study.unit, high * study.unit), verdict))
    start = min(stretches[0].low * study.unit, stretches[0].high * study.unit)
    se, bf = slot(f"{test.name}.used_se"), slot(f"{test.name}.bf")
    log.words(f"{test.name}.bands_from", start, f"where the search starts, at SE {se}", test.place)
    for index, band in enumerate(found):
        what = "the search" if band is found[-1] else f'"{band.verdict}"'
        how = f"where {what} ends, at SE {se} with the models of B = {bf}"
        log.words(f"{test.name}.bands.{index}.high", band.high, how, test.place)
    return start, found


def _rounded(values: Floats) -> list[float]:
    return [float(f"{value:.7g}") for value in values.tolist()]


def curves_to_draw(study: OneStudy, region: Region) -> Curves:
    """Return the likelihood, the models and B at each size of H1, in the effect's own units."""
    se = abs(study.unit)
    positions, heights = curves.densities(study.z, study.df, study.h1, study.h0)
    order = slice(None, None, 1 if study.unit > 0 else -1)
    likelihood, h1, *h0 = (np.round(each[order], 3).tolist() for each in heights)
    models = regions.family(study.h1)
    log_limits = np.array([region.log_low, region.log_high]) - math.log(se)
    sizes, log_bfs = curves.bf_by_size(study.z, study.df, models, study.h0, log_limits)
    return Curves(
        effect=_rounded(positions[order] * study.unit),
        likelihood=likelihood,
        h1=h1,
        h0=h0[0] if h0 else None,
        size=_rounded(sizes * se),
        log_bf=_rounded(log_bfs),
        registered_size=single((models.base + models.unit) * se),
    )
