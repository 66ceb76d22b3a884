"""The course's explorers. Show one as a cell's last expression.

Each control is an ipywidget and an attribute: `e = explore.degree()`, then `e.Q.value = 5`.
`e.controls` lists them, and `e.readout` is the text under the picture.
"""

from course_utils.explore.costs import cost
from course_utils.explore.degrees import degree, variance
from course_utils.explore.lifts import lift, paraboloid
from course_utils.explore.lines import line, match, weights
from course_utils.explore.own_table import table
from course_utils.explore.shattering import shatter
from course_utils.explore.updates import perceptron

__all__ = ["line", "perceptron", "lift", "paraboloid", "weights", "match"]
__all__ += ["cost", "shatter", "degree", "variance", "table"]
