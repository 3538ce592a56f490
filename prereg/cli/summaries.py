"""Results as a few lines for the terminal."""

from collections.abc import Iterable, Sequence

from prereg.base.errors import listing
from prereg.base.files import TOTAL
from prereg.cli.terminal import plain, say, table
from prereg.report import numbers, words
from prereg.results.found import Json

_VERDICTS = words.STATES["verdict"]
_STATUS = {
    "unregistered": "Unregistered: the plan isn't frozen.",
    "frozen": "Frozen, and unchanged since.",
    "amended": "Amended since it was frozen, as declared.",
}


def _finding(test: Json) -> list[str]:
    verdict = _VERDICTS[test["verdict"]] + ", opposite sign" * test["opposite"]
    if test["log_bf"] is None:
        return [verdict, "", ""]
    bf = numbers.bayes_factor(test["log_bf"], test["threshold"])
    region = f"RR {numbers.region(test['region'], test.get('largest'))}" if test["region"] else ""
    return [verdict, f"B_{numbers.notation(test['h1'])} = {bf}", region]


def notices(found: Iterable[Json]) -> None:
    for notice in found:
        about = f"{notice['test']}: " if notice["test"] else ""
        say(f"{notice['source']}: warning: {about}{plain(notice['message'])}")


def heading(results: Json) -> None:
    say(f"{' '.join(results['title'].split())}\n{_STATUS[results['registration']]}")
    say(f"Fingerprint {results['fingerprint']}")


def _analysis(analysis: Json) -> None:
    rows = []
    for key, test in analysis["tests"].items():
        remarks = (
            []
            if test["passed"] is None
            else [f"check {'passed' if test['passed'] else 'NOT passed'}"]
        )
        if test["voided_by"]:
            remarks.append(f"interpretation VOID: {listing(test['voided_by'])} didn't pass")
        remarks += ["not registered"] * (test["registered"] is False)
        remarks += (
            [words.STATES["conclusion"][test["null_region"]["conclusion"]]]
            if test["null_region"]
            else []
        )
        rows.append([key, *_finding(test), "; ".join(remarks)])
    for key, mediation in analysis["mediations"].items():
        rows.append([key, words.STATES["conclusion"][mediation["conclusion"]], "", "", ""])
    table(rows, "  ")
    for key, test in analysis["tests"].items():
        if test["reason"]:
            passed_over = [f"Rule {i}: {why}." for i, why in enumerate(test["passed_over"], 1)]
            say(f"  {key}: {plain(' '.join([test['reason'], *passed_over]))}")


def _sampling(found: Json) -> str:
    waiting = f" Not yet settled: {listing(found['waiting'])}." * bool(found["waiting"])
    if found["n"] is None:
        return (
            'To check the sampling rule, give the "n" of each group\'s own summary, or if the plan '
            f"counts in total, add {TOTAL}: {{n: ___}}.{waiting}"
        )
    state = words.SAMPLING.get(found["flag"], "The sampling rule is met.")
    sizes = " to ".join(dict.fromkeys(f"{found[key]:g}" for key in ("n", "largest_n")))
    return f"{state[:-1]} (n = {sizes}).{waiting}"


def stage2(results: Json) -> None:
    heading(results)
    say()
    _analysis(results)
    others = {f"Analysis set {key}": each for key, each in results["analysis_sets"].items()}
    others |= {f"Analysis set {key}, as frozen": x for key, x in results["registered_sets"].items()}
    for title, analysis in ({"As frozen": results["registered"]} | others).items():
        if analysis:
            say(f"\n{title}:")
            _analysis(analysis)
    say()
    if results["sampling"]:
        say(_sampling(results["sampling"]))
    if (frozen := (results["registered"] or {}).get("sampling")) and frozen != results["sampling"]:
        say(f"As frozen: {_sampling(frozen)}")
    for answer in results["answers"]:
        say(f"Stated after the data: {plain(answer)}")
    notices(results["warnings"])


def design(found: Json) -> None:
    target = numbers.percent(found["target"], 0)
    for name, scenario in found["scenarios"].items():
        n = scenario["n"]
        spread = (
            f"median {n['median']}, mean {n['mean']:.1f}, 10th to 90th percentile {n['low']} "
            f"to {n['high']}"
        )
        say(f"Scenario {name}. Final n: {spread if found['looks'][1:] else n['median']}")
        rows = [
            [
                "test",
                "for H1",
                "for H0",
                "inconclusive",
                "unresolved",
                "not run",
                "right",
                f"n for {target}",
                "quick n",
            ]
        ]
        for key, shares in scenario["tests"].items():
            cells = [f"{shares[x]:.1%} ({100 * shares['error'][x]:.1f})" for x in _VERDICTS]
            needed = shares["target_n"] or f"> {found['searched_to']}"
            is_run = shares["right"] != "not-run"
            rows.append(
                [
                    key,
                    *cells,
                    shares["right"].upper() if is_run else "not run",
                    str(needed) if is_run else "-",
                    str(shares["quick_n"] or "none") if is_run else "-",
                ]
            )
        table(rows, "  ")
        for key, shares in scenario["mediations"].items():
            say(f"  {key}: " + ", ".join(f"{word} {share:.1%}" for word, share in shares.items()))
        say()
    say(
        f"{found['runs']:,} studies a scenario, seed {found['seed']}. Monte Carlo SEs are "
        f"in brackets."
    )
    say(f'"n for {target}" is the smallest maximum n that gives the right verdict that often.')
    say('"quick n" is where the scenario\'s own values would pass the threshold.')
    if found["searched_to"] == found["looks"][-1]:
        say("To search beyond the planned sizes, add --target 0.8.")
    notices(found["warnings"])


def _audited(audit: Json | None) -> str:
    if not audit:
        return ""
    wrong = [
        f"{key.replace('bf', 'B')} {x['text']}"
        for key, x in audit["reported"].items()
        if not x["follows"]
    ]
    slip = f"; it would follow if {words.SLIPS[audit['slip']]}" if audit["slip"] else ""
    if wrong and all(x["rounding"] for x in audit["reported"].values() if not x["follows"]):
        return f"CAN'T TELL from so few digits: reported {listing(wrong)}{slip}"
    if wrong:
        return f"DOESN'T FOLLOW: reported {listing(wrong)}{slip}"
    rounded = any(figure["rounding"] for figure in audit["reported"].values())
    exactly = f", or exactly if {words.SLIPS[audit['slip']]}" if audit["slip"] else ""
    return "follows" + f", if its inputs were rounded{exactly}" * rounded


def claims(found: Sequence[Json], named: bool) -> None:
    table([[each["name"]] * named + _finding(each) + [_audited(each["audit"])] for each in found])
    for each in (each for each in found if each["note"]):
        say(f"{plain(each['name']) + ': ' if named else ''}{each['note']}")
    if audits := [each["audit"]["follows"] for each in found if each["audit"]]:
        say(f"\n{sum(audits)} of {len(audits)} claims follow from their inputs.")


def columns(needs: Json) -> None:
    kinds = {"label": "text or numbers", "number": "numbers", "order": "numbers or dates"}
    kinds["joined"] = "here, or in a table that this one is joined with"
    for key, own in needs.items():
        say(f"  The files of {key} need these columns:")
        table([[column, kinds[kind]] for column, kind in own.items()], "    ")


def counts(pilot: Json) -> None:
    for key, flow in pilot["flows"].items():
        skipped = pilot["files"].get(key, {}).get("skipped", {})
        say(f"  {key}" + "".join(f"; skipped {what}: {count}" for what, count in skipped.items()))
        rows = [
            [
                f"after step {i}" if i else "at the start",
                f"{x['rows']:,} rows",
                f"{x['people']:,} participants" if x["people"] is not None else "",
                f"{x['unknown']:,} unknown or unmatched" * bool(x["unknown"]),
            ]
            for i, x in enumerate(flow)
        ]
        table(rows, "    ")
    for key, count in pilot["complete_rows"].items():
        say(f"  {key} rests on {count:,} complete rows.")


def verification(found: Json) -> None:
    say("Verified." if found["ok"] else "NOT VERIFIED.")
    if results := found["results"]:
        say("\nRecomputed from what the report carries:")
        heading(results)
        if results["stage"] == 2:
            _analysis(results)
    for title, key in (
        ("Failed", "failed"),
        ("Checked", "checked"),
        ("Not checked", "not_checked"),
    ):
        if found[key]:
            say(f"\n{title}:\n" + "\n".join(f"  - {plain(line)}" for line in found[key]))
