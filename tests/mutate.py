"""Makes one small change at a time to a copy of the code, and lists those that no test notices.

    python -m tests.mutate COUNT SEED [AREA ...] [--only MUTANT ...] [--tests PATH ...]

The suite runs once under `coverage`, to learn which tests reach each line. A mutant then faces
only those, the quickest first. It needs `coverage`, and a system with fork().
"""

import argparse
import ast
import json
import os
import random
import re
import shutil
import signal
import sys
import tempfile
import time
import tomllib
from collections import Counter, defaultdict, namedtuple
from contextlib import suppress
from importlib import import_module
from importlib.resources import files
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
AREAS = {
    "engine": ["prereg/engine/**/*.py", "prereg/simulation/**/*.py"],
    "plan": ["prereg/plan/**/*.py"],
    "data": ["prereg/data/**/*.py"],
    "review": ["prereg/review/**/*.py"],
    "wording": ["prereg/report/compose/*.py", "prereg/report/words.py", "prereg/cli/summaries.py"],
}


def both_ways(pairs):
    return {a: b for pair in pairs.split() for a, b in (pair.split("/"), pair.split("/")[::-1])}


OPERATORS = both_ways("Lt/GtE Gt/LtE Eq/NotEq Is/IsNot In/NotIn And/Or Add/Sub Mult/Div")
FUNCTIONS = both_ways("min/max minimum/maximum any/all")
WORDS = both_ways("H1/H0 above/below more/less positive/negative inside/outside")
WORDS |= {"passed": "not passed", "not ": "", "NOT ": "", "no ": "", " < ": " > ", " > ": " < "}
WORD = re.compile("|".join(rf"(?<![\w.-]){x}\b" if x[0].isalpha() else x for x in WORDS))

# `lines` are where to look for tests: none for code that runs on import. `make` gives the new text.
Mutant = namedtuple("Mutant", "name path lines change make")


def swaps(text):
    for found in WORD.finditer(text):
        yield text[: found.start()] + WORDS[found[0]] + text[found.end() :]


def changes(node, wording):
    """Each (field, new value) that makes a mutant of this node."""
    match node:
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                yield "ops", [*ops[:i], getattr(ast, OPERATORS[type(op).__name__])(), *ops[i + 1 :]]
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign() if type(node.op).__name__ in OPERATORS:
            yield "op", getattr(ast, OPERATORS[type(node.op).__name__])()
        case ast.UnaryOp(op=ast.Not()):
            yield "operand", ast.UnaryOp(ast.Not(), node.operand)
        case ast.Constant(value=bool(value)):
            yield "value", not value
        case ast.Constant(value=int(value) | float(value)):
            yield "value", value + 1 if abs(value) < 10 and value % 1 == 0 else value * 2
        case ast.Constant(value=str(value)) if wording and not value.isidentifier():
            yield from (("value", new) for new in swaps(value))
        case ast.Call(func=ast.Name(id=name)) if name in FUNCTIONS:
            yield "func", ast.Name(FUNCTIONS[name])
        case ast.Call(func=ast.Attribute(attr=name)) if name in FUNCTIONS:
            yield "func", ast.Attribute(node.func.value, FUNCTIONS[name])


def nodes(node, statement=None, in_function=False):
    """Each node but docstrings, with the lines that run when it does."""
    statement = node if isinstance(node, ast.stmt) else statement
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if hasattr(node, "lineno"):
        yield node, (node.lineno, statement.lineno) if in_function else ()
    for child in ast.iter_child_nodes(node):
        is_body = isinstance(node, ast.FunctionDef) and child in node.body
        yield from nodes(child, statement, in_function or is_body)


def python_mutants(text, wording):
    tree = ast.parse(text)

    def written(part, node, field, value):
        old = getattr(node, field)
        setattr(node, field, value)
        new = ast.unparse(part)
        setattr(node, field, old)
        return new

    for node, lines in nodes(tree):
        for change in changes(node, wording):
            words = f"{ast.unparse(node)[:90]} -> {written(node, node, *change)[:90]}"
            yield node.lineno, lines, words, lambda edit=(node, *change): written(tree, *edit)


def mutants(area):
    for file in sorted({file for pattern in AREAS[area] for file in ROOT.glob(pattern)}):
        path, text, seen = file.relative_to(ROOT).as_posix(), file.read_text("utf-8"), Counter()
        for line, *rest in python_mutants(text, area == "wording"):
            seen[line] += 1
            yield Mutant(f"{path}:{line}:{seen[line]}", path, *rest)


def make_copy(copy):
    """Folders that are packaged from outside prereg/ are linked in, to outrank installed ones."""
    unwanted = shutil.ignore_patterns(".venv", ".git", "__pycache__", ".*_cache", "*.egg-info")
    shutil.copytree(ROOT, copy, ignore=unwanted)
    settings = tomllib.loads((copy / "pyproject.toml").read_text("utf-8"))
    for package, folder in settings["tool"]["setuptools"].get("package-dir", {}).items():
        if not (link := copy / package.replace(".", "/")).exists():
            link.symlink_to(copy / folder)


def in_child(copy, seconds, work, *arguments):
    """The exit code of `work`, run quietly in the copy. It is negative if time ran out."""
    sys.stdout.flush()
    if not (child := os.fork()):
        code = 1
        try:
            os.setsid()
            signal.alarm(seconds)
            os.chdir(copy)
            with open(copy.parent / "log", "w") as log:
                os.dup2(log.fileno(), 1)
                os.dup2(log.fileno(), 2)
            sys.path.insert(0, str(copy))
            del sys.modules["tests"]
            os.environ |= {"PYTHONPATH": str(copy), "TMPDIR": str(copy.parent)}
            tempfile.tempdir = None
            code = work(*arguments)
        except BaseException as error:
            print(repr(error))
        finally:
            sys.stdout.flush()
            os._exit(code)
    try:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    finally:
        with suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)


def survey(paths):
    """Runs the tests unmutated, and saves each one's time and the lines that it reaches."""
    import coverage
    import pytest

    seconds, reach, here = {}, defaultdict(dict), Path.cwd()
    tracer = coverage.Coverage(None, include=[f"{here}/prereg/*"])

    class Recorder:
        def pytest_runtest_logstart(self, nodeid):
            tracer.switch_context(nodeid)

        def pytest_runtest_logreport(self, report):
            seconds[report.nodeid] = seconds.get(report.nodeid, 0) + report.duration

    sys.dont_write_bytecode = False
    with tracer.collect():
        code = pytest.main(["-xq", *paths], [Recorder()])
    for package in ("prereg", "prereg.templates"):
        assert Path(str(files(package))).resolve().is_relative_to(here), f"{package} isn't the copy"
    for file in (data := tracer.get_data()).measured_files():
        reach[Path(file).relative_to(here).as_posix()] = data.contexts_by_lineno(file)
    (here.parent / "survey.json").write_text(json.dumps([seconds, reach]))
    return code


def tests_for(mutant, seconds, reach):
    by_line = reach.get(mutant.path, {})
    if mutant.lines:
        found = {test for line in mutant.lines for test in by_line.get(str(line), ())}
        if "" not in found:  # which stands for the time of collection
            return sorted(found, key=seconds.get)
    found = {test for tests in by_line.values() for test in tests} - {""}
    return sorted(found or seconds, key=seconds.get)


def face(tests):
    import pytest

    class Chooser:
        def pytest_collection_modifyitems(self, items):
            by_name = {item.nodeid: item for item in items}
            items[:] = [by_name[test] for test in tests]

    sys.dont_write_bytecode = True
    paths = sorted({test.split("::")[0] for test in tests})
    return pytest.main(["-xq", "--tb=no", "-p", "no:cacheprovider", *paths], [Chooser()])


def is_caught(mutant, copy, seconds, reach):
    if not (tests := tests_for(mutant, seconds, reach)):
        return False
    file, kept = copy / mutant.path, copy.parent / "kept"
    file.rename(kept)
    file.write_text(mutant.make(), "utf-8")
    code = in_child(copy, 20 + int(2 * sum(map(seconds.get, tests))), face, tests)
    kept.replace(file)
    return code != 0


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("count", type=int, help="mutants in all, shared evenly among the areas")
    parser.add_argument("seed", type=int)
    parser.add_argument("areas", nargs="*", help=f"of {', '.join(AREAS)}; by default, all")
    parser.add_argument("--only", nargs="+", help="these mutants, as printed, and no sample")
    parser.add_argument("--tests", nargs="+", default=[], help="these test files, not the suite")
    options, started, chosen = parser.parse_args(), time.monotonic(), {}
    if set(areas := options.areas or list(AREAS)) - set(AREAS):
        parser.error(f"the areas are {', '.join(AREAS)}")
    for i, area in enumerate(areas):
        every = list(mutants(area))
        random.Random(f"{options.seed} {area}").shuffle(every)
        share = len(range(i, options.count, len(areas)))
        chosen[area] = (
            [x for x in every if x.name in options.only] if options.only else every[:share]
        )
    if unknown := set(options.only or ()) - {x.name for each in chosen.values() for x in each}:
        parser.error(f"no such mutants: {' '.join(sorted(unknown))}")

    # Imported once here, and so not again for each mutant.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for library in ("pytest", "scipy.stats", "scipy.integrate", "jsonschema", "yaml"):
        import_module(library)
    caught = Counter()
    with tempfile.TemporaryDirectory() as folder:
        make_copy(copy := Path(folder).resolve() / "copy")
        if in_child(copy, 1800, survey, options.tests):
            sys.exit(f"The unmutated tests fail:\n{(copy.parent / 'log').read_text()}")
        seconds, reach = json.loads((copy.parent / "survey.json").read_text())
        for area, sample in chosen.items():
            for mutant in sample:
                if is_caught(mutant, copy, seconds, reach):
                    caught[area] += 1
                else:
                    print(f"{mutant.name}  {mutant.change}")
            print(f"{area}: {caught[area]} of {len(sample)} caught\n", flush=True)
    total, minutes = sum(map(len, chosen.values())), (time.monotonic() - started) / 60
    print(f"In all: {caught.total()} of {total} caught, in {minutes:.1f} minutes")


if __name__ == "__main__":
    main()
