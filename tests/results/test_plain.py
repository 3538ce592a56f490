"""Results to JSON and back."""

import json
import math

import pytest

import prereg
from prereg.results.plain import from_plain, to_plain
from prereg.results.stages import Protocol, Results
from tests.support import EXAMPLES


@pytest.mark.parametrize("example", ["stroop", "null-region", "2019-mediation", "reaction-times"])
def test_results_come_back_from_their_json(example):
    results = prereg.run(EXAMPLES / example)
    again = from_plain(Results, json.loads(results.to_json()))
    assert again.to_json() == results.to_json()
    for key, test in results.tests.items():
        assert (again.tests[key].region, again.tests[key].h1) == (test.region, test.h1)
        assert again.tests[key].verdict is test.verdict


def test_a_design_comes_back_from_its_json():
    protocol = prereg.preview(EXAMPLES / "sample-size", runs=50)
    assert from_plain(Protocol, to_plain(protocol)).to_json() == protocol.to_json()


def test_an_open_region_is_null_in_json_and_infinite_again():
    results = from_plain(Results, to_plain(prereg.run(EXAMPLES / "2019-polyamory")))
    (region,) = [test.region for test in results.tests.values()]
    assert (region.high, region.log_high) == (math.inf, math.inf)


def test_words_and_models_read_as_plain_values():
    test = prereg.run(EXAMPLES / "stroop").tests["remains"]
    assert (repr(test.verdict), f"{test.verdict}") == ("'inconclusive'", "inconclusive")
    assert (test.h1["distribution"], test.h1["sd"], test.threshold["above"]) == (
        "half-normal",
        56,
        6,
    )
