import pytest

from tests.window.driver import Window


@pytest.fixture(scope="session")
def window():
    with Window() as shared:
        yield shared
