// Classify and describe the conic wᵀΦ₂(x) = 0, as the library's `classify_conic` does, for weights
// of ordinary size. tests/explore/test_javascript.py checks that the two agree.

const ROUNDING = 4e-15;
const TERMS = ["", "x₁", "x₂", "x₁²", "x₁x₂", "x₂²"];

// Returns the sum of the terms, or exactly 0 if they cancel to within rounding error.
function sumOrZero(...terms) {
  const total = terms.reduce((a, b) => a + b);
  return Math.abs(total) > ROUNDING * terms.reduce((a, b) => a + Math.abs(b), 0) ? total : 0;
}

// Returns the conic's `kind`, where its score is `positive`, and any `centre`, `axes` and `angle`.
// The score is f + dx + ey + ax² + bxy + cy².
export function classify([f, d, e, a, b, c]) {
  if (!(a || b || c)) {
    if (d || e) return { kind: "line", positive: "one side" };
    return { kind: f ? "empty" : "plane", positive: f > 0 ? "everywhere" : "nowhere" };
  }
  const delta = sumOrZero(4 * a * c, -b * b);
  const det = sumOrZero(4 * a * c * f, b * d * e, -a * e * e, -c * d * d, -f * b * b);
  const up = a + c > 0;
  const [side, allOrNone] = up ? ["outside", "everywhere"] : ["inside", "nowhere"];
  if (!delta) {
    if (sumOrZero(2 * a * e, -b * d) || sumOrZero(2 * c * d, -b * e))
      return { kind: "parabola", positive: side };
    const gap = sumOrZero(d * d, e * e, -4 * a * f, -4 * c * f);
    if (gap > 0) return { kind: "parallel lines", positive: up ? "outside" : "between" };
    return { kind: gap ? "empty" : "double line", positive: allOrNone };
  }
  const centre = [sumOrZero(b * e, -2 * c * d) / delta, sumOrZero(b * d, -2 * a * e) / delta];
  const height = det / delta;
  if (!height && delta > 0) return { kind: "point", positive: allOrNone, centre };
  if (!height) return { kind: "crossing lines", positive: "opposite sectors", centre };
  if (delta > 0 && height > 0 === up) return { kind: "empty", positive: allOrNone };
  const large = (a + c + (up ? 1 : -1) * Math.hypot(a - c, b)) / 2;
  const [short, long] = [large, delta / 4 / large].map((value) => Math.abs(height / value) ** 0.5);
  const steep = (Math.atan2(b, a - c) * 90) / Math.PI + 180;
  if (delta < 0) {
    const axes = large * height < 0 ? [short, long] : [long, short];
    const positive = height > 0 ? "between" : "inside";
    return { kind: "hyperbola", positive, centre, axes, angle: height > 0 ? steep + 90 : steep };
  }
  const kind = b || sumOrZero(a, -c) ? "ellipse" : "circle";
  return { kind, positive: side, centre, axes: [long, short], angle: up ? steep + 90 : steep };
}

// Returns x to three significant digits, written as Python writes it.
function formatNumber(x) {
  const rounded = Number((x * (1 + 1e-9)).toPrecision(3));
  const plain = !rounded || (Math.abs(rounded) >= 1e-4 && Math.abs(rounded) < 1e3);
  const text = plain ? String(rounded) : rounded.toExponential().replace(/e(.)(\d)$/, "e$10$2");
  return text.replaceAll("-", "−");
}

// Returns the readout's line on a classified conic. `say` holds the words in the reader's language.
export function describe({ kind, positive, centre, axes, angle }, say) {
  const pair = (values) => `(${values.map(formatNumber).join(", ")})`;
  const parts = [say[kind], `○ ${say[positive]}`];
  if (centre) parts.push(`${say.centre} ${pair(centre)}`);
  if (kind === "circle") parts.push(`${say.radius} ${formatNumber(axes[0])}`);
  else if (axes) {
    parts.push(
      `${say["semi-axes"]} ${pair(axes)}`,
      `${say.angle} ${Math.round(angle + 1e-9) % 180}°`,
    );
  }
  return parts.join(say[","]);
}

// Returns the score as text, such as "0.6 − x₁² − x₂²".
export function formula(w) {
  const terms = w.map((weight, i) => {
    const size = formatNumber(Math.abs(weight));
    return weight ? ` ${weight > 0 ? "+" : "−"} ${size === "1" && i ? "" : size}${TERMS[i]}` : "";
  });
  return terms.join("").replace(/^ \+ /, "").replace(/^ − /, "−") || "0";
}

export function score(w, x, y) {
  return w[0] + w[1] * x + w[2] * y + w[3] * x * x + w[4] * x * y + w[5] * y * y;
}
