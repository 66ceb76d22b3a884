// Ticks that fit beside a panel, whatever the units of the reader's table.

const LONGEST = 5; // characters
const SUPERSCRIPT = "⁰¹²³⁴⁵⁶⁷⁸⁹";

const written = (value) => String(Number(value.toPrecision(14))).replaceAll("-", "−");
const raised = (n) => String(n).replace(/./g, (c) => SUPERSCRIPT[c] ?? "⁻");

// Long numbers give up a power of ten, or else a common offset, to the axis's label.
export function axis([low, high], label, count) {
  const rough = (high - low) / count;
  const power = Math.floor(Math.log10(rough));
  const stride = [1, 2, 5, 10].find((k) => k * 10 ** power >= rough);
  const step = stride * 10 ** power;
  const first = Math.ceil(low / step);
  const steps = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => first + i);
  const start = written(Math.abs(first * step));
  const shifted = `${label} ${first > 0 ? "−" : "+"} ${start}`;
  const ways = [
    [label, (k) => k * step],
    [`${label} / 10${raised(power)}`, (k) => k * stride],
    [shifted, (k) => (k - first) * step],
    [`(${shifted}) / 10${raised(power)}`, (k) => (k - first) * stride],
  ];
  const [name, shown] = ways.find(([, f]) => steps.every((k) => written(f(k)).length <= LONGEST));
  return { label: name, ticks: steps.map((k) => [k * step, written(shown(k))]) };
}
