"""A pytest plugin that gives a test one more try if LibreOffice crashed under it.

LibreOffice 7.4 crashes now and then when it is driven from outside, and its bridge may then abort the Python that
drives it. So CI runs the tests in a process of pytest-xdist's, which is replaced when it ends, with a new LibreOffice.
A test that fails in any other way, or crashes twice, has failed.
"""

import os

import pytest

from tests.support.office import Office

_tried_again = set()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed and hasattr(item.config, "workerinput") and any(office.has_crashed() for office in Office.running):
        for office in list(Office.running):
            office.kill()
        os._exit(1)
    return report


@pytest.hookimpl(optionalhook=True)
def pytest_handlecrashitem(crashitem, report, sched):
    if crashitem not in _tried_again:
        _tried_again.add(crashitem)
        sched.mark_test_pending(crashitem)
        report.outcome = "crashed"


def pytest_report_teststatus(report):
    return ("crashed", "C", "CRASHED") if report.outcome == "crashed" else None


def pytest_terminal_summary(terminalreporter):
    for name in sorted(_tried_again):
        terminalreporter.line(f"Tried again after a crash: {name}")
