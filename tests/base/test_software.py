"""The digest that tells one build from another."""

import shutil

from prereg.base import software
from tests.support import ROOT


def test_a_change_in_any_folder_changes_the_digest(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "prereg", tmp_path / "prereg")
    folders = {"prereg": tmp_path / "prereg", "prereg.templates": ROOT / "templates"}
    monkeypatch.setattr(software, "files", folders.__getitem__)
    digests = [software.build_digest.__wrapped__()]
    for name in ("__init__.py", "engine/decide.py", "data/raw/doubts/codes.py"):
        with (tmp_path / "prereg" / name).open("a") as file:
            file.write("\n")
        digests.append(software.build_digest.__wrapped__())
    assert len(set(digests)) == 4
