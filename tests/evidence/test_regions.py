import math

import numpy as np
import pytest
from scipy import stats

import prereg

# Each gives the model whose reported size is s.
FAMILIES = [
    prereg.HalfNormal,
    prereg.HalfCauchy,
    lambda s: prereg.Normal(s, s / 8),
    lambda s: prereg.StudentT(s, s / 2, 3, truncate=True),
    lambda s: prereg.Uniform(-s / 2, s),
    lambda s: prereg.Uniform(0, s),
]


def verdict(log_bf):
    return np.sign(log_bf) * (np.abs(log_bf) > math.log(3))


def mostly_inside(model, size, h0):
    """Whether over half of H1 lies in [-1, 1], by SciPy's own distributions."""
    cut = stats.t(3, 1, 0.5)
    share = [
        stats.halfnorm.cdf(1 / size),
        stats.halfcauchy.cdf(1 / size),
        stats.norm.cdf(1 / size, 1, 1 / 8) - stats.norm.cdf(-1 / size, 1, 1 / 8),
        (cut.cdf(1 / size) - cut.cdf(0)) / cut.sf(0),
        stats.uniform.cdf(1 / size, -0.5, 1.5) - stats.uniform.cdf(-1 / size, -0.5, 1.5),
        stats.uniform.cdf(1 / size),
    ][FAMILIES.index(model)]
    return (share > 0.5) & (h0 is not None)


@pytest.mark.parametrize("h0", [None, prereg.Uniform(-1, 1)])
@pytest.mark.parametrize("df", [None, 4, 90])
@pytest.mark.parametrize("model", FAMILIES)
def test_a_region_is_unbroken_and_ends_where_the_verdict_changes(model, df, h0):
    rng = np.random.default_rng(5)
    z, size = rng.normal(1, 2.5, 60), 10 ** rng.uniform(-1.5, 2, 60)
    region = prereg.robustness_region(z, 1, model(size), df, h0=h0)
    distinct = ~mostly_inside(model, size, h0)
    z, size, region = z[distinct], size[distinct], type(region)(*(x[distinct] for x in region))
    own = verdict(prereg.bayes_factor(z, 1, model(size), df, h0=h0).log_bf)
    low, high = np.maximum(region.low, 1e-3), np.minimum(region.high, 1e4)
    inside = np.geomspace(low * 1.00001, high / 1.00001, 150)
    assert (verdict(prereg.bayes_factor(z, 1, model(inside), df, h0=h0).log_bf) == own).all()
    assert not mostly_inside(model, inside, h0).any()
    for limit, factor in ((region.low, 0.99999), (region.high, 1.00001)):
        rows = (limit > 0) & (limit < 1e12)
        beyond = prereg.bayes_factor(z[rows], 1, model(limit[rows] * factor), df, h0=h0)
        unresolved = mostly_inside(model, limit[rows] * factor, h0)
        assert ((verdict(beyond.log_bf) != own[rows]) | unresolved).all()


def test_a_very_narrow_window_above_the_threshold_is_found():
    # For N(0, s) and a normal likelihood, B peaks at s^2 = z^2 - 1, at exp((z^2 - 1) / 2) / z.
    z = 2.2
    peak = math.exp((z * z - 1) / 2) / z
    region = prereg.robustness_region(z, 1, prereg.Normal(0, 0.1), threshold=peak * (1 - 1e-8))
    assert region.high == pytest.approx(math.sqrt(z * z - 1), rel=1e-3)


def test_limits_beyond_floating_point_keep_their_logarithms():
    # Wide: B = e^(z^2/2) / s. Narrow: B - 1 = s sqrt(2/pi) e^(z^2/2) / z^2, to order 1/z^2.
    z = 60
    wide = prereg.robustness_region(z, 1, prereg.Normal(0, 5))
    assert (wide.high, wide.log_high) == (math.inf, pytest.approx(z * z / 2 - math.log(3)))
    narrow = prereg.robustness_region(z, 1, prereg.Cauchy(0, 5))
    wanted = math.log(2 * z * z / math.sqrt(2 / math.pi)) - z * z / 2
    assert (narrow.low, narrow.log_low) == (0, pytest.approx(wanted, abs=0.002))


def test_a_uniform_away_from_zero_keeps_its_near_limit():
    region = prereg.robustness_region(0.4, 1, prereg.Uniform(0.5, 12))
    assert prereg.bayes_factor(0.4, 1, prereg.Uniform(0.5, region.low)).bf == pytest.approx(1 / 3)


def test_the_scale_alone():
    region = prereg.robustness_region(5, 2.6, prereg.Normal(10, 5), scale_alone=True)
    assert region.low == 0
    assert prereg.bayes_factor(5, 2.6, prereg.Normal(10, region.high)).bf == pytest.approx(1 / 3)
