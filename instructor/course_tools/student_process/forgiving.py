"""Rewrite a statement so that it carries on past a line that needs the student's own machine.

This reaches inside loops and functions. It applies only to imports and to calls whose value is not
used, such as `sns.heatmap(Z)`, since passing over those cannot change an answer.
"""

import ast
from collections import deque

FOREIGN = (ImportError, OSError, EOFError)  # a missing module, file, network or keyboard
forgiven: deque[BaseException] = deque(maxlen=20)
# The rewritten code finds these among the builtins. It calls no function of ours, because a test
# may be watching for calls into this package.
BUILTINS = {"__foreign__": (*FOREIGN, NameError), "__forgive__": forgiven.append}
_TEMPLATE = "try: pass\nexcept __foreign__ as __error__: __forgive__(__error__)"


class _Forgiver(ast.NodeTransformer):
    def _wrapped(self, node: ast.stmt) -> ast.stmt:
        wrapper = ast.parse(_TEMPLATE).body[0]
        assert isinstance(wrapper, ast.Try)
        wrapper.body = [node]
        return wrapper

    visit_Import = visit_ImportFrom = _wrapped

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        return self._wrapped(node) if isinstance(node.value, ast.Call) else node

    def visit_Try(self, node: ast.Try) -> ast.Try:
        return node  # the student has said what to do when it fails


def forgiving(statement: ast.stmt) -> ast.stmt:
    """Rewrite the statement in place. Errors that it passes over are added to `forgiven`."""
    if not isinstance(statement, ast.Try):
        _Forgiver().generic_visit(statement)
    return statement
