"""Checking episodes and stores."""

import json
from typing import Any

from recount import _native
from recount.environment import Path


class Report(dict[str, Any]):
    """What `recount check --json` prints."""

    #: 0 if verified, 1 for a fault, 2 if something could not be read, and 3 if inconclusive.
    exit_status: int


def check(
    *inputs: Path,
    key: str | None = None,
    pool: Path | None = None,
    rules: Path | None = None,
    jobs: int | None = None,
) -> Report:
    """Does what `recount check` does. An input that cannot be read is in the report's `errors`."""
    if not inputs:
        raise _native.Error("there is no input to check")
    text, exit_status = _native.check(inputs, key, pool, rules, jobs)
    report = Report(json.loads(text))
    report.exit_status = exit_status
    return report
