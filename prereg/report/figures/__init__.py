"""A report's figures, as geometry for the SVG template."""

from prereg.report.figures.estimates import forest, null_region
from prereg.report.figures.evidence import course, models, robustness, size_name
from prereg.report.figures.scores import histograms, scatter
from prereg.report.figures.studies import chances, paths

__all__ = [
    "chances",
    "course",
    "forest",
    "histograms",
    "models",
    "null_region",
    "paths",
    "robustness",
    "scatter",
    "size_name",
]
