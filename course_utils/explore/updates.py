"""PLA and pocket, update by update."""

from itertools import islice

import ipywidgets as widgets
import numpy as np

from course_utils import datasets
from course_utils.explore.controls import choice, draws, slider
from course_utils.explore.explorer import Explorer, frames
from course_utils.explore.marks import SQUARE, Data, conic, mark, path, points
from course_utils.maths import solvers
from course_utils.maths.transforms import phi
from course_utils.settings import tr

UPDATES = 100


def _state(t: int, step: solvers.Step) -> str:
    w = ", ".join(f"{weight:.2f}" for weight in step.w).replace("-", "−")
    if step.row is None:
        return tr(
            f"After {t} updates w = ({w}). No mistake is left: PLA stops.",
            f"更新 {t} 次后 w = ({w})。已经没有错误，PLA 停止。",
        )
    return tr(
        f"After {t} updates w = ({w}). The point in the thick ring is corrected next.",
        f"更新 {t} 次后 w = ({w})。下一步将纠正粗圆圈中的点。",
    )


def _run(data: str, seed: int) -> Data:
    generate = datasets.circle if data == "circle" else datasets.noisy_line
    X, y = generate(40, noise=0.1 * (data == "noisy"), rng=seed)
    steps = list(islice(solvers.pla_steps(phi(X, 1), y, np.zeros(3)), UPDATES + 1))
    errors = np.array([solvers.mistakes(step.scores, y) for step in steps]) / len(y)
    t_all = np.arange(len(steps))
    chart = {"xlim": [-2, max(len(steps), 10) + 1], "ylim": [-0.02, 1], "title": "E_in"}
    chart |= {"xlabel": "t", "ylabel": "E_in"}
    scenes = []
    for t, step in enumerate(steps):
        kept = int(errors[: t + 1].argmin())
        marks = [
            conic(step.w, fill=True),
            conic(steps[kept].w, color="purple", dash=True),
            "points",
        ]
        marks.append(mark("rings", X[(step.scores > 0) != (y > 0)].round(4)))
        if step.row is not None:
            marks.append(mark("rings", X[[step.row]], size=10, width=2.5))
        now = path([[t, -1.0], [t, 0.8]], color="grey", width=1)
        panels = [
            {**SQUARE, "title": f"t = {t}", "marks": marks},
            {**chart, "marks": [now, "curves"]},
        ]
        score = tr(
            f"E_in: PLA {errors[t]:.3f}, pocket (dashed) {errors[kept]:.3f}",
            f"E_in：PLA {errors[t]:.3f}，口袋算法（虚线）{errors[kept]:.3f}",
        )
        scenes.append({"panels": panels, "text": [_state(t, step), score]})
    curves = [
        path(np.c_[t_all, errors], label="PLA", width=1),
        path(
            np.c_[t_all, np.minimum.accumulate(errors)], label="pocket", color="purple", dash=True
        ),
    ]
    return frames(scenes, "step", points=[points(X, y)], curves=curves)


def perceptron() -> Explorer:
    """PLA and pocket: move `step`, or press `play`. `data` and `seed` pick the points."""
    step = slider(tr("update t", "更新次数 t"), 3, 0, UPDATES)
    play = widgets.Play(value=step.value, min=0, max=UPDATES, interval=350)
    widgets.link((play, "value"), (step, "value"))
    sets = {
        "separable": tr("separable", "线性可分"),
        "noisy": tr("10% noise", "10% 噪声"),
        "circle": tr("circle", "圆"),
    }
    data = choice(tr("data", "数据"), sets, "separable")
    controls = {"step": step, "play": play, "data": data, **draws(2)}

    def compute(data: str, seed: int) -> Data:
        run = _run(data, seed)
        step.max = play.max = len(run["frames"]) - 1
        return run

    return Explorer("perceptron", controls, compute, live=["step"], refit=["data", "seed"])
