"""Matches IDs and other keys, however each file spells them."""

import re
from collections.abc import Sequence

from prereg.data.raw.frame import present
from prereg.formula.labels import Column, Labels, as_labels

_PART = re.compile(r"\d+|[^\W\d_]+")
# What a browser or a file manager adds to the name of a second copy.
_COPY = re.compile(r"(?<=\w)( ?\(\d+\)|[ _-]+copy( ?\(?\d+\)?)?)$")
_PREFIXED = re.compile(r"(?:p|pp|s|sub|subj|subject|participant|id|vp) (\d+)")


def id_key(text: str) -> str:
    """Return what P01, p1 and "P-1" have in common."""
    parts = _PART.findall(_COPY.sub("", text.casefold()))
    return " ".join(part.lstrip("0") or "0" for part in parts) or text


def id_keys(ids: Sequence[str]) -> list[str]:
    """Return each ID's key. sub-01 has the key of 1, if some ID is just that number."""
    lengths = set(map(len, ids))
    if len(lengths) == 1 and all(map(str.isalnum, ids)):
        return [each.casefold() for each in ids]
    keys = [id_key(each) for each in ids]
    bare = set(filter(str.isdigit, keys))
    matches = map(_PREFIXED.fullmatch, keys)
    return [m[1] if m and m[1] in bare else key for key, m in zip(keys, matches, strict=True)]


def as_keys(ids: Column) -> Labels:
    """Return a column of IDs as their keys."""
    labels = as_labels(ids)
    return labels.renamed(id_keys(labels.levels))


def _without_zeros(level: str) -> str:
    return re.sub(r"^0+(?=\d+$)", "", level.casefold())


def matched(one: Column, other: Column, are_ids: bool = True) -> tuple[Labels, Labels]:
    """Return two columns as keys, which are the same wherever they stand for the same thing."""
    first, second = as_labels(one), as_labels(other)
    both = [*first.levels, *second.levels]
    keys = id_keys(both) if are_ids else [_without_zeros(level) for level in both]
    own = first.renamed(keys[: len(first.levels)])
    # IDs that are still apart by now are different people's, however alike they look.
    if are_ids and len(present(own)) < len(present(first)):
        return first, second
    return own, second.renamed(keys[len(first.levels) :])


def form_of(key: str) -> str:
    """Return a key with each run of digits as 0 and each of letters as a."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", key))
