"""Runs a page's `sh` and `python` blocks in order, in the current folder: `manual.py PAGE`."""

import re
import subprocess
import sys
from pathlib import Path

blocks = re.findall(r"```(sh|python)\n(.*?)```", Path(sys.argv[1]).read_text(), re.DOTALL)
assert blocks
for language, text in blocks:
    command = ["sh", "-ec"] if language == "sh" else [sys.executable, "-c"]
    subprocess.run([*command, text], check=True)
