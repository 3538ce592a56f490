import math

import mpmath as mp
import numpy as np
import pytest

import prereg
from prereg.evidence.intervals import CONCLUSIONS, conclusion, log_bf_outside
from tests.evidence import oracle

DFS = [None, 1, 2.5, 11, 60, 3000]


def bell(centre, scale, model_df, truncate):
    if model_df is None:
        return prereg.Normal(centre, scale, truncate)
    return prereg.StudentT(centre, scale, model_df, truncate)


@pytest.mark.parametrize("seed", range(24))
def test_shifted_and_truncated_models_match_quadrature(seed):
    rng = np.random.default_rng(seed)
    z, centre = rng.normal(0, 8), 10 ** rng.uniform(-1, 1.5)
    scale, truncate = 10 ** rng.uniform(-1.5, 2), bool(rng.integers(2))
    df, model_df = DFS[seed % 6], [None, 1, 4, 200][seed // 6]
    exact = oracle.marginal(z, df, centre, scale, model_df, 0 if truncate else -mp.inf)
    found = prereg.bayes_factor(z, 1, bell(centre, scale, model_df, truncate), df)
    wanted = oracle.log_ratio(exact, oracle.density(df)(z))
    assert found.log_bf == pytest.approx(wanted, rel=1e-8, abs=1e-8)


@pytest.mark.parametrize("df", [None, 3, 40])
@pytest.mark.parametrize(("z", "half"), [(0.3, 0.5), (2.5, 1e-4), (-6, 2), (25, 3)])
def test_interval_and_normal_nulls_match_quadrature(z, half, df):
    h1 = oracle.marginal(z, df, 0, 5, None, 0)
    nulls = [
        (prereg.Uniform(-half, 2 * half), oracle.flat_marginal(z, df, -half, 2 * half)),
        (prereg.Normal(0, half), oracle.marginal(z, df, 0, half, None)),
    ]
    for h0, exact in nulls:
        found = prereg.bayes_factor(z, 1, prereg.HalfNormal(5), df, h0=h0).log_bf
        assert found == pytest.approx(oracle.log_ratio(h1, exact), rel=0, abs=1e-8)


def families(size, unit=1.0, sign=1):
    s = size * unit
    return [
        prereg.Normal(0 if sign > 0 else -1e-200, s, truncate=True),
        prereg.Normal(sign * s, s / 2),
        prereg.Cauchy(0, s),
        prereg.StudentT(sign * s, s / 3, 3, truncate=True),
        prereg.Uniform(*np.sort([sign * s / 10, sign * s], axis=0)),
    ]


@pytest.mark.parametrize("df", DFS)
def test_units_and_mirroring_change_nothing(df):
    rng = np.random.default_rng(1)
    z, size = rng.normal(0, 4, 40), 10 ** rng.uniform(-2, 3, 40)
    unit = 10 ** rng.uniform(-20, 20, 40)
    trio = zip(families(size), families(size, unit), families(size, sign=-1), strict=True)
    for index, (plain, scaled, mirrored) in enumerate(trio):
        wanted = pytest.approx(prereg.bayes_factor(z, 1, plain, df).log_bf, rel=1e-8, abs=1e-8)
        assert prereg.bayes_factor(z * unit, unit, scaled, df).log_bf == wanted
        assert prereg.bayes_factor(-z, 1, mirrored, df).log_bf == wanted
        region = np.array(prereg.robustness_region(z, 1, plain, df)[:2])
        moved = np.array(prereg.robustness_region(z * unit, unit, scaled, df)[:2]) / unit
        assert moved == pytest.approx(region, rel=1e-6)
        if index:
            turned = np.array(prereg.robustness_region(-z, 1, mirrored, df)[:2])
            assert turned == pytest.approx(region, rel=1e-6)


def test_arrays_broadcast_and_match_single_values():
    z, df = np.linspace(-40, 40, 900)[:, None], np.array([1, 7, 300, math.inf])
    together = prereg.bayes_factor(z, 1, prereg.HalfCauchy([1, 2, 3, 4]), df).log_bf
    for row in range(0, 900, 53):
        for column in range(4):
            alone = prereg.bayes_factor(z[row, 0], 1, prereg.HalfCauchy(column + 1), df[column])
            assert together[row, column] == pytest.approx(alone.log_bf, abs=1e-8)


def test_a_two_sided_model_is_the_mean_of_its_halves():
    z = np.linspace(-9, 9, 37)
    halves = [prereg.bayes_factor(side * z, 1, prereg.HalfNormal(2), 8).bf for side in (1, -1)]
    whole = prereg.bayes_factor(z, 1, prereg.Normal(0, 2), 8).bf
    assert whole == pytest.approx(np.mean(halves, axis=0), rel=1e-8)


def test_overflow_keeps_a_finite_logarithm():
    found = prereg.bayes_factor(100, 1, prereg.Normal(0, 10))
    assert found.bf == math.inf
    assert found.log_bf == pytest.approx(5000 * 100 / 101 - math.log(101) / 2)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: prereg.HalfNormal(-1), "sd must be above 0"),
        (lambda: prereg.Normal(1), "sd must be"),
        (lambda: prereg.Uniform(2, 1), "upper limit must be above"),
        (lambda: prereg.bayes_factor(math.nan, 1, prereg.HalfNormal(1)), "estimate must be finite"),
        (lambda: prereg.bayes_factor(1, [1, 0], prereg.HalfNormal(1)), "se must be above"),
        (lambda: prereg.bayes_factor(1, 1, "HN(0, 1)"), "must be models"),
        (lambda: prereg.bayes_factor([1, 2], [1, 2, 3], prereg.HalfNormal(1)), "broadcast"),
        (lambda: prereg.bayes_factor(1e9, 1, prereg.HalfNormal(1)), "same units"),
        (lambda: prereg.robustness_region(1, 1, prereg.HalfNormal(1), threshold=1), "above 1"),
    ],
)
def test_bad_arguments_are_named(call, words):
    with pytest.raises(prereg.PreregError, match=words):
        call()


@pytest.mark.parametrize(("z", "se", "exact"), [(2.5, 0.2, 3.44), (0, 0.1, 0.040)])
def test_footnote_11(z, se, exact):
    found = log_bf_outside(z, math.inf, prereg.Normal(0, 1 / se).shape, -0.1 / se, 0.1 / se)
    assert math.exp(found) == pytest.approx(exact, rel=0.006)


@pytest.mark.parametrize("z", [-7, 0.2, 9])
@pytest.mark.parametrize(("df", "model_df"), [(None, 1), (12, None), (12, 1)])
def test_odds_outside_a_region_match_quadrature(z, df, model_df):
    whole = (0, mp.inf)
    inside = oracle.marginal(z, df, 0, 4, model_df, 0, 1.5, whole)
    outside = oracle.marginal(z, df, 0, 4, model_df, 1.5, mp.inf, whole)
    prior = 2 * mp.quad(oracle.density(model_df), [0, 1.5 / 4])
    found = log_bf_outside(z, df or math.inf, bell(0, 4, model_df, True).shape, -1, 1.5)
    assert found == pytest.approx(oracle.log_ratio(outside * prior, inside * (1 - prior)), abs=1e-6)


def test_the_four_rules():
    intervals = np.array([(-0.5, 0.5), (1.5, 3), (-3, 0.5), (-0.5, 3), (-2, 2)]).T
    assert [CONCLUSIONS[i] for i in conclusion(*intervals, -1, 1)] == list(CONCLUSIONS)
