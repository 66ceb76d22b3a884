import pytest
from marking import Homework


@pytest.fixture
def computer(browser):
    """Return a maker of browser profiles, whose pages must raise no error and fetch nothing."""
    contexts, faults = [], []

    def new(before=""):
        contexts.append(context := browser.new_context())
        context.add_init_script(before)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda message: faults.append(message.text))
        context.on("request", lambda r: r.url.endswith("/marking.html") or faults.append(r.url))
        return context

    yield new
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def homework(tmp_path):
    (homework := Homework(tmp_path / "out")).grade()
    return homework
