from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from t5bridge.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run the command line in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as exit_:
            main([str(argument) for argument in arguments])
        return Outcome(exit_.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def shared():
    """Real corpora and official figures, which may lie beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the real corpora are not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def webnlg(shared):
    return shared / "data/webnlg/release_v3.0"
