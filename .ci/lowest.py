"""Print a requirement for the lowest version of each dependency that pyproject.toml allows."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
for requirement in project["dependencies"]:
    name, version, condition = re.fullmatch(r"([\w.-]+)>=([\d.]+)[^;]*(.*)", requirement).groups()
    print(f"{name}=={version}{condition}")
