"""Recomputes a report from what it carries, and says what that does and doesn't show."""

from prereg.verification.checks import Verification as Verification
from prereg.verification.checks import verify as verify
