"""The libraries that the page lacks can be imported, and say so when they are used.

So the course's modules load unchanged, and all that needs only NumPy works.
"""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

from course_tools.site.in_page import numerics
from course_utils.settings import tr

ABSENT = {"scipy", "sklearn", "pandas", "matplotlib", "PIL", "tqdm", "charset_normalizer"}
ABSENT |= {"IPython", "anywidget"}


class _Absent(type):
    """Any name in an absent library. It is a class, so that it can be a base or an annotation."""

    def __getattr__(cls, name: str) -> Any:
        return _absent(cls.__module__, name)

    def __call__(cls, *_: Any, **__: Any) -> NoReturn:
        library = vars(cls.__mro__[-2])["__module__"].split(".")[0]
        raise ImportError(
            tr(
                f"this needs {library}, and the page has only NumPy. "
                "It works in the notebook, which you can download under the lesson's title.",
                f"这需要 {library}，而本页面只有 NumPy。请在笔记本中运行，下载链接在本课开头。",
            )
        )


def _absent(module: str, name: str) -> _Absent:
    if name.startswith("_"):
        raise AttributeError(name)
    return _Absent(name, (), {"__module__": module})


def _supplied(module: str) -> dict[str, Any]:
    """The few names that must work: as the course's modules load, or in an explorer."""
    match module:
        case "IPython":
            return {"get_ipython": lambda: None}
        case "anywidget":
            from ipywidgets import DOMWidget

            return {"AnyWidget": DOMWidget}
        case "sklearn.utils.metaestimators":
            return {"available_if": lambda check: lambda method: method}
        case "sklearn.model_selection":
            return {"StratifiedKFold": numerics.StratifiedKFold}
        case "scipy.optimize":
            return {"nnls": numerics.nnls}
    return {}


class _Importer:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name.split(".")[0] not in ABSENT:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        vars(module).update(_supplied(name), __getattr__=lambda key: _absent(name, key))


def install() -> None:
    sys.meta_path.insert(0, _Importer())  # type: ignore[arg-type]
