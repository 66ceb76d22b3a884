// As much of a Jupyter widget's model as explore/js/view.js uses.
export class Model {
  listeners = [];

  constructor(attributes) {
    this.attributes = attributes;
  }

  has(key) {
    return key in this.attributes;
  }

  get(key) {
    return this.attributes[key];
  }

  set(key, value) {
    if (this.attributes[key] === value) return;
    this.attributes[key] = value;
    this.trigger(`change:${key}`);
  }

  trigger(name) {
    for (const [event, listener] of this.listeners) if (event === name) listener();
  }

  on(event, listener) {
    this.listeners.push([event, listener]);
  }

  save_changes() {}
}
