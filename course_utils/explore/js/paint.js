// Draw one panel of a scene on a canvas. compute/scenes.py describes the marks.
import { axis } from "./axes.js";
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
const FONT = "13.5px system-ui, sans-serif";

export function plotArea(canvas, panel) {
  const side = canvas.clientWidth;
  if (panel.turns) return { left: 10, top: 20, width: side - 20, height: side - 20 }; // no axes
  return { left: 62, top: 28, width: side - 74, height: side - 74 };
}

// The boundary as short segments, by marching squares.
function traceConic(pen, w, { xlim, ylim }, to) {
  const along = ([low, high]) =>
    Array.from({ length: CELLS + 2 }, (_, i) => low + ((high - low) * (i - 0.437)) / CELLS);
  const [xs, ys] = [along(xlim), along(ylim)];
  const s = xs.map((x) => {
    const column = new Float64Array(ys.length);
    for (let j = 0; j < ys.length; j++) column[j] = score(w, x, ys[j]);
    return column;
  });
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
function positiveSpans(pen, w, { xlim, ylim }, area) {
  const [low, high] = ylim;
  const scale = area.height / (high - low);
  const inView = (y) => (y > low ? Math.min(y, high) : low); // a missing root, NaN, goes to `low`
  for (let column = 0; column < area.width; column++) {
    const x = xlim[0] + ((column + 0.5) / area.width) * (xlim[1] - xlim[0]);
    const [a, b, c] = [w[5], w[2] + w[4] * x, score(w, x, 0)];
    const root = Math.sqrt(b * b - 4 * a * c);
    const p = inView(a ? (-b - root) / (2 * a) : -c / b);
    const q = a ? inView((-b + root) / (2 * a)) : p;
    const cuts = [low, Math.min(p, q), Math.max(p, q), high];
    for (let k = 0; k < 3; k++) {
      const [from, to] = [cuts[k], cuts[k + 1]];
      if (from < to && score(w, x, 0.49 * to + 0.51 * from) > 0)
        pen.fillRect(area.left + column, area.top + (high - to) * scale, 1, (to - from) * scale);
    }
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

// From thousandths of the panel to pixels.
const inArea = (area, [x, y]) => [
  area.left + (x * area.width) / 1000,
  area.top + (1 - y / 1000) * area.height,
];

const MARKS = {
  conic(mark, view) {
    const { pen, panel, to, area } = view;
    if (mark.fill) {
      shade(view, () => positiveSpans(pen, mark.w, panel, area));
    }
    traceConic(pen, mark.w, panel, to);
    pen.stroke();
  },
  region(mark, view) {
    const { pen, area } = view;
    const to = (point) => inArea(area, point);
    for (const loop of mark.loops) polyline(pen, loop.map(to));
    if (mark.fill) shade(view, () => pen.fill("evenodd"));
    pen.stroke();
  },
  points({ xy, y, size: full = 3.2 }, { pen, to, colors, zoom }) {
    const size = full * zoom;
    pen.lineWidth = 0.5 + size / 3.5;
    for (const positive of [true, false]) {
      pen.beginPath();
      for (const [a, b] of xy.filter((_, n) => y[n] > 0 === positive).map(to)) {
        const r = size * 0.9;
        if (positive) circle(pen, [a, b], size);
        else for (const k of [r, -r]) segment(pen, [a - r, b - k], [2 * r, 2 * k]);
      }
      pen.strokeStyle = positive ? colors.blue : colors.orange;
      pen.stroke();
    }
  },
  rings({ xy, size = 6.5, width = 0.7 }, { pen, to, zoom }) {
    pen.lineWidth = width * zoom;
    for (const point of xy) circle(pen, to(point), size * zoom);
    pen.stroke();
  },
  discs({ xy, sizes }, { pen, to, zoom }) {
    xy.forEach((point, n) => circle(pen, to(point), sizes[n] * zoom));
    pen.fill();
  },
  cells({ shades }, { pen, area }) {
    // Whole pixels, or the seams would show.
    const left = (j) => Math.round(area.left + (j * area.width) / shades[0].length);
    const bottom = (i) => Math.round(area.top + area.height * (1 - i / shades.length));
    shades.forEach((row, i) =>
      row.forEach((alpha, j) => {
        pen.globalAlpha = alpha;
        pen.fillRect(left(j), bottom(i + 1), left(j + 1) - left(j), bottom(i) - bottom(i + 1));
      }),
    );
  },
  graphs({ rows }, { pen, area }) {
    for (const row of rows) {
      const to = (y, i) => inArea(area, [(1000 * i) / (row.length - 1), y]);
      pen.beginPath();
      polyline(pen, row.map(to));
      pen.stroke();
    }
  },
  path(mark, { pen, to }) {
    polyline(pen, mark.xy.map(to));
    pen[mark.fill ? "fill" : "stroke"]();
    if (mark.dots) dots(pen, mark.xy.map(to), mark.dots);
  },
  text({ xy, text }, { pen, to, colors }) {
    Object.assign(pen, { strokeStyle: colors.paper, lineWidth: 5 }); // a halo, to stand out
    pen.strokeText(text, ...to(xy[0]));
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

function segment(pen, [x, y], [dx, dy]) {
  pen.moveTo(x, y);
  pen.lineTo(x + dx, y + dy);
}

function axes(view) {
  const { pen, panel, to, area } = view;
  const [bottom, middle] = [area.top + area.height, area.left + area.width / 2];
  const across = axis(panel.xlim, panel.xlabel, area.width < 260 ? 5 : 6);
  const up = axis(panel.ylim, panel.ylabel, 6);
  style(view, { width: 0.8 });
  pen.rect(area.left, area.top, area.width, area.height);
  for (const [value, text] of across.ticks) {
    const [x] = to([value, 0]);
    segment(pen, [x, bottom], [0, 4]);
    const overhang = pen.measureText(text).width / 2 - (area.left + area.width + 11 - x);
    pen.fillText(text, x - Math.max(0, overhang), bottom + 14);
  }
  pen.fillText(across.label, middle, bottom + 33, area.width);
  pen.textAlign = "right";
  for (const [value, text] of panel.yticks ?? up.ticks) {
    const [, y] = to([0, value]);
    segment(pen, [area.left, y], [-4, 0]);
    pen.fillText(text, area.left - 6, y, 38);
  }
  pen.stroke();
  pen.textAlign = "center";
  pen.save();
  pen.rotate(-Math.PI / 2);
  pen.fillText(up.label, -area.top - area.height / 2, 10, area.height);
  pen.restore();
}

// In the room that a chart leaves above its curves, wrapping on a narrow screen.
function legend(view) {
  const { pen, panel, area } = view;
  let [x, y] = [area.left + 8, area.top + 13];
  pen.textAlign = "left";
  for (const mark of panel.marks.filter((mark) => mark.label)) {
    const width = 25 + pen.measureText(mark.label).width;
    if (x + width > area.left + area.width) [x, y] = [area.left + 8, y + 17];
    style(view, mark.fill ? { ...mark, width: 10 } : mark);
    segment(pen, [x, y], [20, 0]);
    pen.stroke();
    if (mark.dots) dots(pen, [[x + 10, y]], mark.dots);
    style(view, { color: mark.color });
    MARKS.text({ xy: [[x + 25, y]], text: mark.label }, { ...view, to: (point) => point });
    x += width + 12;
  }
}

function title(view) {
  const { pen, panel, area } = view;
  style(view, {});
  Object.assign(pen, { font: `600 ${FONT}`, textAlign: "center" });
  pen.fillText(panel.title, area.left + area.width / 2, 14, area.width);
}

export function paint(canvas, panel, dark) {
  const side = canvas.clientWidth;
  if (!side) return;
  const shown = Math.max(side, canvas.getBoundingClientRect().width); // a slide enlarges it
  const pixels = Math.round(shown * window.devicePixelRatio);
  canvas.width = canvas.height = pixels; // which also resets the pen
  const [pen, area, { xlim, ylim }] = [canvas.getContext("2d"), plotArea(canvas, panel), panel];
  const to = ([x, y]) => [
    area.left + ((x - xlim[0]) / (xlim[1] - xlim[0])) * area.width,
    area.top + ((ylim[1] - y) / (ylim[1] - ylim[0])) * area.height,
  ];
  const zoom = Math.min(1, Math.sqrt(area.width / 350)); // smaller marks on a phone
  const view = { pen, panel, to, area, zoom, colors: dark ? DARK : LIGHT };
  pen.scale(pixels / side, pixels / side);
  Object.assign(pen, {
    font: FONT,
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
  if (!panel.turns) axes(view);
  legend(view);
  title(view);
}
