// Ticks that fit beside a panel, whatever the units of the reader's table.

const SUPERSCRIPT = "⁰¹²³⁴⁵⁶⁷⁸⁹";

const written = (value) => String(Number(value.toPrecision(14))).replaceAll("-", "−");
const raised = (n) => String(n).replace(/./g, (c) => SUPERSCRIPT[c] ?? "⁻");

// The same round values written four ways: as they are, or less a power of ten, an offset or both.
function ways([low, high], name, count) {
  const rough = (high - low) / count;
  const power = Math.floor(Math.log10(rough));
  const stride = [1, 2, 5, 10].find((k) => k * 10 ** power >= rough);
  const step = stride * 10 ** power;
  const first = Math.ceil(low / step);
  const steps = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => first + i);
  const way = (label, shown) => ({ label, ticks: steps.map((k) => [k * step, written(shown(k))]) });
  const shifted = `${name} ${first > 0 ? "−" : "+"} ${written(Math.abs(first * step))}`;
  return [
    way(name, (k) => k * step),
    way(`${name} / 10${raised(power)}`, (k) => k * stride),
    way(shifted, (k) => (k - first) * step),
    way(`(${shifted}) / 10${raised(power)}`, (k) => (k - first) * stride),
  ];
}

const fits = ({ ticks }, letters) =>
  ticks.length > 1 && ticks.every(([, text]) => text.length <= letters);

export function axis(limits, name, count) {
  const [plain, ...others] = ways(limits, name, count);
  const [sparse] = ways(limits, name, count / 2); // 2007, 2008 where 2007.5 is too long
  const readable = [plain, sparse].find((way) => fits(way, 5));
  return readable ?? others.find((way) => fits(way, 4)) ?? plain;
}
