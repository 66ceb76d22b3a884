/* global requirejs */
// The widget manager asks a CDN for anywidget unless it is told where the local copy is.
requirejs.config({ paths: { anywidget: new URL("anywidget", document.currentScript.src).href } });
