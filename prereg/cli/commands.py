"""One function for each command. Each imports only what it needs, and gives the exit code."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from prereg.base.errors import ArgumentError, listing, quoted
from prereg.base.files import OBSERVED
from prereg.cli import summaries, terminal
from prereg.results.found import to_plain

if TYPE_CHECKING:
    from prereg.report.publish import Published
    from prereg.study.stages import Study


def _show(options: Namespace, result: object, summary: Callable[[Any], None]) -> None:
    if options.json:
        terminal.data(result)
    else:
        summary(to_plain(result))


def _announce(options: Namespace, published: "Published") -> None:
    for path in () if options.json else published.written:
        terminal.say(f"Wrote {path}")
    for path in () if options.json else published.kept:
        terminal.say(f"Kept {path}, which is this report as it was frozen.")
    if published.stale:
        terminal.complain(f"{published.stale} is from an earlier run. Add --pdf to renew it.")
    published.raise_lack()


def init(options: Namespace) -> int:
    from prereg.study import init as starting

    if options.example == "":
        _show(options, list(starting.examples()), lambda names: terminal.say("\n".join(names)))
        return 0
    written = [str(path) for path in starting.init(options.folder, options.example)]
    folder = "" if options.folder == "." else f" {options.folder}"
    has_data = any(path.endswith("observed.yaml") for path in written)
    step = "run" if has_data else "design" if options.example else "check"
    hint = f"{'Next' if options.example else 'Edit the plan, then'}: prereg {step}{folder}"
    _show(
        options,
        written,
        lambda _: terminal.say("\n".join([*(f"Wrote {x}" for x in written), hint])),
    )
    return 0


def check(options: Namespace) -> int:
    from prereg.study import verbs as study

    checks = {}
    for each in options.studies:
        found = study.check(each, options.observed, strict=options.strict)
        if found.plan in checks:
            continue
        problems = [terminal.problem_data(problem) for problem in found.problems]
        checks[found.plan] = found._asdict() | {"problems": problems}
        terminal.problems(found.problems, options.json)
        if not options.json:
            terminal.say(
                f"{found.plan}: " + (f"ok ({found.registration})" if found.ok else "failed")
            )
            if found.counts:
                summaries.counts(found.counts)
            else:
                summaries.columns(dict(found.columns))
    ok = all(each["ok"] for each in checks.values())
    if options.json:
        terminal.data({"ok": ok, "studies": list(checks.values())})
    return int(not ok)


def design(options: Namespace) -> int:
    from prereg.study import verbs as study

    found = study.design(options.study, runs=options.runs, seed=options.seed, target=options.target)
    _show(options, found, summaries.design)
    return 0


def _stage1(options: Namespace, loaded: "Study", lock: dict[Path, str]) -> int:
    from prereg.study import verbs as study

    def summary(results: dict[str, Any]) -> None:
        summaries.heading(results)
        summaries.notices(results["warnings"] + (results["design"] or {}).get("warnings", []))

    report = study.stage1_report(loaded, options.runs, options.seed, options.target)
    published = study.write_report(report, options.study, options.out, options.pdf, lock)
    _show(options, report.results, summary)
    _announce(options, published)
    if lock and next(iter(lock)).with_name(OBSERVED).exists():
        terminal.complain(
            f"{OBSERVED} exists already. A plan frozen after its data isn't preregistered."
        )
    if lock and not options.json:
        terminal.say(
            "Lodge the Stage 1 report with a registry or journal: that is what dates the plan."
        )
    return 0


def preview(options: Namespace) -> int:
    from prereg.study import verbs as study

    return _stage1(options, study.load(options.study, options.masked), {})


def freeze(options: Namespace) -> int:
    from prereg.study import verbs as study

    return _stage1(options, *study.freezing(options.study, options.masked))


def run(options: Namespace) -> int:
    from prereg.study import verbs as study

    report, published = study.run_and_write(
        options.study, options.observed, options.out, options.pdf, options.masked
    )
    terminal.problems(report.notes, options.json)
    _show(options, report.results, summaries.stage2)
    _announce(options, published)
    unresolved = study.unresolved(report)
    terminal.problems(unresolved, options.json)
    return int(bool(unresolved))


def verify(options: Namespace) -> int:
    from prereg.review.verify import checks as verification

    found = verification.verify(
        options.report, options.fingerprint, observed=options.observed, extract=options.extract
    )
    _show(options, found, summaries.verification)
    if options.extract and found.results and not options.json:
        terminal.say(f"\nWrote the study to {options.extract}")
    return int(not found.ok)


def bf(options: Namespace) -> int:
    from prereg.review.audit import calculator

    keys = ("estimate", "se", "df", "h1", "threshold")
    given = {key: value for key in keys if (value := getattr(options, key)) is not None}
    if options.table:
        return _table(options, given)
    if not {"estimate", "se", "h1"} <= given.keys() or options.out or options.pdf:
        raise ArgumentError(
            "give --estimate, --se and --h1, or --table. --out and --pdf go with --table."
        )
    (claim,) = calculator.calculate([calculator.read_row("", given)])
    _show(options, claim, lambda found: summaries.claims([found], named=False))
    return 0


def _table(options: Namespace, defaults: dict[str, str]) -> int:
    from prereg.review.audit import calculator
    from prereg.review.audit import judge as audit

    if defaults.keys() & {"estimate", "se"}:
        raise ArgumentError("with --table, the estimates and SEs come from its columns.")
    path = Path(options.table)
    rows, ignored = calculator.read_rows(path, defaults)
    if ignored:
        terminal.complain(
            f"{path}: note: these columns are ignored: {listing(map(quoted, ignored))}.\n"
            f"  Figures to audit go under {listing(calculator.REPORTED.values())}."
        )
    claims = audit.audit(rows, calculator.calculate(rows))
    _show(options, claims, lambda found: summaries.claims(found, named=True))
    if options.out or options.pdf or any(claim.audit for claim in claims):
        from prereg.base.software import software
        from prereg.report.publish import publish_audit
        from prereg.report.writers.html import audit_page

        page = audit_page(to_plain(claims), path.name, software())
        target = Path(options.out or path.parent / "report", "audit.html")
        _announce(options, publish_audit(target, page, options.pdf))
    return 0
