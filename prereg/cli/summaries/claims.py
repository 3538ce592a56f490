"""The calculator's and the audit's results, for the terminal."""

from collections.abc import Sequence

from prereg.base.errors import listing
from prereg.cli.summaries.stages import finding_cells
from prereg.cli.terminal import plain, say, table
from prereg.report import words
from prereg.results.claims import Audit, Claim


def _outcome(audit: Audit) -> str:
    failing = {key: figure for key, figure in audit.reported.items() if not figure.follows}
    slip = words.SLIPS[audit.slip] if audit.slip else ""
    if not failing:
        if not any(figure.rounding for figure in audit.reported.values()):
            return "follows"
        exactly = f", or exactly if {slip}" if slip else ""
        return f"follows, if its inputs were rounded{exactly}"
    is_coarse = all(figure.rounding for figure in failing.values())
    headline = "CAN'T TELL from so few digits" if is_coarse else "DOESN'T FOLLOW"
    reported = listing(f"{key.replace('bf', 'B')} {x.text}" for key, x in failing.items())
    excuse = f"; it would follow if {slip}" if slip else ""
    return f"{headline}: reported {reported}{excuse}"


def one_claim(claim: Claim) -> None:
    """Print one Bayes factor with its region."""
    table([finding_cells(claim)])
    if claim.note:
        say(claim.note)


def table_of_claims(claims: Sequence[Claim]) -> None:
    """Print a row for each claim, any notes, and how many follow from their inputs."""
    table([[x.name, *finding_cells(x), _outcome(x.audit) if x.audit else ""] for x in claims])
    for claim in claims:
        if claim.note:
            say(f"{plain(claim.name)}: {claim.note}")
    if follow := [claim.audit.follows for claim in claims if claim.audit]:
        say(f"\n{sum(follow)} of {len(follow)} claims follow from their inputs.")
