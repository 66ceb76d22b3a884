"""Run in a kernel, this stands in for `google.colab`, as far as the course uses it.

It follows google/colab/output/_widgets.py in googlecolab/colabtools: the custom widget manager is
named by a hook on the display publisher, which a cell's last value does not pass through.
"""

import os
import shutil
import sys
from types import ModuleType, SimpleNamespace

from IPython import get_ipython

VIEW = "application/vnd.jupyter.widget-view+json"
MANAGER = "http://colab.test/manager.js"


def stand_in():
    publisher, state = get_ipython().display_pub, SimpleNamespace(_installed_url=None)

    def name_the_manager(message):
        content = message["content"]
        if state._installed_url and VIEW in content.get("data", {}):
            named = {"custom_widget_manager": {"url": state._installed_url}}
            content["metadata"].setdefault(VIEW, {})["colab"] = named
        return message

    publisher.register_hook(name_the_manager)
    output = ModuleType("google.colab.output")
    output._widgets = state  # anywidget reads it
    output.enable_custom_widget_manager = lambda: setattr(state, "_installed_url", MANAGER)
    output.disable_custom_widget_manager = lambda: setattr(state, "_installed_url", None)
    colab = ModuleType("google.colab")
    colab.output = output
    colab.files = SimpleNamespace(upload=lambda: shutil.copy(os.environ["UPLOAD"], "."))
    sys.modules.setdefault("google", ModuleType("google"))
    sys.modules.update({"google.colab": colab, "google.colab.output": output})


if __name__ == "__main__":
    stand_in()
