"""Local copies of the scripts that a notebook exported by nbconvert would ask CDNs for."""

import tarfile
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools.site.tools import program, run

# For each npm package, its files that a page loads, and its licence.
SCRIPTS = {
    "mathjax@3.2.2": ("es5/tex-svg.js", "LICENSE"),
    "requirejs@2.3.7": ("require.js", "README.md"),
    "@jupyter-widgets/html-manager@1.0.14": ("dist/embed-amd.js", "LICENSE", ".woff2"),
}


def fetch_scripts(folder: Path) -> None:
    for package, (script, licence, *more) in SCRIPTS.items():
        with TemporaryDirectory() as temporary:
            run(f"fetch {package}", program("npm"), "pack", package, cwd=Path(temporary))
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
