import pytest

from gamespace.report.files import MARK
from tests.support.commands import run


@pytest.fixture
def opened(visit, tmp_path):
    """Runs a command that writes a page, and opens that from disk with no network."""

    def opened(*words, status=0, **options):
        file = tmp_path / "sent" / "report.html"
        result = run(*words, "-o", file)
        assert result.exit_code == status, result.stderr
        assert MARK in file.read_text("utf-8")
        return visit(file.as_uri(), offline=True, **options)

    return opened


@pytest.fixture
def report(opened):
    return lambda *words, **options: opened("report", *words, **options)
