import pytest
from wording_cases import long_log, runner

SHORT_LOG = """\
Date,Project,Client,Hours,Amount (EUR)
2025-02-03,Atlas,Norvale,8,1000
2025-02-28,Borealis,Tessary,10,250
2025-03-03,Atlas,Norvale,12,1200.5
2025-03-10,Borealis,Tessary,5,300
2025-03-31,Cinder,Norvale,3,99.5
2025-04-09,Atlas,Norvale,2,40
2025-04-10,Borealis,Tessary,2,10
"""


@pytest.fixture(scope="module")
def short(tmp_path_factory):
    return runner(tmp_path_factory.mktemp("short"), SHORT_LOG)


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    return runner(tmp_path_factory.mktemp("long"), long_log())
