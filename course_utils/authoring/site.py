"""`course site`: both languages as a static book, with the explorers' state in each page."""

import inspect
import re
import shutil
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from tqdm import tqdm

import course_utils
from course_utils.authoring import build as notebooks
from course_utils.authoring import catalogue
from course_utils.explore.outputs import without_stills
from course_utils.settings import LANGUAGES

BOOK = Path(__file__).with_name("book")
# For each npm package, its files that a page loads, and its licence.
SCRIPTS = {
    "mathjax@3.2.2": ("es5/tex-svg.js", "LICENSE"),
    "requirejs@2.3.7": ("require.js", "README.md"),
    "@jupyter-widgets/html-manager@1.0.14": ("dist/embed-amd.js", "LICENSE", ".woff2"),
}
WORDS = {
    "en": ("en", "Nonlinear feature transforms", "API reference", ""),
    "zh": ("zh_CN", "非线性特征转换", "API 参考", "函数的说明取自源代码，为英文。"),
}


def fetch_scripts(folder: Path) -> None:
    if not (npm := shutil.which("npm")):
        raise ValueError("building the site needs npm, from Node.js, to fetch three scripts")
    for package, (script, licence, *more) in SCRIPTS.items():
        with TemporaryDirectory() as temporary:
            run = subprocess.run(
                [npm, "pack", "--loglevel=error", package],
                cwd=temporary,
                capture_output=True,
                text=True,
            )
            if run.returncode:
                raise ValueError(f"npm could not fetch {package}: {run.stderr[:300]}")
            with tarfile.open(next(Path(temporary).glob("*.tgz"))) as archive:
                for member in archive:
                    name = member.name.removeprefix("package/")
                    wanted = name in (script, licence) or name.endswith(tuple(more))
                    if wanted and (file := archive.extractfile(member)):
                        target = (
                            f"{Path(script).stem}.{name}" if name == licence else Path(name).name
                        )
                        (folder / target).write_bytes(file.read())
    (folder / "anywidget.js").write_bytes(
        files("anywidget").joinpath("nbextension/index.js").read_bytes()
    )


def _page(source: Path, language: str, folder: Path) -> None:
    nb = notebooks.execute(notebooks.notebook(source, language), keep_widgets=True)
    nb.cells = [c for c in nb.cells if not {"setup", "badges"} & set(c.metadata.get("tags", []))]
    for cell in nb.cells:
        if cell.cell_type == "code":
            cell.outputs = without_stills(cell.outputs)
        # A homework is a file to download, not a page.
        cell.source = re.sub(
            r"\[([^]]+)\]\((homework/.+?)\)", r'<a href="\2" download>\1</a>', cell.source
        )
    nbformat.write(nb, folder / f"{source.stem}.ipynb")


def _reference(title: str, note: str) -> str:
    lines = [title, "=" * 40, "", note, ""]
    things = {name: getattr(course_utils, name) for name in course_utils.__all__}
    for name, thing in sorted(things.items(), key=lambda item: inspect.ismodule(item[1])):
        if inspect.ismodule(thing):
            lines += [name, "-" * 40, "", f".. automodule:: course_utils.{name}", "   :members:"]
        elif inspect.isclass(thing):
            lines += [f".. autoclass:: course_utils.{name}", "   :members: fit, predict, weights_"]
        else:
            lines += [f".. autofunction:: course_utils.{name}"]
        lines.append("")
    return "\n".join(lines)


def _contents(folder: Path, language: str) -> None:
    _, title, api, note = WORDS[language]
    pages = "\n".join(source.stem for source in catalogue.lessons())
    index = f"# {title}\n\n```{{toctree}}\n:maxdepth: 1\n\n{pages}\napi\n```\n"
    (folder / "index.md").write_text(index, "utf-8")
    (folder / "api.rst").write_text(_reference(api, note), "utf-8")


def _homework(language: str, out: Path) -> None:
    (out / "homework").mkdir(exist_ok=True)
    for master in catalogue.homeworks():  # built afresh, never a learner's copy
        nbformat.write(
            notebooks.homework(master.stem, language), out / f"homework/{master.stem}.ipynb"
        )


def _sphinx(folder: Path, language: str, out: Path) -> None:
    _contents(folder, language)
    code, title, *_ = WORDS[language]
    options = [
        "-q",
        "-W",
        "-d",
        folder.with_name(f"{language}-cache"),
        "-D",
        f"language={code}",
        "-D",
        f"html_title={title}",
    ]
    built = folder.with_name(f"{language}-html")  # myst-nb writes beside this, so it is not `out`
    command = [
        sys.executable,
        "-X",
        "utf8",
        "-m",
        "sphinx",
        *map(str, [*options, folder, built / "html"]),
    ]
    run = subprocess.run(command, capture_output=True, encoding="utf-8")
    if run.returncode:
        raise ValueError(f"Sphinx failed: {run.stderr[-1500:]}")
    shutil.copytree(built / "html", out, dirs_exist_ok=True)
    _homework(language, out)


def build(out: Path) -> Path:
    import myst_nb  # noqa: F401 (so that a missing extra is named before the long work)

    if out.exists() and any(out.iterdir()) and not (out / ".buildinfo").exists():
        raise ValueError(f"{out} holds other files; give --out a new folder")
    with TemporaryDirectory() as temporary, ThreadPoolExecutor(2) as pool:
        work = Path(temporary)
        fetch_scripts(shutil.copytree(BOOK, work / "en") / "_static")
        shutil.copytree(work / "en", work / "zh")
        pages = [
            (s, language, work / language) for s in catalogue.lessons() for language in LANGUAGES
        ]
        list(tqdm(pool.map(_page, *zip(*pages, strict=True)), "lessons", len(pages)))
        list(pool.map(_sphinx, [work / name for name in LANGUAGES], LANGUAGES, [out, out / "zh"]))
    (out / ".nojekyll").touch()  # or GitHub Pages drops the folders that start with _
    return out / "index.html"
