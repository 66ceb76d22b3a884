"""Make mutants of a solution: copies with one small change, which its tests should notice.

>>> list(mutants("x = a + b"))
['x = a - b', 'x = a', 'x = b', ...]
"""

import ast
from copy import copy

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt, ast.NotEq],
    ast.LtE: [ast.Lt, ast.GtE, ast.Eq],
    ast.Gt: [ast.GtE, ast.Lt, ast.NotEq],
    ast.GtE: [ast.Gt, ast.LtE, ast.Eq],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
}
_CONFUSED = """argmin argmax, min max, maximum minimum, any all, mean sum, mean median, prod sum,
std var, zeros ones, cos sin, radians degrees, pinv transpose, comb perm, abs square, sqrt log,
combinations_with_replacement combinations, X_train X_test, y_train y_test"""
PAIRS = [pair.split() for pair in _CONFUSED.split(",")]


def _with(node, **fields):
    changed = copy(node)
    vars(changed).update(fields)
    return changed


def _confused_with(name):
    return [other for pair in PAIRS if name in pair for other in pair if other != name]


def _replacements(node):
    """Return what might stand by mistake in place of this node."""
    match node:
        case ast.operator() | ast.boolop() | ast.cmpop():
            return [operator() for operator in OPERATORS.get(type(node), [])]
        case ast.Constant(value=bool(value)):
            return [ast.Constant(not value)]
        case ast.Constant(value=int(value)):
            return [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Constant(value=float(value)):
            return [ast.Constant(value * 1.02 + 0.001), ast.Constant(value / 2)]
        case ast.BinOp():
            return [node.left, node.right]
        case ast.BoolOp():
            return node.values
        case ast.UnaryOp():
            return [node.operand]
        case ast.If() | ast.IfExp():
            return [_with(node, test=ast.Constant(value)) for value in (True, False)]
        case ast.Attribute(attr="T"):
            return [node.value]
        case ast.Attribute():
            return [_with(node, attr=name) for name in _confused_with(node.attr)]
        case ast.Name():
            return [_with(node, id=name) for name in _confused_with(node.id)]
        case ast.Call(args=[first, second, *rest]):
            return [first, _with(node, args=[second, first, *rest])]
        case ast.Call(args=[only]):
            return [only]
    return []


def _changed(node):
    """Yield copies of a tree, each with one node replaced or one item of a list dropped."""
    yield from _replacements(node)
    for name, child in ast.iter_fields(node):
        if isinstance(child, ast.AST):
            yield from (_with(node, **{name: new}) for new in _changed(child))
        elif isinstance(child, list):
            for i, item in enumerate(child):
                before, after = child[:i], child[i + 1 :]
                if name in ("body", "keywords", "elts", "ifs"):
                    yield _with(node, **{name: before + after})
                for new in _changed(item):
                    yield _with(node, **{name: [*before, new, *after]})


def _compiles(code):
    try:
        compile(code, "<mutant>", "exec")
    except SyntaxError:
        return False
    return True


def mutants(code):
    """Return each mutant's code, by the lines in which it differs from the original."""
    tree = ast.parse(code)
    original, found = ast.unparse(tree).splitlines(), {}
    for mutant in filter(_compiles, map(ast.unparse, _changed(tree))):
        lines = mutant.splitlines()
        added = [line.strip() for line in lines if line not in original]
        dropped = [f"without {line.strip()}" for line in original if line not in lines]
        if added or dropped:
            found[(added or dropped)[0]] = mutant
    return found


def with_finite_loops(code):
    """Return the code with `while` loops that raise StopIteration after 5,000 turns in all."""
    return "_turns = iter(range(1, 5000))\n" + code.replace("while ", "while next(_turns) and ")
