"""Plant one fault at a time in logreg_ref.py, and list those that its tests let through.

    python3 .ci/mutants.py [FUNCTION ...]

It takes many minutes, so CI does not run it. Set CI=1 to try each fault on the tests' long sweeps.
"""

import ast
import copy
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCE = (ROOT / "logreg_ref.py").read_text(encoding="utf-8")
TIMEOUT = 300  # Seconds. Several times what the tests take, so past it a fault has made them hang.
SWAPS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult,
    ast.Lt: ast.GtE, ast.Gt: ast.LtE, ast.LtE: ast.Gt, ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.And: ast.Or, ast.Or: ast.And,
}  # fmt: skip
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


def replaced(node: ast.expr, wrong: ast.AST) -> str:
    """The module's source, with this fault in place of that node."""
    lines = SOURCE.encode().splitlines(keepends=True)  # The offsets count bytes.
    head = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    tail = b"".join(lines[node.end_lineno - 1 :])[node.end_col_offset :]
    return f"{head.decode()}({ast.unparse(wrong)}){tail.decode()}"


def outside_messages(node: ast.AST) -> Iterator[ast.AST]:
    """Every node under this one, except those in an f-string."""
    yield node
    if not isinstance(node, ast.JoinedStr):
        for child in ast.iter_child_nodes(node):
            yield from outside_messages(child)


def mutants(names: list[str]) -> dict[str, str]:
    """The faulty sources by their descriptions, for these functions and classes or else for all."""
    found = {}
    for definition in ast.parse(SOURCE).body:
        if not isinstance(definition, (ast.FunctionDef, ast.ClassDef)):
            continue
        if names and definition.name not in names:
            continue
        for node in outside_messages(definition):
            for wrong in faults(node):
                place = f"{definition.name} at {node.lineno}:{node.col_offset}"
                label = f"{place}: {ast.unparse(node)} -> {ast.unparse(wrong)}"
                found[label] = replaced(node, wrong)
    return found


def survives(source: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "logreg_ref.py").write_text(source, encoding="utf-8")
        Path(folder, "conftest.py").write_text(CONFTEST)
        Path(folder, "fixtures").symlink_to(ROOT / "fixtures")
        shutil.copy(ROOT / "test_logreg_ref.py", folder)
        command = [sys.executable, "-m", "pytest", "-x", "--assert=plain", "test_logreg_ref.py"]
        try:
            done = subprocess.run(command, cwd=folder, capture_output=True, timeout=TIMEOUT)
        except subprocess.TimeoutExpired:
            return False
        return done.returncode == 0


def main(names: list[str]) -> None:
    if not survives(SOURCE):
        sys.exit("The tests must pass before any fault is planted.")
    planted, caught = mutants(names), 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for label, survived in zip(planted, pool.map(survives, planted.values())):
            if survived:
                print("survived:", label, flush=True)
            else:
                caught += 1
    print(f"{caught} of {len(planted)} faults caught")


if __name__ == "__main__":
    main(sys.argv[1:])
