"""The audit's page and terminal say which printed figures follow, and why the rest don't."""

import json

import pytest

from tests.reader import flat, half_normal_bf, normal_bf, says, visible

HEADER = "name,estimate,se,df,h1,threshold,reported_bf,reported_low,reported_high\n"
INPUTS = '2.000,1.000,,"HN(0, 2.000)"'
B = half_normal_bf(2, 1, 2)


def audit(cli, folder, *rows):
    (folder / "claims.csv").write_text(HEADER + "\n".join(rows), "utf-8")
    code, out, err = cli("bf", "--table", folder / "claims.csv", "--out", folder / "report")
    assert code == 0, err
    return visible(folder / "report" / "audit.html"), flat(out)


def test_claims_that_follow(cli, tmp_path):
    rough = half_normal_bf(2.04, 1, 2)
    page, terminal = audit(
        cli,
        tmp_path,
        f"exact,{INPUTS},,{B:.2f},,",
        f'rough,2.0,1.000,,"HN(0, 2.000)",6,{rough:.2f},,',
        f'null,0,1,,"HN(0, 5)",,,{8**0.5:.2f},inf',
        'silent,-3,1,12,"HN(0, 5)",,,,',
    )
    says(
        page,
        "3 of 3 claims follow from their inputs",
        "This checks the arithmetic, and not whether each model of H1 represents its theory.",
        "Claim Estimate (SE) H1 B Reported Region Reported Verdict",
        f"exact 2 (1) HN(0, 2) {B:.2f} {B:.2f} [",
        "– evidence for H1 rough",
        f"{B:.2f} {rough:.2f}† [",
        "– inconclusive (at 6) null",
        f"– [{8**0.5:.2f}, ∞] [{8**0.5:.2f}, inf] evidence for H0 silent −3 (1) df = 12",
        "– evidence for H0, opposite sign",
        "✗ Doesn’t follow. † Follows only because the inputs were themselves rounded.",
        "A row with no df uses the normal likelihood",
        never=["don’t follow"],
    )
    says(
        terminal,
        f"exact evidence for H1 B_HN(0, 2) = {B:.2f} RR",
        "] follows rough inconclusive",
        "follows, if its inputs were rounded null",
        "silent: The effect is clearly on the side that this H1 rules out.",
        "3 of 3 claims follow from their inputs.",
    )


def test_claims_that_do_not(cli, tmp_path):
    page, terminal = audit(
        cli,
        tmp_path,
        f"fine,{INPUTS},,{B:.2f},,",
        f"wild,{INPUTS},,77,,",
        'ends,0.000,1.000,,"HN(0, 5.000)",,,9.5,70',
        'coarse,2,1,,"HN(0, 2)",,100,,',
    )
    says(
        page,
        "1 of 4 claims follow",
        f"Claims that don’t follow wild. B is reported as 77, and the inputs give {B:.2f}. "
        "No usual slip explains it.",
        f"ends. The region’s lower limit is reported as 9.5, and the inputs give {8**0.5:.2f}. The "
        "region’s upper limit is reported as 70, and the inputs give ∞. No usual slip explains it.",
        f"reported as 100, and the inputs give {B:.2f}. The inputs have too few digits to rule it",
        f"{B:.2f} 77 ✗",
        "[9.5 ✗, 70 ✗]",
    )
    says(
        terminal,
        "DOESN'T FOLLOW: reported B 77 ends",
        "DOESN'T FOLLOW: reported low 9.5 and high 70 coarse",
        "CAN'T TELL from so few digits: reported B 100",
        "1 of 4 claims follow",
    )


def test_a_table_with_nothing_to_check(cli, tmp_path):
    page, terminal = audit(cli, tmp_path, f"bare,{INPUTS},,,,")
    says(page, "The table reports no figures to check.", never=["claims follow"])
    says(terminal, never=["follow"])


@pytest.mark.parametrize(
    ("bf", "slip"),
    [
        (half_normal_bf(-2, 1, 2), "the estimate's sign was dropped or reversed"),
        (normal_bf(2, 1, 2), "one tail was used for two, or two for one"),
        (1 / B, "B01 was reported for B10"),
    ],
    ids=["sign", "tails", "inverse"],
)
def test_slips_in_words(cli, tmp_path, bf, slip):
    page, terminal = audit(cli, tmp_path, f"x,{INPUTS},,{bf:.3f},,")
    says(page, f"It would follow if {slip}.")
    says(terminal, f"DOESN'T FOLLOW: reported B {bf:.3f}; it would follow if {slip}")


@pytest.mark.parametrize("df", [4, 10, 29, 30])
def test_the_corrected_likelihood_as_a_slip(cli, tmp_path, df):
    """Dienes (2014) enlarges the SE by 1 + 20 / df², below 30 df."""
    inputs = f'3.00000,1.00000,{df},"HN(0, 2.00000)",'
    corrected, normal = half_normal_bf(3, 1 + 20 / df**2, 2), half_normal_bf(3, 1, 2)
    page, _ = audit(cli, tmp_path, f"x,{inputs},{corrected:.3f},,", f"y,{inputs},{normal:.3f},,")
    found = json.loads(cli("bf", "--table", tmp_path / "claims.csv", "--json").out)
    slips = ["corrected-likelihood" if df < 30 else None, "normal-likelihood"]
    assert [claim["audit"]["slip"] for claim in found] == slips
    says(page, "It would follow if the normal likelihood was used in place of the t.")
    assert ("normal likelihood with a corrected SE was used in place" in page) == (df < 30)
