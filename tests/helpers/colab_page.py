"""Run Colab's real widget manager in a local page, connected to a kernel and with no network."""

import json
from contextlib import contextmanager
from pathlib import Path

import colab_kernel
from jupyter_client import KernelManager

PAGE = """<!doctype html><meta charset="utf-8"><style>
html { --colab-primary-text-color: #212121; --colab-secondary-surface-color: #f7f7f7 }
html[theme=dark] { --colab-primary-text-color: #d5d5d5; --colab-secondary-surface-color: #454545;
  background: #383838 }
body { font-family: sans-serif }</style><body><script type="module" src="page.js"></script>"""


@contextmanager
def kernel(python, **options):
    """Start a kernel with this Python, and yield its client."""
    manager = KernelManager()
    manager.kernel_spec.argv = [str(python), "-m", "ipykernel", "-f", "{connection_file}"]
    manager.start_kernel(**options)
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(120)
        yield client
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def _exchange(client, outgoing):
    """Send the page's messages to the kernel, and return the kernel's new ones, both as JSON."""
    for sent in json.loads(outgoing):
        content = {"comm_id": sent["id"], "data": sent["data"]}
        buffers = [bytes(buffer) for buffer in sent["buffers"]]
        client.session.send(client.shell_channel.socket, "comm_msg", content, buffers=buffers)
    incoming = []
    while client.iopub_channel.msg_ready():
        incoming.append(client.get_iopub_msg())
    return json.dumps([{key: m[key] for key in ("msg_type", "content")} for m in incoming])


@contextmanager
def opened(browser, python, manager_js, cells, **options):
    """Run the cells, and yield the page that shows their widgets."""
    anywidget = next(python.parents[1].glob("lib/*/site-packages/anywidget/nbextension/index.js"))
    files = {
        colab_kernel.MANAGER: manager_js,
        "**/page.js": Path(__file__).with_suffix(".js"),
        "**/anywidget@*/dist/index.js": anywidget,
    }
    with kernel(python, **options) as client, browser.new_context() as context:
        page = context.new_page()
        page.problems = []
        page.on("pageerror", lambda error: page.problems.append(str(error)))
        page.route("**/*", lambda route: route.abort())
        page.route("http://colab.test/", lambda r: r.fulfill(body=PAGE, content_type="text/html"))
        for address, path in files.items():
            page.route(address, lambda route, _, path=path: route.fulfill(path=path))
        page.expose_function("exchange", lambda outgoing: _exchange(client, outgoing))
        page.goto("http://colab.test/")
        for cell in [Path(colab_kernel.__file__).read_text("utf-8"), *cells]:
            client.execute(cell)
        yield page
