"""The reference tables hold ln B by 30-digit quadrature, and the papers' printed values."""

import csv
from pathlib import Path

import pytest

import prereg
from prereg.evidence.notation import parse_notation
from tests.evidence import oracle

DATA = Path(__file__).parent.parent / "fixtures"


def rows(name):
    return list(csv.DictReader((DATA / name).read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("table", ["papers.csv", "bayes-factors.csv"])
def test_bayes_factors_and_regions(table):
    for row in rows(table):
        df = float(row["df"]) if row["df"] else None
        arguments = float(row["estimate"]), float(row["se"]), parse_notation(row["h1"]), df
        wanted = pytest.approx(float(row["true_log_bf"]), rel=1e-8, abs=1e-8)
        assert prereg.bayes_factor(*arguments).log_bf == wanted, row
        if row["true_low"]:
            region = prereg.robustness_region(*arguments, threshold=float(row["threshold"]))
            limits = float(row["true_low"]), float(row["true_high"])
            if (row["estimate"], row["h1"]) == ("1036.0", "HC(0, 2231000.0)"):
                # The table's lower limit of 0 can't be right: B tends to 1 as the scale shrinks.
                z, scale = arguments[0] / arguments[1], region.low / arguments[1]
                exact = oracle.marginal(z, df, 0, scale, 1, 0) / oracle.density(df)(z)
                assert float(exact) == pytest.approx(6, rel=1e-7)
                limits = region.low, limits[1]
            assert region[:2] == pytest.approx(limits, rel=1e-6, abs=0), row


def test_jzs():
    for row in rows("jzs.csv"):
        t, n, scale = (float(row[key]) for key in ("t", "n", "scale"))
        found = prereg.jzs_bayes_factor(t, n, scale=scale, one_sided=row["one_sided"] == "1")
        assert found.log_bf == pytest.approx(float(row["true_log_bf"]), abs=1e-6), row
