"""`course publish` and the catalogue, on a copy of the notebooks that has gained a lesson 10."""

import shutil

import pytest

from course_utils.authoring import address, build, catalogue, publish, translation
from course_utils.commands import lab
from course_utils.paths import ROOT

LESSON = "# Kernels\n<!-- zh -->\n# 核函数\n\n```python\n1 + 1\n```\n"
BUILT = ["notebooks/10_new.ipynb", "notebooks/zh/10_new.ipynb"]


@pytest.fixture
def root(tmp_path, monkeypatch):
    for name in ("README.md", "README.zh.md"):
        shutil.copy(ROOT / name, tmp_path)
    (sources := tmp_path / "notebooks/src").mkdir(parents=True)
    for name in ("10_new.md", "09_old.md"):
        (sources / name).write_text(LESSON, encoding="utf-8")
    for module in (build, catalogue, publish):
        monkeypatch.setattr(module, "ROOT", tmp_path)
    monkeypatch.setattr(address, "FILE", tmp_path / "address.json")
    monkeypatch.setattr(address, "OLD_FILE", tmp_path / "old_address.json")
    monkeypatch.setattr(build, "execute", lambda nb: nb)
    return tmp_path


def test_the_catalogue_lists_lessons_and_homeworks_alone(root):
    (root / "instructor").mkdir()
    for name in ("instructor/hw2.md", "instructor/hw1.md", "instructor/example.md"):
        (root / name).touch()
    (root / "notebooks/src/README.md").touch()
    assert [path.stem for path in catalogue.lessons()] == ["09_old", "10_new"]
    assert [path.stem for path in catalogue.homeworks()] == ["hw1", "hw2"]


def test_a_lesson_10_is_built_published_and_copied(root, monkeypatch):
    assert [path.as_posix() for path in build.build(["10"])] == BUILT
    assert "2 notebooks" in publish.publish("https://github.com/OWNER/NAME", "v1")
    for name in BUILT:
        text = (root / name).read_text("utf-8")
        assert f"github/OWNER/NAME/blob/v1/{name}" in text
        assert "git+https://github.com/OWNER/NAME@v1" in text
    monkeypatch.setattr(lab, "NOTEBOOKS", root / "notebooks")
    assert lab.copy(root / "mine") == (2, 0)


def test_a_lesson_10_is_checked_for_its_translation(root):
    (root / "notebooks/src/10_new.md").write_text("Only in English.\n")
    assert ["10_new.md" in fault for fault in translation.faults(root)] == [True]


@pytest.mark.parametrize(
    "repo", ["nonsense", "https://user:word@github.com/A/B", 'https://github.com/A/B"x']
)
def test_publish_refuses_a_bad_address(root, course, repo):
    assert "--repo takes" in course("publish", "--repo", repo).err
