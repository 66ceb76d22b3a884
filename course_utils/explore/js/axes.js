// Choose an axis's ticks and label so that they are short, whatever the units of the data.

const SUPERSCRIPT = "⁰¹²³⁴⁵⁶⁷⁸⁹";

const tickText = (value) => String(Number(value.toPrecision(14))).replaceAll("-", "−");
const superscript = (n) => String(n).replace(/./g, (c) => SUPERSCRIPT[c] ?? "⁻");

// Returns about `count` round ticks, written in four ways: as they are, divided by a power of ten,
// with an offset subtracted, and with both. Each way is { label, ticks: [[position, text], …] }.
function labellings([low, high], name, count) {
  const rough = (high - low) / count;
  const power = Math.floor(Math.log10(rough));
  const stride = [1, 2, 5, 10].find((k) => k * 10 ** power >= rough);
  const step = stride * 10 ** power;
  const first = Math.ceil(low / step);
  const steps = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => first + i);
  const labelling = (label, shown) => ({
    label,
    ticks: steps.map((k) => [k * step, tickText(shown(k))]),
  });
  const shifted = `${name} ${first > 0 ? "−" : "+"} ${tickText(Math.abs(first * step))}`;
  return [
    labelling(name, (k) => k * step),
    labelling(`${name} / 10${superscript(power)}`, (k) => k * stride),
    labelling(shifted, (k) => (k - first) * step),
    labelling(`(${shifted}) / 10${superscript(power)}`, (k) => (k - first) * stride),
  ];
}

const fits = ({ ticks }, letters) =>
  ticks.length > 1 && ticks.every(([, text]) => text.length <= letters);

// Returns the simplest labelling whose ticks are short enough.
export function axis(limits, name, count) {
  const [plain, ...others] = labellings(limits, name, count);
  const [sparse] = labellings(limits, name, count / 2); // 2007, 2008 where 2007.5 is too long
  const readable = [plain, sparse].find((labelling) => fits(labelling, 5));
  return readable ?? others.find((labelling) => fits(labelling, 4)) ?? plain;
}
