import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "games.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
PRINTED = [r"(1[5-9]|20) \d \(.+\)\n", r"-?1\.0\n"]


@pytest.mark.parametrize(
    ("code", "printed"), list(zip(EXAMPLES, PRINTED, strict=True)), ids=range(2)
)
def test_the_example_runs(code, printed):
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert re.fullmatch(printed, done.stdout), done.stderr
