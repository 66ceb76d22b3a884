"""Name the curve w̃ᵀΦ₂(x) = 0. explore/js/conic.js does the same in the browser."""

from dataclasses import dataclass
from fractions import Fraction
from math import atan2, copysign, degrees, hypot, sqrt

import numpy as np
from numpy.typing import ArrayLike

from course_utils.maths import arguments
from course_utils.maths.transforms import term_names
from course_utils.settings import tr

# A sum this small beside its terms is what rounding a decimal, or rescaling w, leaves of 0.
ROUNDING = Fraction(4, 10**15)
Pair = tuple[float, float]


@dataclass(frozen=True)
class Conic:
    """A boundary in X space.

    `positive` says where ○ lies: "inside", "outside", "between", "one side", "opposite sectors",
    "everywhere" or "nowhere". The inside of a parabola or hyperbola is the side with a focus.
    `axes` are semi-axes: the longer first, or for a hyperbola the one that meets the curve.
    `angle` is the direction of that axis, of a parabola's axis or of a line, in [0°, 180°).
    """

    kind: str
    positive: str
    centre: Pair | None = None
    axes: Pair | None = None
    angle: float | None = None

    def __str__(self) -> str:
        say = words()
        parts = [say[self.kind], "○ " + say[self.positive]]
        if self.centre:
            parts.append(f"{say['centre']} {_pair(self.centre)}")
        if self.axes and self.kind == "circle":
            parts.append(f"{say['radius']} {_number(self.axes[0])}")
        elif self.axes:
            angle = int((self.angle or 0) + 0.5 + 1e-9) % 180
            parts += [f"{say['semi-axes']} {_pair(self.axes)}", f"{say['angle']} {angle}°"]
        return say[","].join(parts)


def words() -> dict[str, str]:
    """What a conic's description is made of, in the reader's language."""
    return {
        "circle": tr("circle", "圆"),
        "ellipse": tr("ellipse", "椭圆"),
        "hyperbola": tr("hyperbola", "双曲线"),
        "parabola": tr("parabola", "抛物线"),
        "line": tr("line", "直线"),
        "parallel lines": tr("parallel lines", "两条平行直线"),
        "crossing lines": tr("crossing lines", "两条相交直线"),
        "double line": tr("double line", "两条重合直线"),
        "point": tr("point", "一个点"),
        "empty": tr("empty", "没有边界"),
        "plane": tr("plane", "整个平面"),
        "inside": tr("inside", "在内侧"),
        "outside": tr("outside", "在外侧"),
        "between": tr("between", "在两条线之间"),
        "one side": tr("on one side", "在一侧"),
        "opposite sectors": tr("in opposite sectors", "在一对对顶角内"),
        "everywhere": tr("everywhere", "占满平面"),
        "nowhere": tr("nowhere", "不出现（处处是 ×）"),
        "centre": tr("centre", "中心"),
        "radius": tr("radius", "半径"),
        "semi-axes": tr("semi-axes", "半轴"),
        "angle": tr("angle", "倾角"),
        ",": tr(", ", "，"),
    }


def _number(x: float, digits: int = 3) -> str:
    if digits == 3:
        x *= 1 + 1e-9  # so that a tie rounds up, here and in the browser
    return f"{x + 0.0:.{digits}g}".replace("-", "−")


def _pair(pair: Pair) -> str:
    return f"({_number(pair[0])}, {_number(pair[1])})"


def six(w: ArrayLike) -> np.ndarray:
    """Weights for Φ₂. Three weights are those of (1, x₁², x₂²)."""
    w = arguments.finite("w", w)
    if w.shape not in [(3,), (6,)]:
        raise ValueError(
            tr(
                f"w must hold 3 weights, for (1, x₁², x₂²), or 6, for Φ₂; its shape is {w.shape}",
                f"w 必须含 3 个权重（对应 1, x₁², x₂²）或 6 个（对应 Φ₂）；它的形状是 {w.shape}",
            )
        )
    return w if len(w) == 6 else np.array([w[0], 0, 0, w[1], 0, w[2]])


def _term(coefficient: float, name: str, digits: int) -> str:
    number = _number(coefficient, digits)
    if not name:
        return number
    if number == "1":
        return name
    if "e" in number:  # 1e−05 x₁ needs its space
        return f"{number} {name}"
    return number + name


def formula(w: ArrayLike, digits: int = 3) -> str:
    """The score as text, such as "0.6 − x₁² − 2x₂²"."""
    text = ""
    for weight, name in zip(six(w), ["", *term_names(2, 2)[1:]], strict=True):
        if weight > 0:
            sign = " + " if text else ""
        elif weight < 0:
            sign = " − " if text else "−"
        else:
            continue
        text += sign + _term(abs(weight), name, digits)
    return text or "0"


def _sum(*terms: Fraction) -> Fraction:
    total = sum(terms, Fraction())
    return total if abs(total) > ROUNDING * sum(map(abs, terms)) else Fraction()


def _half_turn(angle: float) -> float:
    """The same direction in [0°, 180°), rounded so that 179.999…° is 0°."""
    return round(angle, 12) % 180


def classify_conic(w: ArrayLike) -> Conic:
    """The boundary of sign(w̃ᵀΦ(x)), for 3 weights on (1, x₁², x₂²) or 6 on Φ₂.

    `kind` is circle, ellipse, hyperbola, parabola, line, parallel lines, crossing lines,
    double line, point, empty, or plane when w = 0.
    """
    exact = [Fraction(str(weight)) for weight in six(w)]
    if not any(exact):
        return Conic("plane", "nowhere")
    top = max(map(abs, exact[3:])) or max(map(abs, exact))
    # The score is a x₁² + b x₁x₂ + c x₂² + d x₁ + e x₂ + f.
    f, d, e, a, b, c = (weight / top for weight in exact)
    if not (a or b or c):
        if d or e:
            return Conic("line", "one side", angle=_half_turn(degrees(atan2(d, -e))))
        return Conic("empty", "everywhere" if f > 0 else "nowhere")

    delta = _sum(4 * a * c, -b * b)
    det = _sum(4 * a * c * f, b * d * e, -a * e * e, -c * d * d, -f * b * b)
    up = a + c > 0  # unless delta < 0, the score is then positive far away
    side, all_or_none = ("outside", "everywhere") if up else ("inside", "nowhere")
    steep = degrees(atan2(b, a - c)) / 2  # the direction in which the score curves up most
    flat = _half_turn(steep + 90 if up else steep)
    if not delta:
        if _sum(2 * a * e, -b * d) or _sum(2 * c * d, -b * e):
            return Conic("parabola", side, angle=flat)
        gap = _sum(d * d, e * e, -4 * a * f, -4 * c * f)
        if gap < 0:
            return Conic("empty", all_or_none)
        if gap > 0:
            return Conic("parallel lines", "outside" if up else "between", angle=flat)
        return Conic("double line", all_or_none, angle=flat)

    centre = float(_sum(b * e, -2 * c * d) / delta), float(_sum(b * d, -2 * a * e) / delta)
    height = det / delta  # the score at the centre
    if not height and delta > 0:
        return Conic("point", all_or_none, centre)
    if not height:
        return Conic("crossing lines", "opposite sectors", centre)
    if delta > 0 and (height > 0) == up:
        return Conic("empty", all_or_none)
    large = Fraction(float(a + c) + copysign(hypot(a - c, b), 1 if up else -1)) / 2
    small = delta / 4 / large  # from the eigenvalues' product, which does not cancel
    short, long = (_root(abs(height / eigenvalue)) for eigenvalue in (large, small))
    if delta < 0:
        axes = (short, long) if large * height < 0 else (long, short)
        angle = _half_turn(steep + 90 if height > 0 else steep)
        return Conic("hyperbola", "between" if height > 0 else "inside", centre, axes, angle)
    if not b and not _sum(a, -c):
        return Conic("circle", side, centre, (long, long), 0.0)
    return Conic("ellipse", side, centre, (long, short), flat)


def _root(x: Fraction) -> float:
    half = (x.numerator.bit_length() - x.denominator.bit_length()) // 2  # x itself may overflow
    return sqrt(x / Fraction(4) ** half) * 2.0**half
