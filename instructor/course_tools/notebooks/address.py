"""Load and save the address of the course's repository, which `course publish` sets."""

import json
import re
from dataclasses import asdict, dataclass
from urllib.parse import urlsplit

from course_tools import migrations
from course_tools.paths import ROOT

FILE = ROOT / "instructor" / "address.json"
VERSION = 1
# These go into Python, Markdown and a pip argument, so only harmless characters pass.
_PATH = r"(/[\w.~%+-]+)+"
_URL = re.compile(rf"https?://\w[\w.-]*(:\d+)?{_PATH}|file://(/[A-Za-z]:)?{_PATH}", re.ASCII)
_REF = re.compile(r"\w[\w.+-]*(/\w[\w.+-]*)*", re.ASCII)


@dataclass(frozen=True)
class Address:
    repo: str
    ref: str

    def __post_init__(self) -> None:
        if not _URL.fullmatch(self.repo):
            raise ValueError(
                "--repo takes a git address such as https://github.com/OWNER/NAME or "
                "file:///FOLDER, with no user name, password, space or query in it"
            )
        if self.github is not None and self.github.count("/") != 1:
            raise ValueError(
                "a GitHub address is https://github.com/OWNER/NAME; give a branch with --ref"
            )
        if not _REF.fullmatch(self.ref) or ".." in self.ref:
            raise ValueError(f"--ref takes a branch, tag or commit, not {self.ref!a}")

    @property
    def github(self) -> str | None:
        """Return OWNER/NAME if the repository is on GitHub, and otherwise None."""
        url = urlsplit(self.repo)
        on_github = url.hostname in ("github.com", "www.github.com")
        return url.path.strip("/").removesuffix(".git") if on_github else None

    @property
    def requirement(self) -> str:
        """Return what to give pip to install the learner's package."""
        return f"git+{self.repo}@{self.ref}"


def parse(repo: str, ref: str) -> Address:
    """Accept an address as people copy it. Learners have no SSH key, so SSH becomes HTTPS."""
    repo = repo.strip().removeprefix("git+").rstrip("/")
    repo = re.sub(r"^(ssh://)?git@([\w.-]+)[:/]|^(?=github\.com/)", r"https://\2/", repo)
    return Address(repo.replace("https:///", "https://"), ref.strip())


def load() -> Address | None:
    """Return the address, or None if the course has not been published."""
    path = FILE if FILE.exists() else next(iter(migrations.address_files()), None)
    if not path:
        return None
    stored = json.loads(path.read_text(encoding="utf-8"))
    if stored["version"] > VERSION:
        raise ValueError(f"{path} was written by a newer version of the course")
    return Address(stored["repo"], stored["ref"])


def save(address: Address) -> None:
    text = json.dumps({"version": VERSION, **asdict(address)}, indent=2)
    FILE.write_text(text + "\n", encoding="utf-8", newline="\n")
    for earlier in migrations.address_files():
        earlier.unlink()
