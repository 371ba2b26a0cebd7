"""The brief that Copy Brief asks for."""

import time

import pytest

from sidecar import RequestError


def test_it_is_what_the_command_prints(machine):
    machine.session("Last year", start=time.time() - 3e7)
    session, sidecar = machine.session("Add tax", start=time.time() - 60), machine.sidecar()
    assert sidecar.ask("brief", session=session.id) == machine.run("export", "--format", "brief").stdout
    printed = machine.run("export", "--format=brief", "--since=yesterday").stdout
    # An editor names a Windows drive in lower case.
    assert sidecar.ask("brief", since="yesterday") == printed.replace("`C:", "`c:")


@pytest.mark.parametrize("params", [{}, {"since": "soon"}])
def test_it_needs_a_session_or_a_time(machine, params):
    with pytest.raises(RequestError, match="yesterday"):
        machine.sidecar().ask("brief", **params)
