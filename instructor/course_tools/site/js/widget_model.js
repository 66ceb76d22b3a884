// The part of a Jupyter widget model's interface that the explorers' view.js uses.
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
