import shutil
from collections import namedtuple

import pytest

from prereg.cli import main
from tests.support import copy_example

Outcome = namedtuple("Outcome", "code out err")


@pytest.fixture(autouse=True)
def _outside_github(monkeypatch):
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        return Outcome(main([str(each) for each in arguments]), *capsys.readouterr())

    return call


@pytest.fixture
def stroop(tmp_path):
    return copy_example("stroop", tmp_path)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    found = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if found is None:
        pytest.skip("Chromium isn't on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)
