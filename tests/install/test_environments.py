"""Stand-ins for Colab and Binder. Slow: run them with `python3 run.py test -m environments`."""

import os
import secrets
import shutil
import subprocess
import sys
import time

import installs
import lab
import nbformat
import pytest
from installs import run
from playwright.sync_api import expect

pytestmark = pytest.mark.environments
COLAB = """ipywidgets==7.7.1 anywidget==0.9.21 numpy==2.1.3 scipy==1.16.3 matplotlib==3.10.0
ipykernel==6.17.1 ipython==7.34.0 pandas==2.2.3 scikit-learn==1.6.1 notebook==6.5.7 pip setuptools
pytest nbval"""
STAND_IN = """import os, shutil, sys, types
colab = types.ModuleType("google.colab")
colab.files = types.SimpleNamespace(upload=lambda: shutil.copy(os.environ["UPLOAD"], "."))
output = types.SimpleNamespace(enable_custom_widget_manager=lambda: None)
sys.modules.update({"google": types.ModuleType("google"), "google.colab": colab})
sys.modules["google.colab.output"] = output
"""


def env_of(python, **more):
    path = f"{python.parent}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path, "PYTHONPATH": ""} | {k: str(v) for k, v in more.items()}


def nbval(python, *paths, **options):
    return run(python, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", *paths, **options)


class TestColab:
    @pytest.fixture(params=["upload", "repository"])
    def colab(self, request, program, tmp_path):
        """Colab's versions without the course, and the notebooks for one of the two routes."""
        mamba, root = program("micromamba"), tmp_path / "env"
        run(mamba, "create", "-qy", "-p", root, "-c", "conda-forge", "python=3.13", "pip")
        run(python := root / "bin/python", "-m", "pip", "install", "-q", *COLAB.split())
        source = installs.copy(tmp_path / "source")
        if request.param == "repository":
            run(
                sys.executable,
                "-m",
                "course_utils",
                "publish",
                "--repo",
                source.as_uri(),
                cwd=source,
            )
            installs.commit(source)
        (startup := tmp_path / "ipython/profile_default/startup").mkdir(parents=True)
        (startup / "colab.py").write_text(STAND_IN)
        wheel = installs.wheel(source, tmp_path / "dist") if request.param == "upload" else ""
        return (
            python,
            source / "notebooks",
            env_of(python, IPYTHONDIR=tmp_path / "ipython", UPLOAD=wheel),
        )

    def test_every_notebook_alone_then_the_sliders(self, colab, browser, tmp_path):
        python, notebooks, env = colab
        before = set(run(python, "-m", "pip", "list", "--format=freeze").split())
        (work := tmp_path / "content").mkdir()
        execute = [python, "-m", "nbconvert", "--to=notebook", "--execute", "--stdout"]
        for first in ("zh/00_start_here.ipynb", "homework/hw1.ipynb"):  # these two install
            run(*execute, shutil.copy(notebooks / first, work), env=env, cwd=work)
        names = [*notebooks.glob("0*.ipynb"), *notebooks.glob("homework/*.ipynb")]
        nbval(python, *(shutil.copy(name, work) for name in names), env=env, cwd=work)
        assert before < set(run(python, "-m", "pip", "list", "--format=freeze").split())
        drive_classic_notebook(python, work, env, browser)


def drive_classic_notebook(python, work, env, browser):
    nbformat.write(lab.notebook(lab.LIVE_SLIDERS), work / "sliders.ipynb")
    port, token = lab.free_port(), secrets.token_hex(16)
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={port}",
        f"--NotebookApp.token={token}",
    ]
    env = env | {"JUPYTER_RUNTIME_DIR": str(work / "runtime")}
    with subprocess.Popen([python, "-m", "notebook", *options], cwd=work, env=env) as server:
        try:
            while not list(work.glob("runtime/nbserver-*.json")):
                assert server.poll() is None
                time.sleep(0.2)
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{port}/notebooks/sliders.ipynb?token={token}")
            page.wait_for_function("window.Jupyter?.notebook?.kernel?.widget_manager")
            # As it starts, the classic Notebook reloads widgets and drops any made meanwhile.
            page.evaluate("Jupyter.notebook.execute_cells([0])")
            expect(page.locator(".input_prompt").first).to_contain_text("[1]")
            page.evaluate("Jupyter.notebook.execute_cells([1, 2, 3])")
            expect(boxes := lab.explorers(page)).to_have_count(3)
            for box, text in zip(boxes.all(), ["sign(0.65 ", "Q = 3", "t = 0.02"], strict=True):
                before = box.evaluate(lab.PIXELS)
                box.locator(".ui-slider-handle").first.press("ArrowRight")
                expect(box).to_contain_text(text)
                assert box.evaluate(lab.PIXELS) != before
            boxes.nth(1).locator(".ui-slider-handle").nth(1).press("ArrowRight")
            expect(boxes.nth(1)).to_contain_text("for 101 points")
        finally:
            server.terminate()


class TestBinder:
    def test_environment_yml_alone(self, program, browser, tmp_path):
        source, root = installs.copy(tmp_path / "source"), tmp_path / "env"
        run(program("micromamba"), "create", "-qy", "-p", root, "-f", "environment.yml", cwd=source)
        run(python := root / "bin/python", "-m", "pip", "install", "-q", "pytest", "nbval")
        nbval(python, "notebooks", env=env_of(python), cwd=source)
        with (
            lab.serve(browser, tmp_path, python) as server,
            server.open("00_start_here.ipynb") as page,
        ):
            expect(box := lab.explorers(page)).to_have_count(1)
            lab.slide(box, lab.slider(box, "Q"), 1)
            expect(box).to_contain_text("231 terms")
