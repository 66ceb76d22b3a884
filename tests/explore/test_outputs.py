"""The messages that showing an explorer sends, in Jupyter and under a stand-in for Colab."""

import base64
import io
import sys
from pathlib import Path

import colab_kernel
import colab_page
import pytest
from colab_kernel import MANAGER, VIEW
from PIL import Image

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def run():
    with colab_page.kernel(sys.executable) as client:

        def outputs(code):
            found = []
            reply = client.execute_interactive(code, output_hook=found.append, timeout=120)
            assert reply["content"]["status"] == "ok", reply["content"]
            return [
                m["content"] for m in found if m["msg_type"] in ("display_data", "execute_result")
            ]

        outputs("from course_utils import configure, explore, plots")
        yield outputs


def assert_sharp(output):
    image = Image.open(io.BytesIO(base64.b64decode(output["data"]["image/png"])))
    shown = output["metadata"]["image/png"]
    assert image.width // 2 == shown["width"] > 600 and image.height // 2 == shown["height"]
    assert image.mode == "P"


@pytest.mark.parametrize(
    "language, advice", [("zh", "滑块就会回来"), ("en", "bring the sliders back")]
)
def test_a_picture_a_caption_and_the_widget(run, language, advice):
    still, caption, widget = run(f"configure(language='{language}')\nexplore.weights()")
    assert_sharp(still)
    for form in ("text/html", "text/plain"):
        assert "E_in = 0/100" in caption["data"][form] and advice in caption["data"][form]
    assert VIEW in widget["data"]
    _, again, widget_again = run("explore.weights()")  # nbval compares the text
    assert again == caption and widget_again["data"]["text/plain"] == widget["data"]["text/plain"]


def test_static_figures_are_sharp_from_the_first(run):
    for code in [
        "plots.panels(2);",
        "import matplotlib.pyplot as plt; plots.panels(2); plt.show()",
    ]:
        (figure,) = run(code)
        assert_sharp(figure)
        assert figure["data"]["text/plain"] == "<Figure size 666x324 with 2 Axes>"


def manager_of(output):
    return output["metadata"].get(VIEW, {}).get("colab", {}).get("custom_widget_manager")


def test_colab_is_told_which_manager_to_use(run):
    run(Path(colab_kernel.__file__).read_text("utf-8"))
    run("import sys; sys.modules['google.colab.output'].enable_custom_widget_manager()")
    (other,) = run("import ipywidgets; ipywidgets.Button()")
    assert manager_of(other) is None  # as in Colab, a cell's value gets no manager by itself
    for code in ["explore.weights()", "display(explore.weights())"]:
        (output,) = run(code)
        assert manager_of(output) == {"url": MANAGER}
        assert_sharp(output)
    (plain,) = run("configure(plain=True)\nexplore.weights()")
    assert manager_of(plain) is None
    assert manager_of(run("display(ipywidgets.Button())")[0]) == {"url": MANAGER}
