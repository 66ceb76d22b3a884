// Native controls, each with the model that view.js listens to. in_page/explorers.py describes them.
import { Model } from "./model.js";
import { tr } from "./words.js";

class Valued {
  constructor(element, trait, attributes) {
    Object.assign(this, { element, trait, model: new Model(attributes) });
    this.watch(() => this.show());
  }

  get value() {
    return this.model.get(this.trait);
  }

  set value(value) {
    this.model.set(this.trait, value);
  }

  watch(listener) {
    this.model.on(`change:${this.trait}`, listener);
  }

  // All that Python says of the control, bar its value.
  describe({ label }) {
    this.element.firstChild.textContent = label;
  }
}

class Slider extends Valued {
  constructor(element, { value }, used) {
    super(element, "value", { value, continuous_update: true });
    this.input = element.querySelector("input");
    this.input.oninput = () => {
      this.value = this.input.valueAsNumber;
      used();
    };
  }

  describe({ label, min, max, step }) {
    super.describe({ label });
    Object.assign(this.model.attributes, { min, max, step });
    Object.assign(this.input, { min, max, step });
    this.value = Math.max(min, Math.min(max, this.value));
    this.show();
  }

  show() {
    this.input.value = this.value;
    const digits = Number.isInteger(this.model.get("step")) ? 0 : 2;
    this.element.lastChild.textContent = this.value.toFixed(digits).replace("-", "−");
  }
}

class Menu extends Valued {
  constructor(element, { value, options }, used) {
    super(element, "index", { index: value, _options_labels: options });
    this.select = element.querySelector("select");
    this.select.onchange = () => {
      this.value = this.select.selectedIndex;
      used();
    };
  }

  describe({ label, options }) {
    super.describe({ label });
    if (String(options) !== String(this.model.get("_options_labels"))) {
      this.model.set("_options_labels", options);
      this.select.replaceChildren(...options.map((text) => new Option(text)));
    }
    this.show();
  }

  show() {
    this.select.selectedIndex = this.value;
  }
}

export const VALUED = { slider: Slider, menu: Menu };

// A menu that sets sliders, and that turns to its empty preset once they are moved.
export function linkPresets(menu, presets, sliders) {
  let loading = false;
  menu.watch(() => {
    loading = true;
    presets[menu.value].forEach((value, i) => (sliders[i].value = value));
    loading = false;
  });
  for (const slider of sliders) {
    slider.watch(() => {
      if (!loading) menu.value = presets.findIndex((preset) => !preset.length);
    });
  }
}

export function linkPlayer(button, slider, interval) {
  const [first, last] = ["min", "max"].map((end) => () => slider.model.get(end));
  const words = button.textContent;
  let timer = null;
  function stop() {
    clearInterval(timer);
    [timer, button.textContent] = [null, words];
  }
  function step() {
    slider.value = Math.min(last(), slider.value + slider.model.get("step"));
    if (slider.value === last()) stop();
  }
  button.onclick = () => {
    if (timer) return stop();
    if (slider.value === last()) slider.value = first();
    [timer, button.textContent] = [setInterval(step, interval), tr("❚❚ Pause", "❚❚ 暂停")];
  };
}
