"""Runs x11_test.cpp."""

import pytest
from desktop import Desktop


@pytest.mark.parametrize("nowhere", ["conda", "system"], indirect=True)
def test_presenting_to_an_x_server(x11: Desktop) -> None:
    assert "[  PASSED  ] 0" not in x11.run("halyard_x11_tests").stdout
