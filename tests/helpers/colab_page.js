// A stand-in for Colab's output frame. It gives the widget manager the WidgetEnvironment of
// src/api.ts in googlecolab/colab-cdn-widget-manager, and talks to the kernel through `exchange`.
const VIEW = "application/vnd.jupyter.widget-view+json";
const [models, outbox] = [new Map(), []];

function comm(id) {
  return {
    async send(data, { buffers = [] } = {}) {
      outbox.push({ id, data, buffers: buffers.map((b) => Array.from(new Uint8Array(b))) });
    },
    close() {},
    get messages() {
      return new ReadableStream({ start: (reader) => models.get(id).readers.push(reader) });
    },
  };
}

const environment = {
  async getModelState(id) {
    const { state } = models.get(id);
    const names = { modelName: state._model_name, modelModule: state._model_module };
    return { ...names, modelModuleVersion: state._model_module_version, state, comm: comm(id) };
  },
};

async function show({ data, metadata }) {
  const { url } = metadata[VIEW].colab.custom_widget_manager;
  const place = document.body.appendChild(document.createElement("div"));
  (await import(url)).createWidgetManager(environment).render(data[VIEW].model_id, place);
}

function receive({ msg_type, content }) {
  const model = models.get(content.comm_id);
  if (msg_type === "comm_open") models.set(content.comm_id, { ...content.data, readers: [] });
  if (msg_type === "comm_msg") {
    Object.assign(model.state, content.data.state);
    for (const reader of model.readers) reader.enqueue({ data: content.data });
  }
  if (content.data?.[VIEW]) show(content);
}

for (;;) {
  JSON.parse(await window.exchange(JSON.stringify(outbox.splice(0)))).forEach(receive);
  await new Promise((go) => setTimeout(go, 20));
}
