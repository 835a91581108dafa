import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The local mirror of the public data."""
    if not os.environ.get("NETCOURSE_DATA"):
        pytest.skip("set NETCOURSE_DATA to a mirror of the public data")
    return Path(os.environ["NETCOURSE_DATA"]).resolve()
