"""Marginal likelihoods by direct quadrature over the effect, sharing no code with prereg."""

import mpmath as mp

mp.mp.dps = 20


def density(df):
    if df is None:
        return mp.npdf
    df = mp.mpf(df)
    constant = mp.exp(mp.loggamma((df + 1) / 2) - mp.loggamma(df / 2)) / mp.sqrt(df * mp.pi)
    return lambda x: constant * (1 + x * x / df) ** (-(df + 1) / 2)


def area(f, low, high, features):
    """Splits at geometric steps around each (centre, width), so that no peak is missed."""
    marks = {c + sign * w * 3**k for c, w in features for k in range(-1, 9) for sign in (-1, 0, 1)}
    points = [low, *sorted(mark for mark in marks if low < mark < high), high]
    top = max(f(mp.mpf(point)) for point in points if mp.isfinite(point))
    return top * mp.quad(lambda x: f(x) / top, points)


def marginal(z, df, centre, scale, model_df, low=-mp.inf, high=mp.inf, support=None):
    """The integral over [low, high] of likelihood times a bell normalised on `support`."""
    likelihood, bell = density(df), density(model_df)
    both = ((z * scale**2 + centre) / (1 + scale**2), scale / (1 + scale**2) ** 0.5)
    features = [(z, 1), (centre, scale), both]

    def model(x):
        return bell((x - centre) / scale)

    total = area(model, *(support or (low, high)), [(centre, scale)])
    return area(lambda x: model(x) * likelihood(z - x), low, high, features) / total


def flat_marginal(z, df, low, high):
    likelihood = density(df)
    return area(lambda x: likelihood(z - x), low, high, [(z, 1)]) / (mp.mpf(high) - low)


def log_ratio(a, b):
    return float(mp.log(a / b))
