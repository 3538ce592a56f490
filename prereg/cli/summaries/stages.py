"""The results of Stage 1 and Stage 2, for the terminal."""

from collections.abc import Iterable, Iterator

from prereg.base.errors import listing
from prereg.base.files import TOTAL
from prereg.cli.terminal import plain, say, table
from prereg.report import numbers, words
from prereg.results.analysis import Analysis, SamplingResult
from prereg.results.claims import Claim
from prereg.results.findings import TestResult
from prereg.results.notices import Notice
from prereg.results.stages import Protocol, Registration, Results

_STATUS = {
    Registration.UNREGISTERED: "Unregistered: the plan isn't frozen.",
    Registration.FROZEN: "Frozen, and unchanged since.",
    Registration.AMENDED: "Amended since it was frozen, as declared.",
}


def finding_cells(found: TestResult | Claim, largest: float | None = None) -> list[str]:
    """Return the verdict, the Bayes factor and the robustness region, as three cells."""
    verdict = words.STATES["verdict"][found.verdict]
    if found.opposite:
        verdict += ", opposite sign"
    if found.log_bf is None or found.h1 is None:
        return [verdict, "", ""]
    bf = numbers.bayes_factor(found.log_bf, found.threshold)
    region = f"RR {numbers.region(found.region, largest)}" if found.region else ""
    return [verdict, f"B_{numbers.notation(found.h1)} = {bf}", region]


def notices(found: Iterable[Notice]) -> None:
    """Print each caution."""
    for notice in found:
        about = f"{notice.test}: " if notice.test else ""
        say(f"{notice.source}: warning: {about}{plain(notice.message)}")


def heading(results: Protocol | Results) -> None:
    """Print the title, the registration and the fingerprint."""
    say(f"{' '.join(results.title.split())}\n{_STATUS[results.registration]}")
    say(f"Fingerprint {results.fingerprint}")


def _remarks(test: TestResult) -> Iterator[str]:
    if test.passed is not None:
        yield "check passed" if test.passed else "check NOT passed"
    if test.voided_by:
        yield f"interpretation VOID: {listing(test.voided_by)} didn't pass"
    if test.registered is False:
        yield "not registered"
    if test.null_region:
        yield words.STATES["conclusion"][test.null_region.conclusion]


def verdicts(analysis: Analysis | Results) -> None:
    """Print a row for each test and mediation, and then why any test has no verdict."""
    rows = [
        [key, *finding_cells(test, test.largest), "; ".join(_remarks(test))]
        for key, test in analysis.tests.items()
    ]
    for key, mediation in analysis.mediations.items():
        rows.append([key, words.STATES["conclusion"][mediation.conclusion], "", "", ""])
    table(rows, "  ")
    for key, test in analysis.tests.items():
        if test.reason:
            passed_over = [f"Rule {i}: {why}." for i, why in enumerate(test.passed_over, 1)]
            say(f"  {key}: {plain(' '.join([test.reason, *passed_over]))}")


def _sampling(found: SamplingResult) -> str:
    waiting = f" Not yet settled: {listing(found.waiting)}." if found.waiting else ""
    if found.n is None:
        return (
            'To check the sampling rule, give the "n" of each group\'s own summary, or if the plan '
            f"counts in total, add {TOTAL}: {{n: ___}}.{waiting}"
        )
    state = words.SAMPLING[found.flag] if found.flag else "The sampling rule is met."
    sizes = " to ".join(dict.fromkeys(f"{size:g}" for size in (found.n, found.largest_n)))
    return f"{state.removesuffix('.')} (n = {sizes}).{waiting}"


def stage1(results: Protocol) -> None:
    """Print the heading, and the cautions of the plan and of its simulation."""
    heading(results)
    notices(results.warnings)
    if results.design:
        notices(results.design.warnings)


def stage2(results: Results) -> None:
    """Print every analysis, and then the sampling, the answers and the cautions."""
    heading(results)
    say()
    verdicts(results)
    frozen = results.registered
    others = {"As frozen": frozen} if frozen else {}
    others |= {f"Analysis set {key}": x for key, x in results.analysis_sets.items()}
    others |= {f"Analysis set {key}, as frozen": x for key, x in results.registered_sets.items()}
    for title, analysis in others.items():
        say(f"\n{title}:")
        verdicts(analysis)
    say()
    if results.sampling:
        say(_sampling(results.sampling))
    if frozen and frozen.sampling and frozen.sampling != results.sampling:
        say(f"As frozen: {_sampling(frozen.sampling)}")
    for answer in results.answers:
        say(f"Stated after the data: {plain(answer)}")
    notices(results.warnings)
