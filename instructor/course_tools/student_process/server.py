"""Run a notebook's statements in IPython's shell, and answer the judge's questions about them."""

import ast
import builtins
import inspect
import io
import warnings
from collections.abc import Callable
from contextlib import ExitStack, chdir, redirect_stdout
from dataclasses import astuple
from functools import cache, partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from course_tools.student_process import errors, figures, forgiving, random_state, values
from course_tools.student_process.channel import Channel
from course_tools.student_process.names import split_imports
from course_utils import migrations
from course_utils.homework import own
from course_utils.settings import configure

MAX_PRINTED = 100_000  # characters of one call's output, which a doctest may compare
# What the judge may do with an object that stays here. No comparison is among them.
ARITHMETIC = ["add", "sub", "mul", "truediv", "matmul"]
SPECIAL_METHODS = ["call", "len", "getitem", "setitem", "iter", "next", "instancecheck", "repr"]
SPECIAL_METHODS += ["str", "bool", "int", "float", "index", "round", "abs", "neg", *ARITHMETIC]
_FUNCTIONS: dict[str, Callable] = {
    "getattr": getattr,
    "setattr": setattr,
    "import": import_module,
    "source": inspect.getsource,
    "own": own,
}


def _nothing(*_: Any, **__: Any) -> None:
    pass


def new_shell() -> InteractiveShell:
    """Make a shell that shows nothing, installs nothing, and cannot be left."""
    shell: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.display_pub.publish = shell.system = shell.ask_exit = _nothing  # system is !pip
    for magic in ("pip", "conda", "matplotlib", "timeit", "debug", "pdb"):
        shell.register_magic_function(_nothing, "line_cell", magic)
    shell.user_ns["grader"] = SimpleNamespace(check=_nothing, check_all=_nothing, export=_nothing)
    vars(builtins).update(forgiving.BUILTINS, get_ipython=shell.get_ipython)
    return shell


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < MAX_PRINTED else len(text)


@cache
def _statements(cell: str) -> list[ast.stmt]:
    return list(split_imports(ast.parse(cell).body))


class Server(Channel):
    """The student's end of the channel. The judge asks for a method or a function by its name."""

    def __init__(self, reading: int, writing: int) -> None:
        super().__init__(reading, writing)
        self.shell, self.folder = InteractiveShell.instance(), Path.cwd()
        self.objects: dict[int, Any] = {}  # those that the judge has references to
        self.testing = ExitStack()

    def handle(self, request: str, *arguments: Any) -> Any:
        return (_FUNCTIONS.get(request) or getattr(self, request))(*arguments)

    def refer(self, value: Any) -> list:
        if isinstance(value, type) and issubclass(value, BaseException):
            return ["exception class", *errors.class_names(value)]
        self.objects[id(value)] = value
        kind = type(value)
        methods = [m for m in SPECIAL_METHODS if any(f"__{m}__" in vars(k) for k in kind.__mro__)]
        return ["mine", id(value), errors.class_names(kind), methods]

    def resolve(self, kind: str, *details: Any) -> Any:
        if kind == "yours":
            return self.objects[details[0]]
        if kind == "exception class":
            return errors.find_class(details[0]) or errors.exception_class(details)

        def callback(*arguments: Any, **keywords: Any) -> Any:
            return self.ask("call", details[0], arguments, keywords)

        return callback

    def start(self, language: str, classical_rule: bool) -> None:
        configure(language=language)
        migrations.sweep_uses_classical_rule = classical_rule

    def seed(self, number: int, variable: str | None = None) -> None:
        if variable:
            self.shell.user_ns[variable] = number
        else:
            random_state.seed(number)

    def run(self, cell: str, index: int) -> list[tuple]:
        """Run one statement of a cell. Return the first error that it passed over, if any."""
        module = ast.Module([forgiving.forgiving(_statements(cell)[index])], type_ignores=[])
        name = self.shell.compile.cache(cell)  # so that inspect.getsource finds it
        forgiving.forgiven.clear()
        exec(self.shell.compile(module, name, "exec"), self.shell.user_ns)
        return self.forgiven()

    def forgiven(self) -> list[tuple]:
        """Return the first error that the student's code has passed over since the last call."""
        first = list(forgiving.forgiven)[:1]
        forgiving.forgiven.clear()
        return [astuple(errors.describe(error)) for error in first]

    def end_cell(self) -> None:
        figures.show()

    def begin_tests(self) -> None:
        """Ignore warnings, go to the notebook's own folder, and save the random state.

        A student may have turned warnings into errors, and the cells below must draw the numbers
        that they would have drawn without the tests.
        """
        self.testing.enter_context(chdir(self.folder))
        self.testing.enter_context(warnings.catch_warnings(action="ignore"))
        self.testing.enter_context(np.errstate(all="warn", under="ignore"))
        self.random_state = random_state.save()  # as the last call left it
        self.testing.callback(random_state.restore, self.random_state)
        self.testing.callback(figures.show)

    def end_tests(self) -> None:
        self.testing.close()

    def has(self, name: str) -> bool:
        return name in self.shell.user_ns

    def get(self, name: str) -> list:
        """Return a list of the variable's value, which is empty if it is not defined."""
        return [self.shell.user_ns[name]] if self.has(name) else []

    def write_file(self, name: str, data: bytes) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(data)

    def special(self, method: str, value: Any, *arguments: Any) -> Any:
        """Call a special method: `special("len", rows)` is `len(rows)`."""
        if method == "next":  # as a list, since StopIteration does not cross
            return list(islice(value, 1))
        return getattr(type(value), f"__{method}__")(value, *arguments)

    def call(self, function: Any, arguments: list, keywords: dict, state: tuple | None) -> tuple:
        """Call a function of the student's, starting from this random state if one is given.

        Return its value, its printed text, whether it drew random numbers, and its arguments if it
        changed them.
        """
        snapshot = partial(values.encode, [*arguments, *keywords.values()], self.refer)
        if state:
            random_state.restore(state)
        before, state = snapshot(), state or self.random_state
        with redirect_stdout(_Printed()) as printed:
            value = function(*arguments, **keywords)
        changed = [*arguments, *keywords.values()] if snapshot() != before else None
        self.random_state = random_state.save()
        return value, printed.getvalue(), self.random_state != state, changed
