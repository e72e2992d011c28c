"""Reads a JSON list of paths, and prints each file's functions and methods with a hash of their syntax trees."""

import ast
import hashlib
import json
import sys
from typing import Iterator


class Undocumented(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> "ast.Expr | None":
        is_docstring = isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
        return None if is_docstring else self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.Constant:
        node.kind = None  # The "u" of u"text", which means nothing.
        return node


def functions_in(node: ast.AST, path: str, prefix: str) -> Iterator[dict]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
            name, child.name = child.name, ""
            tree = hashlib.sha256(ast.dump(child).encode()).hexdigest()
            yield {"path": path, "name": prefix + name, "line": child.lineno, "tree": tree}
        else:
            yield from functions_in(child, path, f"{prefix}{child.name}." if isinstance(child, ast.ClassDef) else prefix)


def read(path: str) -> list:
    try:
        with open(path, "rb") as file:
            return list(functions_in(Undocumented().visit(ast.parse(file.read())), path, ""))
    except SyntaxError:
        return []


json.dump([read(path) for path in json.load(sys.stdin)], sys.stdout)
