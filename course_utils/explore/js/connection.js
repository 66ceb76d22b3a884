// The view's dealings with Python, which may be slow, busy or gone.

const PATIENCE = 6000; // milliseconds before "Computing…" gives way to advice

// A selection widget keeps its index in the browser, and its value only in Python.
export const traitOf = (control) => (control.has("_options_labels") ? "index" : "value");

// Rounded as controls.py rounds it.
function rounded(control, value) {
  if (typeof value !== "number") return value;
  return control.get("step") === 1 ? Math.round(value) : Number(value.toFixed(10));
}

export const valueOf = (control) => rounded(control, control.get(traitOf(control)));

// Told 3 by Python, a slider's view may set 2.9999999999999996. That would go back to Python as a
// change, and undo whatever Python had set in the meantime.
export function roundBeforeSetting(slider) {
  const { set } = Object.getPrototypeOf(slider);
  slider.set = (key, value, options) =>
    set.call(slider, key, key === "value" ? rounded(slider, value) : value, options);
}

export class Kernel {
  lost = false;
  asked = false; // by a click or an upload, which no control shows
  overdue = false;
  timer = null;

  constructor(channel, changed) {
    Object.assign(this, { channel, changed });
  }

  get offline() {
    return this.lost || this.channel.comm_live === false;
  }

  // A restart is announced. A kernel that was shut down or has died shows only by a failed send.
  send(content, buffers) {
    try {
      this.channel.send(content, undefined, buffers);
    } catch {
      this.lost = true;
    }
  }

  ask(content, buffers) {
    this.asked = true;
    this.send(content, buffers);
    this.changed();
  }

  answered() {
    this.asked = false;
    this.stopWaiting();
  }

  // Whether the picture is behind, with an answer still to come.
  waits(behind) {
    if (this.offline || !(behind || this.asked)) {
      this.stopWaiting();
      return false;
    }
    if (this.timer === null) {
      this.send({});
      this.timer = setInterval(() => {
        this.overdue = true;
        this.send({});
        this.changed();
      }, PATIENCE);
    }
    return !this.offline;
  }

  stopWaiting() {
    clearInterval(this.timer);
    Object.assign(this, { timer: null, overdue: false });
  }
}

// A slider that needs a refit should send only the end of a drag. But Colab's, if told so for
// good, ignores arrow keys and clicks on its track. So it is told only while a handle is held.
export function quietDrags(sliders, signal) {
  function listen(type, continuous) {
    const set = (event) => {
      // Not `set`, which would send the change to Python.
      for (const slider of sliders) slider.attributes.continuous_update = continuous(event);
    };
    document.addEventListener(type, set, { capture: true, signal });
  }
  listen("pointerdown", ({ target }) => !target.closest?.(".noUi-handle, .ui-slider-handle"));
  listen("pointerup", () => true);
  listen("keydown", () => true);
}
