"""The Stage 1 report says what the plan says."""

import pytest

import prereg
from tests.reader import flat, says, stage1, visible
from tests.support import edit, entry, plan_text, write_study

DECISION = "B > {} is evidence for H1, B < {} is evidence for H0, and anything between is inconc"
DESIGN = """
design:
  groups: {all: {sd: {a: 10, b: 20}, correlation: 0.5}}
  scenarios: {works: {a: 5, b: 1}, fails: {a: 0, b: 2}}
"""


def test_a_plain_plan(tmp_path):
    says(
        stage1(tmp_path, threshold="{above: 10, below: 1/4}", h1="{sd: 5, because: It is so}"),
        "Stage 1 report · Unregistered",
        "This plan hasn’t been frozen, so nothing shows that it came before the data.",
        "The plan states no sampling rule.",
        "a Supplied as a summary b Supplied as a summary",
        "1. H. Crucial test t Effect a, predicted to be positive. Rule H1 is a half-normal with "
        "SD = 5. Reason: It is so. Decision With a normal likelihood and a point H0 of zero, "
        + DECISION.format(10, "1/4"),
        "The robustness region will be reported. Outcomes Evidence for H1: The hypothesis is "
        "supported. Evidence for H0: The data count against the hypothesis. Inconclusive: No "
        "conclusion follows.",
        "Not stated. H. (crucial test) Not stated. A Bayes factor with a normal likelihood.",
        "No conclusion follows. Not stated.",
        "how many times more likely the data are under H1 than under H0.",
        "range of sizes of H1 that give the same verdict",
        "A fingerprint shows that a plan is unchanged, not when it was written.",
        "This file carries its plan and results",
        "Dienes, Z. (2014).",
        never=[
            "Rouder",
            "mirrored",
            "void",
            "Deviations",
            "Background",
            "Processing",
            "as amended",
            "blind",
        ],
    )


def test_the_authors_own_words(tmp_path):
    text = stage1(
        tmp_path,
        "a: {label: Gain, unit: ms}",
        rest="title: Speed\nauthors: [Ann, Bo]\nnotes: Known.\nregistered_at: https://example.org",
        question="Why?",
        theory_at_risk="Mine.",
        interpretation="{h1: It works., h0: It fails., inconclusive: Unknown.}",
    )
    says(
        text,
        "Speed Ann, Bo",
        "Lodged at https://example.org.",
        "Background Known.",
        "a Gain (ms) Supplied",
        "Crucial test t · Why? Effect Gain (a), predicted",
        "Why? H. (crucial test)",
        "Evidence for H1: It works. Evidence for H0: It fails. Inconclusive: Unknown. Mine.",
    )


def test_rules_for_h1(tmp_path):
    room = "{when: b > 2, room_to_move: {from: b, up_to: 9}}"
    tests = (
        entry("down", "a", "{expected: 4}", "negative", "likelihood: t")
        + entry("both", "a", "{sd: 6}", "either", "likelihood: corrected, h0: {interval: [-1, 1]}")
        + entry("cut", "a", "{distribution: t, location: 3, scale: 2, df: 7, truncate: true}")
        + entry("listed", "a", f"[{room}, {{distribution: uniform, maximum: 8}}]")
        + entry("shared", "d", "{sd: a}", more="plausible: [1, 7], null_region: [-2, 3]")
        + entry("other", "a", more="also: [jzs, {distribution: half-cauchy, scale: b}]")
    )
    says(
        stage1(tmp_path, "a: {}\nb: {}\nd: {is: a - b}", tests),
        "predicted to be negative. Rule H1 is a half-normal with SD = 4. The expected effect is 4. "
        "These sizes are in the predicted direction, so H1 is mirrored onto negative effects. "
        "Decision With a t likelihood",
        "predicted to be other than zero. Rule H1 is a normal with mean = 0 and SD = 6. H0 is a "
        "uniform from -1 to 1. Decision With a corrected normal likelihood, B > 3",
        "H1 is a t distribution with location = 3, scale = 2 and df = 7, cut at zero.",
        "The first of these rules that applies, and gives H1 a positive size, is used. (1) If "
        "b > 2: H1 is a half-normal",
        "By the room-to-move heuristic (Dienes, 2019), the largest plausible effect is 9 - b. The "
        "rule can be used only if",
        "(2) H1 is a uniform from 0 to 8. The largest plausible effect is 8. Decision",
        "d (a - b), predicted",
        "It shares the term a with the effect, but isn’t a multiple of the effect. Otherwise the "
        "test is reported as unresolved.",
        "and whether it covers the plausible sizes, from 1 to 7.",
        "Effects from -2 to 3 are too small to matter. The null region is accepted if the 95% "
        "interval lies inside it, and rejected if the interval lies wholly outside.",
        "Rouder, J. N.",
        "Also reported: the JZS default, a Cauchy with scale 0.707 on the standardised effect. "
        "Also reported: a half-Cauchy with scale = b. It needs that",
    )


def test_checks_and_requirements(tmp_path):
    tests = (
        entry("c", "a", more="role: check, covers: [t, u, v]")
        + entry("k", "b", more="role: check, passes_if: h0, covers: [v]")
        + entry("t", "a", more="role: secondary")
        + entry("u", "a", more="role: exploratory, requires: {t: [h1, inconclusive], c: h1}")
        + entry("v", "a", more="requires: {k: h1}")
    )
    says(
        stage1(tmp_path, tests=tests),
        "Unless c gives evidence for H1, the planned interpretation of t, u and v is void.",
        "Unless k gives evidence for H0, the planned interpretation of v is void, but for a test "
        "that requires that very outcome.",
        "The hypothesis is supported. The check passes. Evidence for H0",
        "against the hypothesis. The check passes. Inconclusive",
        "All this is void unless c passes. 4. H. Exploratory test u",
        "No conclusion follows. 5. H. Crucial test v",
        "Run only if t gives evidence for H1 or inconclusive and c gives evidence for H1.",
        "Secondary test t",
        "Outcome-neutral check k",
        "None: this is a check.",
    )


def test_quantities_and_mediation(tmp_path):
    quantities = """
        a: {}
        b: {}
        k: {value: 7, source: A pilot}
        welch: {is: a - b, independent: true}
        pool: {is: a + b, independent: true, pooled: true}
        both: {combine: [a, b]}
        z: {measure: fisher-z}
        odds: {measure: log-odds-ratio}
    """.strip("\n").rstrip()
    tests = entry("x", "a") + entry("y", "b") + entry("w", "z", more="likelihood: t")
    says(
        stage1(tmp_path, quantities, tests, "mediations: {m: {first: x, second: y, direct: w}}"),
        "k 7, from A pilot",
        "a - b, from independent groups (Welch SE)",
        "a + b, from independent groups (pooled SE)",
        "mean of a, b, which gives no evidence for H0 if they disagree (Cochran’s Q, p < .01)",
        "z Supplied as a summary (Fisher’s z) odds Supplied as a summary (log odds)",
        "The difference welch isn’t tested. So if x and y have different verdicts, that won’t show",
        "Evidence for H0 on x or y means no mediation. Evidence for H1 on both means at least "
        "partial mediation. It is then full if w gives evidence for H0, and partial if it gives "
        "evidence for H1.",
        never=["a t likelihood"],
    )


LOOKS = "minimum: 10, step: 5, maximum: 30"


@pytest.mark.parametrize(
    ("sampling", "sentence"),
    [
        ("n: 40, because: Money.", "The sample size is fixed at 40 in each group. Money."),
        ("n: 40, count: total", "The sample size is fixed at 40 in total."),
        (
            LOOKS,
            "first analysed at 10 participants in each group, then after every 5 more, up to 30. "
            "Sampling stops once t and u each have evidence for H1 or for H0. Quantities",
        ),
        (f"{LOOKS}, stop_on: [t], threshold: 10", "once t has B > 10 or B < 1/10. Quantities"),
        (f"{LOOKS}, until: robust", "H0, with the same verdict from every other model of H1."),
        (
            f"{LOOKS}, until: interval",
            "a 95% interval that is no wider than its null region, and wholly inside or outside it",
        ),
    ],
)
def test_sampling_rules(tmp_path, sampling, sentence):
    tests = "".join(entry(x, "a", more="also: [{sd: 2}], null_region: [-1, 1]") for x in "tu")
    says(stage1(tmp_path, tests=tests, rest=f"sampling: {{{sampling}}}"), sentence)


@pytest.mark.parametrize("sampling", [LOOKS, "n: 30"])
def test_the_design_prints_each_share_under_its_own_verdict(tmp_path, cli, sampling):
    study = write_study(tmp_path, plan_text(rest=f"sampling: {{{sampling}}}{DESIGN}"))
    design = prereg.design(study, runs=200, seed=7)
    terminal = flat(cli("design", study, "--runs", 200, "--seed", 7).out)
    cli("preview", study, "--runs", 200, "--seed", 7)
    page = visible(study / "report" / "stage1.html")
    says(
        page,
        "In each scenario 200 studies were simulated (seed 7)",
        "the rules for H1 resolved afresh",
        "In the group all, a has an SD of 10 and b has an SD of 20, with a correlation of 0.5.",
        "Scenario works Suppose a = 5, b = 1.",
        "Test For H1 For H0 Inconclusive Unresolved Not run n needed Quick n",
    )
    says(
        terminal,
        "test for H1 for H0 inconclusive unresolved not run right n for 80% quick n",
        "200 studies a scenario, seed 7.",
        "To search beyond the planned sizes",
    )
    for name, right in (("works", "H1"), ("fails", "H0")):
        shares, n = design.scenarios[name].tests["t"], design.scenarios[name].n
        verdicts = ("h1", "h0", "inconclusive", "unresolved", "not-run")
        errors = {x: 100 * (shares[x] * (1 - shares[x]) / 200) ** 0.5 for x in verdicts}
        cells = " ".join(f"{shares[x]:.1%} ({errors[x]:.1f})" for x in verdicts)
        sizes = f"{shares['target_n'] or '> 30'} {shares['quick_n']}"
        says(terminal, f"t {cells} {right} {sizes}")
        says(page.replace("%)", ")"), f"t {cells} {sizes}")
        says(
            page,
            f"Under {name}, {shares['h1']:.1%} of simulated studies give evidence for H1 and "
            f"{shares['h0']:.1%} for H0.",
        )
        if sampling == LOOKS:
            says(page, f"percentiles are {n.low} and {n.high}, and {n.at_maximum:.1%} of studies")
            says(page, f"{n.median} under {name}", f"each verdict on t under {name}")
            says(terminal, f"{name}. Final n: median {n.median}, mean {n.mean:.1f}")
        else:
            says(page, never=["The final n", "Median final n", "The chance of each verdict"])
            says(terminal, f"{name}. Final n: 30 test")


def test_frozen_and_amended_plans(tmp_path):
    study = write_study(tmp_path, plan_text(h1="{sd: 5, because: So.}", rest="authors: [Ann]\n"))
    frozen = prereg.freeze(study, masked=True)
    says(
        visible(study / "report" / "stage1.html"),
        "Stage 1 report · Frozen plan",
        "Authors withheld for blind review",
        f"Frozen. The plan is unchanged since it was frozen at {frozen.frozen_at} (self-declared).",
        f"Fingerprint {frozen.fingerprint}",
        never=["Ann", "Lodged at"],
    )
    edit(study / "plan.yaml", "sd: 5", "sd: 6")
    declared = """deviations:
      - {at: tests.t.h1, why: A slip., when: before-collection, impact: Small.}
      - {at: threshold, why: Doubt., when: after-results}
    """
    edit(study / "plan.yaml", "authors: [Ann]", declared)
    amended = prereg.preview(study, out=study / "report")
    says(
        visible(study / "report" / "stage1-amended.html"),
        "Stage 1 report · Amended plan",
        "and has changed since as declared below.",
        "tests.t.h1, declared as before collection. A slip. Impact: Small. Setting Frozen Now "
        "tests.t.h1.sd 5 6",
        "threshold, declared as after results. Doubt. The plan itself is unchanged here.",
        f"The plan as amended has the fingerprint {amended.plan_fingerprint}.",
    )
