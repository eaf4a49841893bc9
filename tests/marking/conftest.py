from pathlib import Path

import pytest


@pytest.fixture
def in_folder_with_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text("A,B\ntrue,true\ntrue,true\nfalse,false\n", "utf-8")
