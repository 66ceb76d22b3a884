import pytest
from filelock import FileLock
from static_host import serve


@pytest.fixture(scope="session")
def built_site(program, tmp_path_factory, worker_id):
    """The site's folder. It is built once, whichever processes ask for it, so only read it."""
    from course_tools.site import build

    program("npm")
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    out = shared / "host" / "course"  # as on GitHub Pages: not at /
    with FileLock(shared / "site.lock"):
        if not out.exists():
            build.build(out)
    return out


@pytest.fixture
def host(built_site):
    with serve(built_site) as server:
        yield server
