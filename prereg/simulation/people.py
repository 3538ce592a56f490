"""Simulated samples, kept as sums and cross-products so that no person need be stored."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from prereg.evidence.densities import Real
from prereg.plan.model import Group


class Moments(NamedTuple):
    """One cell's sampling error in each mean, and its covariances. Studies lie on the last axis."""

    n: Real
    error: Real
    covariance: Real


def covariance(group: Group) -> Real:
    sd = np.array(list(group.sd.values()))
    return np.outer(sd, sd) * np.where(np.eye(sd.size), 1, group.correlation)


def ideal(group: Group, n: Real) -> Moments:
    """A sample that shows the true values exactly."""
    return Moments(n, np.zeros((len(group.sd), 1)), covariance(group)[..., None])


class Cell:
    """One independent sample in each of many studies."""

    def __init__(self, group: Group, studies: int) -> None:
        self.root = np.linalg.cholesky(covariance(group))
        self.n = 0
        self.sums = np.zeros((len(group.sd), studies))
        self.products = np.zeros((len(group.sd), len(group.sd), studies))

    def grow(self, n: int, rng: np.random.Generator) -> Moments:
        """Adds people up to n: their mean, and their scatter by Bartlett's decomposition."""
        added, (count, studies) = n - self.n, self.sums.shape
        for column in range(-1, min(count, added - 1)) if added else ():
            draw = np.zeros((count, studies))
            draw[column + 1 :] = rng.standard_normal((count - column - 1, studies))
            if column >= 0:
                draw[column] = np.sqrt(rng.chisquare(added - 1 - column, studies))
            draw = np.einsum("ij,js->is", self.root, draw)
            self.products += draw[:, None] * draw
            if column < 0:
                self.sums += draw * added**0.5
        self.n = n
        error = self.sums / n
        return Moments(float(n), error, (self.products - error[:, None] * self.sums) / (n - 1))

    def keep(self, studies: Real) -> None:
        self.sums, self.products = self.sums[:, studies], self.products[..., studies]


# A cell is named by its group and its level.
Sample = Mapping[tuple[str, str], Moments]
