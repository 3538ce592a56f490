"""The models of an effect, as users write them. Parameters may be arrays."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from prereg.base import limits
from prereg.base.errors import ArgumentError
from prereg.evidence.densities import Real, anywhere
from prereg.evidence.shape import Shape

# Each distribution's parameters, in the order that its notation lists them.
PARAMETERS = {
    "half-normal": ("sd",),
    "half-cauchy": ("scale",),
    "uniform": ("lower", "upper"),
    "normal": ("mean", "sd"),
    "cauchy": ("location", "scale"),
    "t": ("location", "scale", "df"),
}


def shape_of(distribution: str, values: Mapping[str, Real], truncate: bool = False) -> Shape:
    match distribution:
        case "half-normal":
            return Shape(0.0, values["sd"], None, True)
        case "half-cauchy":
            return Shape(0.0, values["scale"], 1.0, True)
        case "uniform":
            return Shape(values["lower"], values["upper"] - values["lower"], flat=True)
        case "normal":
            return Shape(values["mean"], values["sd"], None, truncate)
    df = 1.0 if distribution == "cauchy" else np.minimum(values["df"], 1e7)
    return Shape(values["location"], values["scale"], df, truncate)


def checked(
    name: str, value: object, above: float = -limits.MAGNITUDE, most: float = limits.MAGNITUDE
) -> Real:
    """A float, or an array of them, within (above, most]."""
    number: Real
    try:
        number = float(value) if isinstance(value, int | float) else np.asarray(value, float)[()]
    except (TypeError, ValueError, OverflowError):
        raise ArgumentError(f"{name} must be a number or an array of numbers.") from None
    if isinstance(number, float):
        if above < number <= most:
            return number
        wrong = number
    else:
        fine = (number > above) & (number <= most)
        if fine.all():
            return number
        wrong = number[~fine][0]
    bound = "finite" if wrong > above or above < -1 else f"above {above:g}"
    raise ArgumentError(f"{name} must be {bound}, and {wrong:g} was given.")


def checked_df(df: object, name: str = "df") -> Real:
    return checked(name, df, math.nextafter(limits.SMALLEST_DF, 0), math.inf)


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Model:
    """A probability distribution over the size of an effect."""

    distribution: ClassVar[str]
    parameters: Mapping[str, Real]
    truncate: bool
    shape: Shape

    def _set(self, truncate: bool = False, **given: object) -> None:
        values = {
            name: checked_df(value, "the model's df")
            if name == "df"
            else checked(name, value, 0 if name in ("sd", "scale") else -limits.MAGNITUDE)
            for name, value in given.items()
        }
        try:
            shape = shape_of(self.distribution, values, truncate)
        except ValueError:
            raise ArgumentError("lower and upper have shapes that don't broadcast.") from None
        if shape.flat and anywhere(shape.width <= 0):
            raise ArgumentError("a uniform's upper limit must be above its lower limit.")
        vars(self).update(values, parameters=values, truncate=truncate, shape=shape)

    def __repr__(self) -> str:
        shown = [f"{name}={value}" for name, value in self.parameters.items()]
        return f"{type(self).__name__}({', '.join(shown + ['truncate=True'] * self.truncate)})"


class HalfNormal(Model):
    """Positive effects, smaller ones likelier. `sd` is the rough size expected."""

    distribution = "half-normal"

    def __init__(self, sd: Real) -> None:
        self._set(sd=sd)


class HalfCauchy(Model):
    """Positive effects, mostly small beside the maximum of about 7 scales."""

    distribution = "half-cauchy"

    def __init__(self, scale: Real) -> None:
        self._set(scale=scale)


class Uniform(Model):
    """Every effect between two limits, equally."""

    distribution = "uniform"

    def __init__(self, lower: Real = 0.0, upper: Real = None) -> None:
        self._set(lower=lower, upper=upper)


class Normal(Model):
    """`truncate` cuts the model at zero and keeps the side that its centre is on."""

    distribution = "normal"

    def __init__(self, mean: Real = 0.0, sd: Real = None, truncate: bool = False) -> None:
        self._set(truncate, mean=mean, sd=sd)


class Cauchy(Model):
    """A bell with heavy tails. `truncate` is as for Normal."""

    distribution = "cauchy"

    def __init__(self, location: Real = 0.0, scale: Real = None, truncate: bool = False) -> None:
        self._set(truncate, location=location, scale=scale)


class StudentT(Model):
    """Between the Cauchy (df 1) and the normal. `truncate` is as for Normal."""

    distribution = "t"

    def __init__(
        self, location: Real = 0.0, scale: Real = None, df: Real = None, truncate: bool = False
    ) -> None:
        self._set(truncate, location=location, scale=scale, df=df)


MODELS = {model.distribution: model for model in Model.__subclasses__()}
