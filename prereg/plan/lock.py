"""The fingerprint of a plan, and the lock that freezes it."""

import hashlib
import json
import re
from datetime import UTC, datetime
from typing import NamedTuple

import rfc8785

from prereg.base.errors import Place, refuse
from prereg.plan.plan import Plan
from prereg.results.plain import FORMAT, JsonObject

UNHASHED = ("authors", "registered_at", "deviations")
IDENTIFYING = ("authors", "registered_at")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def without(data: JsonObject, keys: tuple[str, ...]) -> JsonObject:
    """Return a plan's data without some of its top-level keys."""
    return {key: value for key, value in data.items() if key not in keys}


def fingerprint(data: JsonObject) -> str:
    """Return the SHA-256 of a plan as RFC 8785 JSON, without the keys that may change later."""
    return "sha256:" + hashlib.sha256(rfc8785.dumps(without(data, UNHASHED))).hexdigest()


def _readable(data: JsonObject) -> str:
    """Return JSON that is YAML too, which can't hold a few characters unescaped."""
    text = json.dumps(data, indent=2, ensure_ascii=False) + "\n"
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


class Lock(NamedTuple):
    """A plan as it was frozen."""

    fingerprint: str
    frozen_at: str
    plan: JsonObject

    @property
    def text(self) -> str:
        """The contents of plan.lock."""
        return _readable({"prereg": FORMAT, **self._asdict()})

    @property
    def plan_text(self) -> str:
        """The frozen plan as YAML, with each value on the line that it has in the lock."""
        return "\n" * (len(self._fields) + 1) + _readable(self.plan)


def new_lock(plan: Plan) -> Lock:
    """Return the lock that freezes a plan now."""
    return Lock(fingerprint(plan.data), f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}", plan.data)


def read_lock(text: str, file: str) -> Lock:
    """Return a lock, or raise InputError if it is damaged or has been edited."""
    remedy = 'Restore it from version control, or from the Stage 1 report with "verify --extract".'
    try:
        data = json.loads(text)
        lock = Lock(*(data[field] for field in Lock._fields))
        datetime.strptime(lock.frozen_at, "%Y-%m-%dT%H:%M:%SZ")
        version, actual = data["prereg"], fingerprint(lock.plan)
        lock.text.encode()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise refuse(Place(file, 1, 1), "this isn't a lock that prereg wrote.", remedy) from None
    if version != FORMAT:
        raise refuse(Place(file, 1, 1), "this lock is in a later format.", "Upgrade prereg.")
    if actual != lock.fingerprint:
        message = "the lock has been edited: its plan no longer matches its fingerprint."
        raise refuse(Place(file, 1, 1), message, remedy)
    return lock
