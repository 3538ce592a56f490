"""The audit of a table of claims."""

from collections.abc import Mapping, Sequence

from prereg.report import numbers, words
from prereg.report.blocks import Block, Box, Column, Document, Items, Kind, Paragraph, Row, Section
from prereg.report.compose import findings, frame
from prereg.report.compose.numbering import Numbering
from prereg.report.compose.pointers import Pointer
from prereg.report.inline import Own, Text, alarm, bold, joined, listed, say
from prereg.results.claims import Audit, Claim, Reported

_COLUMNS = (
    Column("Claim", 4),
    Column(say("Estimate (*SE*)"), 3.4),
    Column("H1", 3.4),
    Column(say("*B*"), 2.6),
    Column("Reported", 2.8),
    Column("Region", 3.4),
    Column("Reported", 3),
    Column("Verdict", 3.6),
)
_KEY = (
    "✗ Doesn’t follow. † Follows only because the inputs were themselves rounded. A row with no "
    "*df* uses the normal likelihood, and any other the *t*. The threshold is 3 unless it is shown."
)


def _failing(audit: Audit) -> dict[str, Reported]:
    return {key: figure for key, figure in audit.reported.items() if not figure.follows}


def _is_too_coarse(audit: Audit) -> bool:
    return all(figure.rounding for figure in _failing(audit).values())


def audit_outcome(audit: Audit) -> Text:
    """Return, in a phrase, whether a claim follows and what would explain it."""
    slip = words.SLIPS[audit.slip] if audit.slip else ""
    if audit.follows:
        if not any(figure.rounding for figure in audit.reported.values()):
            return "follows"
        return ["follows, if its inputs were rounded", slip and f", or exactly if {slip}"]
    headline: Text = alarm("Doesn’t follow")
    if _is_too_coarse(audit):
        headline = [alarm("Can’t tell"), " from so few digits"]
    reported = listed(
        [key.replace("bf", "B"), " ", Own(x.text)] for key, x in _failing(audit).items()
    )
    return say("{}: reported {}{}", headline, reported, slip and f"; it would follow if {slip}")


def tally(claims: Sequence[Claim]) -> str:
    """Return how many of the audited claims follow, or nothing if none was audited."""
    follow = [claim.audit.follows for claim in claims if claim.audit]
    return f"{sum(follow)} of {len(follow)} claims follow from their inputs" if follow else ""


def _explanation(claim: Claim, audit: Audit) -> Text:
    low, high = numbers.region_limits(claim.region)
    right = {
        "bf": (say("*B*"), numbers.bayes_factor(claim.log_bf, claim.threshold)),
        "low": ("The region’s lower limit", low),
        "high": ("The region’s upper limit", high),
    }
    sentences: list[Text] = [bold([Own(claim.name), "."])]
    for key, figure in _failing(audit).items():
        what, value = right[key]
        sentences.append(
            say("{} is reported as {}, and the inputs give {}.", what, Own(figure.text), value)
        )
    if _is_too_coarse(audit):
        sentences.append("The inputs have too few digits to rule it out.")
    if audit.slip:
        sentences.append(f"It would follow if {words.SLIPS[audit.slip]}.")
    else:
        sentences.append("No usual slip explains it.")
    return joined(sentences)


def _reported(claim: Claim, key: str) -> Text:
    figure = claim.audit.reported.get(key) if claim.audit else None
    if figure is None:
        return "–"
    if not figure.follows:
        return bold([Own(figure.text), " ✗"])
    return [Own(figure.text), "†" if figure.rounding else ""]


def _row(claim: Claim, at: Pointer) -> Row:
    inputs: list[Text] = [f"{numbers.size(claim.estimate, 6)} ({numbers.size(claim.se, 6)})"]
    if claim.df is not None:
        inputs.append(say("*df* = {}", numbers.degrees(claim.df)))
    region: Text = "–"
    if claim.audit and claim.audit.reported.keys() - {"bf"}:
        region = say("[{}, {}]", _reported(claim, "low"), _reported(claim, "high"))
    verdict = [at.state("verdict", claim.verdict), ", opposite sign" if claim.note else ""]
    if claim.threshold["above"] != 3:
        verdict.append(f" (at {numbers.threshold(claim.threshold['above'])})")
    cells = [
        findings.notation(claim.h1, at / "h1"),
        at.cite("bf", numbers.bayes_factor(claim.log_bf, claim.threshold)),
        _reported(claim, "bf"),
        findings.limits_of(claim.region, at / "region"),
        region,
        verdict,
    ]
    is_flagged = claim.audit is not None and not claim.audit.follows
    return Row([[Own(claim.name)], inputs, *([cell] for cell in cells)], marked=is_flagged)


def audit_document(claims: Sequence[Claim], table: str, software: Mapping[str, str]) -> Document:
    """Return the audit of the claims in the file named `table`."""
    flagged = [_explanation(x, x.audit) for x in claims if x.audit and not x.audit.follows]
    headline: Text = "The table reports no figures to check."
    if counted := tally(claims):
        headline = say("{}, allowing for the digits printed.", bold(counted))
    scope = "This checks the arithmetic, and not whether each model of H1 represents its theory."
    sections = [Section("Claims that don’t follow", "flagged", [Items(flagged)])] if flagged else []
    rows = [_row(claim, Pointer({}) / index) for index, claim in enumerate(claims)]
    caption = "What each row reports, and what its inputs give"
    blocks: list[Block] = [Numbering().table("claims", caption, _COLUMNS, rows, dense=True)]
    sections.append(Section("Every row", "rows", [*blocks, Paragraph(say(_KEY), Kind.NOTE)]))
    sections.append(Section("Software and method", "method", frame.sources(software)))
    opening = [Box([joined([headline, scope])], warns=bool(flagged))]
    return Document("audit", words.AUDIT, Own(table), opening, sections)
