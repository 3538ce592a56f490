"""A tree to text, with only the brackets that it needs."""

from collections.abc import Callable

from prereg.formula.tree import POWER, Expr


def numeral(value: float) -> str:
    """Enough digits to redo a step by hand."""
    return f"{value + 0.0:.10g}"


def show(expr: Expr, lookup: Callable[[str], str] | None = None) -> str:
    """With `lookup`, each name is replaced by its value."""

    def inner(node: Expr, least: int = 0) -> str:
        text = write(node)
        power = POWER.get(node.op, 10)
        negative = least > POWER["compare"] + 1 and power > POWER["*"] and text.startswith("-")
        return f"({text})" if power < least or negative else text

    def listed(node: Expr) -> str:
        return ", ".join([inner(arg) for arg in node.args])

    def write(node: Expr) -> str:
        op, args, power = node.op, node.args, POWER.get(node.op, 0)
        match op:
            case "number":
                return node.written or numeral(node.value)
            case "text":
                return f"'{node.value}'" if '"' in node.value else f'"{node.value}"'
            case "name" | "table":
                return lookup(node.value) if lookup else str(node.written or node.value)
            case "list":
                return f"[{listed(node)}]"
            case "call":
                return f"{node.value}({listed(node)})"
            case "where" | "by":
                return f"{op}={listed(node)}" if len(args) == 1 else f"{op}=[{listed(node)}]"
            case "negate":
                return f"-{inner(args[0], power)}"
            case "not":
                return f"not {inner(args[0], power)}"
            case "if":
                return f"{inner(args[0], 2)} if {inner(args[1], 2)} else {inner(args[2], 1)}"
            case "compare":
                rest = zip(node.value, args[1:], strict=True)
                return inner(args[0], 6) + "".join(f" {sign} {inner(x, 6)}" for sign, x in rest)
            case "^":
                return f"{inner(args[0], power + 1)}^{inner(args[1], power)}"
        return f"{inner(args[0], power + (op == 'in'))} {op} {inner(args[1], power + 1)}"

    return inner(expr)
