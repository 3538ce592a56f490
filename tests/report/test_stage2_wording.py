"""The Stage 2 report and the terminal say what the observations show."""

import math
import re

import pytest
from scipy import stats

import prereg
from tests.reader import half_normal_bf, root, says, shown, stage2
from tests.support import csv_text, edit, entry, plan_text, raw_study, write_study

FOR_H1, FOR_H0 = "{estimate: 3, se: 1}", "{estimate: 0, se: 1}"


def up(limit):
    """A region's lower limit from 1 to 10, rounded inward."""
    return f"{math.ceil(100 * limit) / 100:.2f}"


def down(limit):
    return f"{math.floor(100 * limit) / 100:.2f}"


@pytest.mark.parametrize(
    ("estimate", "verdict", "region", "favoured"),
    [
        (3, "evidence for H1", "RRB>3", "H1 than H0"),
        (2, "inconclusive", "RR1/3<B<3", "H1 than H0"),
        (1, "inconclusive", "RR1/3<B<3", "H0 than H1"),
        (0, "evidence for H0", "RRB<1/3", "H0 than H1"),
    ],
)
def test_the_sentence_for_a_manuscript(cli, tmp_path, estimate, verdict, region, favoured):
    meanings = "{h1: evidence for H1!, h0: evidence for H0!, inconclusive: inconclusive!}"
    observed = f"a: {{estimate: {estimate}.000, se: 1.000}}"
    page, terminal = stage2(cli, tmp_path, observed, "a: {unit: ms}", interpretation=meanings)
    bf, p = half_normal_bf(estimate, 1, 5), 2 * stats.norm.sf(estimate)
    short = ": it falls short of the threshold" * (verdict == "inconclusive")
    says(
        page,
        f"1. H. Crucial test positive {estimate}.00 ms (1.00) BHN(0, 5) = {bf:.2f} RR [",
        f"] {verdict} B > 3",
        f"The estimate of a was {estimate}.00 ms (SE = 1.00), 95% CI [",
        f"p {f'= {p:.3f}'.replace('0.', '.') if estimate else '> .999'}, BHN(0, 5) = {bf:.2f}, ",
        f"{region} [",
        f"]. The data are {max(bf, 1 / bf):.2f} times more likely under {favoured}, which is "
        f"{verdict}{short}.",
        f"Resolved SD = 5 ms. So H1 is HN(0, 5), with a normal likelihood. Verdict {verdict}. "
        f"Planned interpretation: {verdict}!",
        "B > 3 is evidence for H1, B < 1/3 is evidence for H0",
        "A robustness region holds the sizes of H1 that give the same verdict.",
        "What H1 and H0 predict",
        "B as the size of H1 changes, for Hypothesis 1.",
        "carry the plan, summaries and results",
        never=["opposite", "void", "Not registered", "disagree", "As frozen", "No raw", "Stated"],
    )
    # The slider is hidden until the script shows it.
    markup = (tmp_path / "report" / "stage2.html").read_text("utf-8")
    says(re.sub(r"<[^>]*>", "", markup), "Try your own SD of H1 (ms)")
    says(
        terminal,
        "Unregistered: the plan isn't frozen.",
        f"t {verdict} B_HN(0, 5) = {bf:.2f} RR [",
        never=["check", "not registered", "opposite"],
    )


def test_robustness_and_sensitivity(cli, tmp_path):
    tests = entry("t", "a", more="plausible: [4, 9], also: [{sd: 1}, {sd: 8}]")
    tests += entry("u", "a", more="plausible: [1, 9], threshold: 4, largest: 20")
    page, terminal = stage2(cli, tmp_path, f"a: {FOR_H0}", "a: {}", tests)
    # At an estimate of 0, B = 1 / sqrt(1 + sd²).
    says(
        page,
        f"[{up(8**0.5)}, ∞] Covers the plausible range evidence for H0 another model disagrees 2.",
        f"[{up(15**0.5)}, > 20] Doesn’t cover the plausible range evidence for H0 The tests differ "
        "in their thresholds.",
        f"holds for any SD of H1 in [{up(8**0.5)}, ∞]. That covers the plausible range, [4, 9].",
        "That doesn’t cover the plausible range, [1, 9].",
        f"H1 is instead a half-normal whose SD is 1. BHN(0, 1) = {2**-0.5:.2f}, RR1/3<B<3 "
        f"[0, {down(8**0.5)}]: inconclusive, which differs.",
        f"BHN(0, 8) = {65**-0.5:.2f}, RRB<1/3 [{up(8**0.5)}, ∞]: evidence for H0. Hypothesis 2.",
    )
    says(terminal, f"RR [{up(8**0.5)}, inf]", f"RR [{up(15**0.5)}, > 20]")
    bands = re.search(
        r"an estimate below (\S+) would have been evidence for H0; from \1 to (\S+) inconclusive; "
        r"above \2 evidence for H1\.",
        page,
    )
    edges = [root(lambda x: half_normal_bf(x, 1, 5), bf, -5, 5) for bf in (1 / 3, 3)]
    assert [float(x) for x in bands.groups()] == pytest.approx(edges, abs=0.01)


@pytest.mark.parametrize("passes_if", ["h1", "h0"])
@pytest.mark.parametrize("verdict", ["h1", "h0"])
def test_checks(cli, tmp_path, passes_if, verdict):
    tests = entry("c", "b", more=f"role: check, passes_if: {passes_if}")
    tests += entry("t", "a", more="interpretation: {h1: It works.}")
    observed = f"a: {FOR_H1}\nb: {FOR_H1 if verdict == 'h1' else FOR_H0}"
    page, terminal = stage2(cli, tmp_path, observed, tests=tests)
    passed = ["check passed 2.", "The check passed.", "Planned interpretation: It works."]
    failed = [
        "check not passed 2.",
        "The check did not pass.",
        "The outcome-neutral check, Hypothesis 1, did not pass. That voids the planned "
        "interpretation of Hypothesis 2: its Bayes factor can neither "
        "support nor refute the theory.",
        "evidence for H1 interpretation void: Hypothesis 1 didn’t pass",
        "The planned interpretation is void, since Hypothesis 1 did not pass.",
        "An outcome-neutral check did not pass, so this does not test the theory as planned.",
    ]
    if verdict == passes_if:
        says(page, *passed, never=failed)
        says(terminal, "check passed", never=["NOT", "VOID"])
    else:
        says(page, *failed, never=passed)
        says(terminal, "check NOT passed", "interpretation VOID: c didn't pass")


def test_a_negative_prediction_and_an_opposite_effect(cli, tmp_path):
    observed, meaning = "a: {estimate: 4, se: 1, df: 20}", "{h0: Nothing is there.}"
    page, terminal = stage2(
        cli, tmp_path, observed, "a: {label: Gain}", predict="negative", interpretation=meaning
    )
    half = stats.t.ppf(0.975, 20)
    says(
        page,
        "Crucial test negative 4.00 (1.00) BHN(0, 5)",
        "] evidence for H0, opposite sign B > 3",
        f"The gain was 4.00 (SE = 1.00), 95% CI [{4 - half:.2f}, {4 + half:.2f}], "
        "t(20) = 4.00, p < .001",
        ", with H1 predicting a negative effect.",
        "The effect was in the opposite direction to the prediction, and its 95% interval excludes",
        never=["Nothing is there.", "The estimate of"],
    )
    says(terminal, "t evidence for H0, opposite sign")


def test_rules_passed_over_and_tests_without_a_verdict(cli, tmp_path):
    tests = (
        entry("t", "a", "[{when: b > 20, sd: 1}, {maximum: b}]")
        + entry("u", "a", "[{when: b > 20, sd: 1}, {sd: 2 - b}]")
        + entry("v", "a", more="requires: {t: h0}")
    )
    page, terminal = stage2(cli, tmp_path, f"a: {FOR_H1}\nb: 12", tests=tests)
    says(
        page,
        "Rule 1 was passed over: ",
        "Rule 2 was used. Maximum = 12; SD = 12 / 2 = 6. So H1 is HN(0, 6)",
        "2. H. Crucial test positive 3.00 (1.00) unresolved 3. H. Crucial "
        "test positive not run B > 3",
    )
    assert page.count("times more likely under") == 1
    says(
        terminal,
        "u unresolved v not run",
        "u: No rule for H1 could be used. Rule 1: its condition (b > 20) isn't true. "
        "Rule 2: its sd (2 - b) came to -10, which is too low.",
        'v: It requires the verdict h0 from "t", which was h1.',
    )


@pytest.mark.parametrize(
    ("estimate", "se", "conclusion"),
    [
        (0, 0.4, "the null region is accepted"),
        (3, 0.4, "the null region is rejected"),
        (-1, 0.4, "a theory of a positive effect is rejected"),
        (1, 0.4, "a theory of a negative effect is rejected"),
        (0, 1, "judgement is suspended"),
    ],
)
def test_null_regions(cli, tmp_path, estimate, se, conclusion):
    observed = f"a: {{estimate: {estimate}, se: {se}}}"
    page, terminal = stage2(cli, tmp_path, observed, "a: {}", null_region="[-1, 1]", h0="{sd: 0.5}")
    says(
        page,
        f"and the null region [−1, 1], so {conclusion}. Taking H1 as the prior, the data multiply "
        "the odds that the effect lies outside the region by",
        "against an H0 of N(0, 0.5).",
        "The estimate and its 95% interval against the null region, for Hypothesis 1.",
    )
    says(terminal, conclusion)


@pytest.mark.parametrize(
    ("second", "direct", "conclusion"),
    [(0, 3, "no"), (3, 0, "full"), (3, 3, "partial"), (3, 1, "at least partial")],
)
def test_mediation(cli, tmp_path, second, direct, conclusion):
    estimates = {"a": 3, "b": second, "c": direct}
    page, terminal = stage2(
        cli,
        tmp_path,
        "\n".join(f"{key}: {{estimate: {x}, se: 1}}" for key, x in estimates.items()),
        "a: {}\nb: {}\nc: {}",
        entry("x", "a") + entry("y", "b") + entry("z", "c"),
        "mediations: {m: {first: x, second: y, direct: z}}",
    )
    says(
        page,
        f"Mediation m {conclusion} mediation B > 3",
        f"The conclusion is {conclusion} mediation (Dienes, 2019). The first path, Hypothesis 1: "
        f"evidence for H1. The second path, Hypothesis 2: evidence for {'H1' if second else 'H0'}.",
        "a dotted one evidence for H0",
    )
    says(terminal, f"m {conclusion} mediation")


@pytest.mark.parametrize(
    ("estimate", "n", "outcome"),
    [
        (3, 20, "The sampling rule is met (n = 20 in each group)."),
        (3, 9, "is below the planned minimum (n = 9 in each group)."),
        (3, 31, "is past the planned maximum (n = 31 in each group)."),
        (1, 29, "before the rule was met (n = 29 in each group). Not yet settled: {}."),
        (1, 30, "is met by reaching the maximum (n = 30 in each group). Not yet settled: {}."),
        (3, None, "don’t give each group’s size, so the sampling rule can’t be checked in full."),
    ],
)
def test_sampling(cli, tmp_path, estimate, n, outcome):
    observed = f"a: {{estimate: {estimate}, se: 1{f', n: {n}' if n else ''}}}"
    rest = "sampling: {minimum: 10, maximum: 30}"
    page, terminal = stage2(cli, tmp_path, observed, "a: {}", rest=rest)
    never = ["first met", "As frozen"] + ["Not yet settled"] * (estimate == 3)
    says(page, outcome.format("Hypothesis 1"), never=never)
    says(terminal, outcome.format("t").replace("’", "'"), never=never)
    assert ('Give the "n" of each group' in terminal) == (n is None)


@pytest.mark.parametrize("second", [4, 9])
def test_combined_estimates(cli, tmp_path, second):
    observed = f"a: {{estimate: 3, se: 1}}\nb: {{estimate: {second}, se: 1}}"
    page, _ = stage2(cli, tmp_path, observed, "a: {}\nb: {}\nc: {combine: [a, b]}", effect="c")
    q = (second - 3) ** 2 / 2
    p = (
        "< .001: they disagree"
        if second == 9
        else f"= {stats.chi2.sf(q, 1):.3f}".replace("0.", ".")
    )
    says(page, "Weights: a 50.0%, b 50.0%. Cochran’s Q(1) = ", f"p {p}. The estimates are combined")
    assert ("the combined estimates disagree" in page) == (second == 9)


def test_a_frozen_analysis_beside_the_amended_one(cli, tmp_path):
    rest, same = "sampling: {n: 20}\n", entry("same", "a")
    before = entry("t", "a") + same + entry("gone", "a")
    study = write_study(
        tmp_path, plan_text("a: {}", before, rest=rest), "a: {mean: 0, se: 1, n: 20}"
    )
    prereg.freeze(study)
    says(shown(cli, study)[1], "Frozen, and unchanged since.", never=["not registered"])
    changed = ("tests.t", "tests.gone", "tests.new", "sampling")
    rest += "deviations:\n" + "".join(
        f"- {{at: {at}, why: So., when: after-results}}\n" for at in changed
    )
    write_study(
        study, plan_text("a: {}", entry("t", "a", "{sd: 1}") + same + entry("new", "a"), rest=rest)
    )
    edit(study / "plan.yaml", "n: 20", "n: 25")
    page, terminal = shown(cli, study)
    bf, region = f"BHN(0, 5) = {26**-0.5:.2f}", f"RR [{up(8**0.5)}, ∞]"
    frozen, row = f"evidence for H0 {bf}, {region}", "H. Crucial test positive 0.00 (1.00)"
    says(
        page,
        "As frozen: The sampling rule is met (n = 20 in each group). As "
        "amended: The sample is below",
        f"1. {row} BHN(0, 1) = {2**-0.5:.2f} RR [0, {down(8**0.5)}] inconclusive amended; as "
        "frozen: evidence for H0 2.",
        f"2. {row} {bf} {region} evidence for H0 3.",
        f"3. {row} {bf} {region} evidence for H0 not registered",
        f"H. Removed from the plan positive {bf} {region} as frozen: evidence for H0",
        "Crucial test new · Not registered",
        f"Test As frozen As amended Hypothesis 1 Verdict differs {frozen} inconclusive BHN(0, 1)",
        f"Hypothesis 2 {frozen} {frozen} Hypothesis 3 Not registered: added later. {frozen}",
        f"gone {frozen} Removed from the plan.",
    )
    says(
        terminal,
        "Amended since it was frozen, as declared.",
        "not registered As frozen: t evidence for H0",
        "As frozen: The sampling rule is met (n = 20 in each group).",
    )
    assert terminal.count("not registered") == 1


def amended_page(cli, folder, before, after):
    """The Stage 2 page of one test whose keys changed after freezing."""
    observed = "a: {estimate: 0, se: 1, df: 30}"
    study = write_study(folder, plan_text("a: {}", entry("t", "a", **before)), observed)
    prereg.freeze(study)
    rest = "deviations: [{at: tests.t, why: So., when: after-results}]"
    return shown(cli, write_study(study, plan_text("a: {}", entry("t", "a", **after), rest)))[0]


def test_an_amended_tests_section_has_the_frozen_rule_and_verdict(cli, tmp_path):
    meanings = "interpretation: {h0: Absent., inconclusive: Unknown.}"
    page = amended_page(cli, tmp_path, {"more": meanings}, {"h1": "{sd: 1}", "more": meanings})
    says(
        page,
        "Crucial test t · Amended",
        "Rule H1 is a half-normal whose SD is 1.",
        "Verdict inconclusive. Planned interpretation: Unknown. As frozen The effect is a, "
        "predicted to be positive. H1 is a half-normal whose SD is 5. The verdict is evidence for "
        f"H0. BHN(0, 5) = {26**-0.5:.2f}, RR [{up(8**0.5)}, ∞] Planned interpretation: Absent.",
        never=["Its role was", "The Bayes factor has a", "The hypothesis was"],
    )


@pytest.mark.parametrize("before", ["interpretation: {h0: Absent.}", ""])
def test_wording_changed_after_freezing_is_not_called_planned(cli, tmp_path, before):
    page = amended_page(cli, tmp_path, {"more": before}, {"more": "interpretation: {h0: Small.}"})
    says(
        page,
        "] evidence for H0 amended B > 3",
        "Interpretation, changed after freezing: Small.",
        never=["Planned interpretation: Small."],
    )
    assert ("Planned interpretation: Absent." in page) == bool(before)


@pytest.mark.parametrize(
    ("change", "as_frozen"),
    [
        ("role: exploratory", "As frozen Its role was: crucial test."),
        ("threshold: 4", "SD is 5. B > 3 is evidence for H1, B < 1/3 is evidence for H0"),
        ("likelihood: t", "SD is 5. The Bayes factor has a normal likelihood."),
    ],
)
def test_the_frozen_test_shows_whatever_else_changed(cli, tmp_path, change, as_frozen):
    says(amended_page(cli, tmp_path, {}, {"more": change}), as_frozen)


@pytest.mark.parametrize(
    ("predict", "observed", "cells"),
    [
        ("positive", "{estimate: 12.3456, se: 4.5678}", "positive 12.35 ms (4.57)"),
        ("negative", "{estimate: -0.5, se: 0.25}", "negative −0.500 ms (0.250)"),
        ("either", "{estimate: 31.4, se: 123.4}", "other than zero 31 ms (123)"),
    ],
)
def test_the_summary_has_the_direction_the_estimate_and_its_se(
    cli, tmp_path, predict, observed, cells
):
    page, _ = stage2(cli, tmp_path, f"a: {observed}", "a: {unit: ms}", predict=predict)
    heads = "Hypothesis Predicted Estimate (SE) Bayes factor and robustness region Verdict"
    says(page, f"{heads} 1. H. Crucial test {cells} B")


def test_the_summary_marks_only_an_analysis_set_whose_verdict_differs(cli, tmp_path):
    """The first 20 people average 0 and the other 20 average 10, each with an SD near 1."""
    rows = [(i, 10 * (i >= 20) + (-1) ** i) for i in range(40)]
    rest = """analysis_sets:
      early: {steps: {d: [{keep: id < 20}]}}
      late: {steps: {d: [{keep: id >= 20}]}}
    """
    page, _ = shown(cli, raw_study(tmp_path, {"data/d.csv": csv_text("id,y", rows)}, rest=rest))
    says(page, "] evidence for H1 in the set early: evidence for H0 B > 3", never=["set late: "])


def test_removing_a_test_does_not_amend_the_check_that_covered_it(cli, tmp_path):
    kept = entry("check", "a", more="role: check") + entry("t", "a")
    before = plan_text("a: {}", kept + entry("gone", "a"))
    study = write_study(tmp_path, before, "a: {estimate: 9, se: 1}")
    prereg.freeze(study)
    rest = "deviations: [{at: tests.gone, why: So., when: after-results}]\n"
    write_study(study, plan_text("a: {}", kept, rest=rest))
    says(shown(cli, study)[0], "Removed from the plan", never=["passed amended", "check · Amended"])


def test_the_sentence_of_an_amended_test_says_so(cli, tmp_path):
    page = amended_page(cli, tmp_path, {}, {"h1": "{sd: 1}"})
    says(page, "short of the threshold. This test was amended after the plan was frozen.")
