from pathlib import Path

import pytest

import symbn

SAMPLES = Path(__file__).with_name("samples")


@pytest.fixture
def read(tmp_path):
    """Loads text or bytes as a file of this name."""

    def load(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return symbn.load(path)

    return load


@pytest.fixture(scope="session")
def text_of():
    """The text of a sample, with each of these pieces replaced by the one after it."""

    def edited(name, *pieces):
        text = (SAMPLES / name).read_text(encoding="utf-8")
        for old, new in zip(pieces[::2], pieces[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        return text

    return edited


@pytest.fixture
def sample(read, text_of):
    return lambda name, *pieces: read(name, text_of(name, *pieces))
