// Draw one panel of a scene on a canvas. marks.py describes the marks.
import { score } from "./conic.js";

const LIGHT = {
  paper: "#ffffff",
  plus: "#dbebf4",
  minus: "#fbeadb",
  ink: "#222222",
  grey: "#8a8a8a",
  blue: "#0072b2",
  orange: "#e56b00",
  green: "#00875f",
  purple: "#a8408f",
};
const DARK = {
  paper: "#161616",
  plus: "#1e3440",
  minus: "#3a2a1b",
  ink: "#eeeeee",
  grey: "#999999",
  blue: "#56b4e9",
  orange: "#ff9838",
  green: "#35c79a",
  purple: "#e58ad0",
};
const CELLS = 110;

export function plotArea(canvas) {
  const size = canvas.clientWidth - 66;
  return { left: 54, top: 26, width: size, height: size };
}

function ticks([low, high]) {
  const rough = (high - low) / 5.5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((k) => k * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => {
    const value = Number(((first + i) * step).toPrecision(12));
    const text = String(value).length > 7 ? value.toExponential(1) : String(value);
    return [value, text.replaceAll("-", "−")];
  });
}

// The boundary as short segments, by marching squares.
function traceConic(pen, w, { xlim, ylim }, to) {
  const along = ([low, high]) =>
    Array.from({ length: CELLS + 2 }, (_, i) => low + ((high - low) * (i - 0.437)) / CELLS);
  const [xs, ys] = [along(xlim), along(ylim)];
  const s = xs.map((x) => Float64Array.from(ys).map((y) => score(w, x, y)));
  const dashed = pen.getLineDash().length;
  for (let i = 0; i <= CELLS; i++) {
    const [left, right] = [s[i], s[i + 1]];
    for (let j = 0; j <= CELLS; j++) {
      const up = left[j] > 0;
      if (up === right[j] > 0 && up === right[j + 1] > 0 && up === left[j + 1] > 0) continue;
      // The segments are shorter than a dash, so leave some out, counting along the curve.
      const steep = Math.abs(right[j] - left[j]) > Math.abs(left[j + 1] - left[j]);
      if (dashed && (steep ? j : i) % 4 === 0) continue;
      const corners = [
        [i, j],
        [i + 1, j],
        [i + 1, j + 1],
        [i, j + 1],
        [i, j],
      ];
      let down = false;
      for (let k = 0; k < 4; k++) {
        const [[a, b], [c, d]] = corners.slice(k);
        if (s[a][b] > 0 === s[c][d] > 0) continue;
        const t = s[a][b] / (s[a][b] - s[c][d]);
        pen[down ? "lineTo" : "moveTo"](
          ...to([xs[a] + t * (xs[c] - xs[a]), ys[b] + t * (ys[d] - ys[b])]),
        );
        down = !down;
      }
    }
  }
}

// Where the score is positive: in each pixel column it is a quadratic in y.
function positiveSpans(pen, w, { xlim, ylim }, to, area) {
  for (let column = 0; column < area.width; column++) {
    const x = xlim[0] + ((column + 0.5) / area.width) * (xlim[1] - xlim[0]);
    const [a, b, c] = [w[5], w[2] + w[4] * x, score(w, x, 0)];
    const root = Math.sqrt(b * b - 4 * a * c);
    const roots = a ? [(-b - root) / (2 * a), (-b + root) / (2 * a)] : [-c / b];
    const cuts = [...ylim, ...roots.filter((y) => y > ylim[0] && y < ylim[1])].sort(
      (p, q) => p - q,
    );
    cuts.slice(1).forEach((end, k) => {
      const [top, bottom] = [to([x, end])[1], to([x, cuts[k]])[1]];
      if (score(w, x, 0.49 * end + 0.51 * cuts[k]) > 0)
        pen.fillRect(area.left + column, top, 1, bottom - top);
    });
  }
}

function circle(pen, [x, y], radius) {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function polyline(pen, points) {
  points.forEach((point, i) => pen[i ? "lineTo" : "moveTo"](...point));
}

function dots(pen, points, shape) {
  pen.beginPath();
  for (const [x, y] of points) {
    if (shape === "s") pen.rect(x - 2.7, y - 2.7, 5.4, 5.4);
    else circle(pen, [x, y], 3);
  }
  pen.fill();
}

function shade({ pen, colors, area }, fillPositive) {
  pen.save();
  pen.fillStyle = colors.minus;
  pen.fillRect(area.left, area.top, area.width, area.height);
  pen.fillStyle = colors.plus;
  fillPositive();
  pen.restore();
}

const MARKS = {
  conic(mark, view) {
    const { pen, panel, to, area } = view;
    if (mark.fill) {
      shade(view, () => positiveSpans(pen, mark.w, panel, to, area));
    }
    traceConic(pen, mark.w, panel, to);
    pen.stroke();
  },
  region(mark, view) {
    const { pen, area } = view;
    const to = ([x, y]) => [
      area.left + (x * area.width) / 1000,
      area.top + (1 - y / 1000) * area.height,
    ];
    for (const loop of mark.loops) polyline(pen, loop.map(to));
    if (mark.fill) shade(view, () => pen.fill("evenodd"));
    pen.stroke();
  },
  points({ xy, y, size = 3.2 }, { pen, to, colors }) {
    pen.lineWidth = 0.5 + size / 3.5;
    for (const positive of [true, false]) {
      pen.beginPath();
      for (const [a, b] of xy.filter((_, n) => y[n] > 0 === positive).map(to)) {
        const r = size * 0.9;
        if (positive) circle(pen, [a, b], size);
        else
          for (const k of [r, -r])
            polyline(pen, [
              [a - r, b - k],
              [a + r, b + k],
            ]);
      }
      pen.strokeStyle = positive ? colors.blue : colors.orange;
      pen.stroke();
    }
  },
  rings({ xy, size = 6.5, width = 0.7 }, { pen, to }) {
    pen.lineWidth = width;
    for (const point of xy) circle(pen, to(point), size);
    pen.stroke();
  },
  path(mark, { pen, to }) {
    polyline(pen, mark.xy.map(to));
    pen[mark.fill ? "fill" : "stroke"]();
    if (mark.dots) dots(pen, mark.xy.map(to), mark.dots);
  },
  text({ xy, text }, { pen, to }) {
    pen.fillText(text, ...to(xy[0]));
  },
};

function style({ pen, colors }, { color = "ink", width = 1.7, alpha = 1, dash }) {
  Object.assign(pen, {
    strokeStyle: colors[color],
    fillStyle: colors[color],
    lineWidth: width,
    globalAlpha: alpha,
  });
  pen.setLineDash(dash ? [5, 5] : []);
  pen.beginPath();
}

function axes(view) {
  const { pen, panel, to, area } = view;
  const [bottom, middle] = [area.top + area.height, area.left + area.width / 2];
  style(view, { width: 0.8 });
  pen.fillText(panel.title ?? "", middle, 12, area.width);
  if (panel.turns) return;
  pen.rect(area.left, area.top, area.width, area.height);
  for (const [value, text] of ticks(panel.xlim)) {
    const [x] = to([value, 0]);
    polyline(pen, [
      [x, bottom],
      [x, bottom + 4],
    ]);
    pen.fillText(text, x, bottom + 13, 48);
  }
  pen.fillText(panel.xlabel, middle, bottom + 30, area.width);
  pen.textAlign = "right";
  for (const [value, text] of panel.yticks ?? ticks(panel.ylim)) {
    const [, y] = to([0, value]);
    polyline(pen, [
      [area.left, y],
      [area.left - 4, y],
    ]);
    pen.fillText(text, area.left - 6, y, 31);
  }
  pen.stroke();
  pen.textAlign = "left";
  const labelled = panel.marks.filter((mark) => mark.label);
  labelled.forEach((mark, i) => {
    const [x, y] = [area.left + 8, area.top + 12 + 16 * i];
    style(view, mark);
    MARKS.path(
      {
        xy: [
          [x, y],
          [x + 20, y],
        ],
      },
      { pen, to: (point) => point },
    );
    if (mark.dots) dots(pen, [[x + 10, y]], mark.dots);
    pen.fillText(mark.label, x + 26, y);
  });
  style(view, {});
  pen.textAlign = "center";
  pen.rotate(-Math.PI / 2);
  pen.fillText(panel.ylabel, -area.top - area.height / 2, 9, area.height);
}

export function paint(canvas, panel, dark) {
  const side = canvas.clientWidth;
  if (!side) return;
  const pixels = Math.round(side * window.devicePixelRatio);
  canvas.width = canvas.height = pixels; // which also resets the pen
  const [pen, area, { xlim, ylim }] = [canvas.getContext("2d"), plotArea(canvas), panel];
  const to = ([x, y]) => [
    area.left + ((x - xlim[0]) / (xlim[1] - xlim[0])) * area.width,
    area.top + ((ylim[1] - y) / (ylim[1] - ylim[0])) * area.height,
  ];
  const view = { pen, panel, to, area, colors: dark ? DARK : LIGHT };
  pen.scale(pixels / side, pixels / side);
  Object.assign(pen, {
    font: "12px system-ui, sans-serif",
    textAlign: "center",
    textBaseline: "middle",
    lineJoin: "round",
  });
  pen.fillStyle = view.colors.paper;
  pen.fillRect(0, 0, side, side);
  pen.save();
  pen.rect(area.left, area.top, area.width, area.height);
  if (!panel.turns) pen.clip();
  for (const mark of panel.marks) {
    style(view, mark);
    MARKS[mark.type](mark, view);
  }
  pen.restore();
  axes(view);
}
