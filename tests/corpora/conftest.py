import gzip
import logging

import pytest


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("T5BRIDGE_CACHE", str(folder))
    return folder


@pytest.fixture
def save(tmp_path):
    """Write text under `tmp_path`, gzipped if the name says so, and return its path."""

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        return path

    return write


@pytest.fixture
def said(caplog):
    caplog.set_level(logging.INFO, logger="t5bridge")
    return caplog
