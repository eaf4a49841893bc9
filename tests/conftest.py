from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from symbn.cli.main import main

ROOT = Path(__file__).parents[1]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data, which lies beside the project."""
    folder = ROOT.parent / "shared"
    if not (folder / "problems.json").exists():
        pytest.skip("the outside data in ../shared is absent")
    return folder


@pytest.fixture(scope="session")
def examples():
    return ROOT / "worked_examples"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs `symbn` in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
