"""The Python in the manual. A block that needs more than the client does has `learning` in its test's name."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

BLOCKS = {
    f"{page.stem}-{index}": block
    for page in sorted([Path("README.md"), *Path("docs").glob("*.md")])
    for index, block in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL))
}
NEEDS_MORE = re.compile(r"muster\.env|gymnasium|stable_baselines3")


@pytest.mark.parametrize(
    "name", [name + ("-learning" if NEEDS_MORE.search(block) else "") for name, block in BLOCKS.items()]
)
def test_the_block_runs(name):
    subprocess.run([sys.executable, "-c", BLOCKS[name.removesuffix("-learning")]], check=True)
