import json
import subprocess
import sys
from pathlib import Path

import pytest

import recount


def test_the_package_is_the_installed_one(checkout):
    assert not Path(recount.__file__).is_relative_to(checkout)
    assert Path(recount.__file__).with_name("py.typed").exists()


# The browser tests follow the reviewer's guide and the organiser's, and then open their sites.
@pytest.mark.parametrize("page", ["participant", "python"])
def test_a_pages_examples_run_and_their_episodes_check(page, checkout):
    runner = Path(__file__).with_name("manual.py")
    subprocess.run([sys.executable, runner, checkout / f"docs/{page}.md"], check=True)
    assert [it["claim"] for it in recount.check(".")["episodes"]] == ["confirmed"]


def test_the_report_is_the_command_lines(checkout):
    inputs = [checkout / "public/examples/doctored-claims.jsonl", "absent.json"]
    for given in (inputs[:1], inputs):
        run = subprocess.run(["recount", "check", "--json", *given], capture_output=True)
        report = recount.check(*given)
        assert (report, report.exit_status) == (json.loads(run.stdout), len(given))
    with pytest.raises(recount.Error, match="absent.toml"):
        recount.check(inputs[0], rules="absent.toml")
