"""`course publish`: give the committed notebooks an address, without running them again."""

import re

import nbformat

from course_utils.paths import IN_CHECKOUT, ROOT
from course_utils.teaching import address
from course_utils.teaching.setup_cell import add_badges, badges, setup_cell

READMES = {"README.md": "notebooks", "README.zh.md": "notebooks/zh"}


def publish(repo: str, ref: str) -> str:
    if not IN_CHECKOUT:
        raise ValueError("`course publish` edits the course itself: run it in a clone")
    address.save(published := address.parse(repo, ref))
    paths = [
        p for pattern in ("0*.ipynb", "hw?.ipynb") for p in (ROOT / "notebooks").rglob(pattern)
    ]
    changed = 0
    for path in paths:
        nb, name = nbformat.read(path, as_version=4), path.relative_to(ROOT)
        setup = next((cell for cell in nb.cells if cell.source.count("course_utils.hosted")), None)
        if not setup or ".ipynb_checkpoints" in name.parts:
            continue
        setup.source = setup_cell(
            "zh" if "zh" in name.parts else "en", homework="homework" in name.parts
        )
        nb.cells = [cell for cell in nb.cells if cell.get("id") != "badges"]
        add_badges(nb, name)
        path.write_text(nbformat.writes(nb) + "\n", encoding="utf-8", newline="\n")
        changed += 1
    for readme, folder in READMES.items():
        line = f"<!-- badges -->\n{badges(f'{folder}/00_start_here.ipynb')}\n<!-- /badges -->"
        text = re.sub(
            r"(?s)<!-- badges -->.*?<!-- /badges -->", line, (ROOT / readme).read_text("utf-8")
        )
        (ROOT / readme).write_text(text, encoding="utf-8", newline="\n")
    no_colab = (
        "" if published.github else " Colab opens notebooks from GitHub only: it has no badge."
    )
    return f"{changed} notebooks now install {published.requirement}. Commit and push.{no_colab}"
