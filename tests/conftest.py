import os

import pytest
import support
from hypothesis import HealthCheck, settings

from streamproc import Model, Pipeline

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI skips nothing: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def model():
    return Model()


@pytest.fixture
def pipeline(model):
    return Pipeline(model=model, roster=support.ROSTER)


@pytest.fixture
def say(pipeline):
    """Sends "SPEAKER: text" lines, `at` seconds into the mission; gives the last result."""

    def send(*lines, at=None, **fields):
        fields["time"] = None if at is None else support.at(at)
        for line in lines:
            speaker, text = line.split(": ", 1)
            result = pipeline.process({"speaker": speaker.strip("?"), "text": text} | fields)
        return result

    return send
