"""Plant one fault at a time in logreg_ref.py, and list those that its tests let through.

    python3 .ci/mutants.py [FUNCTION ...]

It takes many minutes, so CI does not run it.
"""

import ast
import copy
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCE = (ROOT / "logreg_ref.py").read_text(encoding="utf-8")
SWAPS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}
SWAPS |= {ast.Lt: ast.GtE, ast.Gt: ast.LtE, ast.LtE: ast.Gt, ast.GtE: ast.Gt, ast.Eq: ast.NotEq}
SWAPS |= {ast.NotEq: ast.Eq, ast.And: ast.Or, ast.Or: ast.And}
# Skip hypothesis's shrinking, and run the quickest tests first.
CONFTEST = """
from hypothesis import Phase, settings
settings.register_profile("blunt", phases=[Phase.explicit, Phase.generate])
settings.load_profile("blunt")
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not any(w in item.name for w in ("known", "refusals", "doctests")))
"""


def faults(node: ast.AST) -> Iterator[ast.AST]:
    """A wrong operator or sign, a dropped term, a swapped branch, or a wrong index."""
    wrong = copy.copy(node)
    if isinstance(wrong, (ast.BinOp, ast.BoolOp)) and type(wrong.op) in SWAPS:
        wrong.op = SWAPS[type(wrong.op)]()
        yield wrong
    if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Sub)):
        yield node.left
    elif isinstance(wrong, ast.Compare) and type(wrong.ops[0]) in SWAPS:
        wrong.ops = [SWAPS[type(wrong.ops[0])](), *wrong.ops[1:]]
        yield wrong
    elif isinstance(node, ast.UnaryOp):
        yield node.operand
    elif isinstance(node, ast.IfExp):
        yield ast.IfExp(node.test, node.orelse, node.body)
    elif isinstance(node, ast.Constant) and type(node.value) is int:
        yield ast.Constant(node.value + 1)


def mutants(names: list[str]) -> Iterator[tuple[str, str]]:
    lines = SOURCE.encode().splitlines(keepends=True)
    for function in ast.parse(SOURCE).body:
        if isinstance(function, ast.FunctionDef) and function.name in (names or [function.name]):
            messages = [n for n in ast.walk(function) if isinstance(n, ast.JoinedStr)]
            in_text = {id(inner) for message in messages for inner in ast.walk(message)}
            for node in ast.walk(function):
                for wrong in faults(node) if id(node) not in in_text else []:
                    head = (
                        b"".join(lines[: node.lineno - 1])
                        + lines[node.lineno - 1][: node.col_offset]
                    )
                    tail = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(
                        lines[node.end_lineno :]
                    )
                    label = f"{function.name}: {ast.unparse(node)} -> {ast.unparse(wrong)}"
                    yield label, f"{head.decode()}({ast.unparse(wrong)}){tail.decode()}"


def survives(source: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "logreg_ref.py").write_text(source, encoding="utf-8")
        Path(folder, "conftest.py").write_text(CONFTEST)
        Path(folder, "fixtures").symlink_to(ROOT / "fixtures")
        shutil.copy(ROOT / "test_logreg_ref.py", folder)
        command = [sys.executable, "-m", "pytest", "-x", "--assert=plain", "test_logreg_ref.py"]
        try:
            return (
                subprocess.run(command, cwd=folder, capture_output=True, timeout=60).returncode == 0
            )
        except subprocess.TimeoutExpired:
            return False


if __name__ == "__main__":
    assert survives(SOURCE), "the tests must pass before any fault is planted"
    planted, caught = list(mutants(sys.argv[1:])), 0
    with ThreadPoolExecutor(2) as pool:
        for (label, _), survived in zip(planted, pool.map(survives, [text for _, text in planted])):
            caught += not survived
            if survived:
                print("survived:", label, flush=True)
    print(f"{caught} of {len(planted)} faults caught")
