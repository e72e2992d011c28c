"""Labels the calls of a C or C++ repository with clang, for bench/call-graph.ts.

    pip install libclang
    python bench/labels/label-c.py REPOSITORY 'src/**/*.cc'... -- -std=c++17 -Iinclude > LABELS/NAME.tsv

Each pattern names translation units, which are compiled in the repository with the flags after `--`. A row is a call
of a function, a method or a constructor whose name is written where it is called. That leaves out operators, implicit
conversions, calls through pointers, calls that a macro's body makes, and calls in a template that depend on its
arguments. The target is the definition, or the declaration of a pure virtual method.
"""
import glob
import os
import subprocess
import sys

from clang.cindex import CursorKind, Diagnostic, Index, conf

FUNCTIONS = {
    CursorKind.FUNCTION_DECL,
    CursorKind.CXX_METHOD,
    CursorKind.CONSTRUCTOR,
    CursorKind.FUNCTION_TEMPLATE,
}
NAMES = {CursorKind.DECL_REF_EXPR, CursorKind.MEMBER_REF_EXPR, CursorKind.TYPE_REF, CursorKind.TEMPLATE_REF}

sources = {}
definitions = {}
defined_names = set()
calls = {}


def path_of(cursor):
    """The path of a cursor's file in the repository, or None."""
    file = cursor.location.file
    path = file and os.path.relpath(file.name)
    return path if path and not path.startswith("..") else None


def is_spelled(cursor, name):
    """Whether the source has a name at a cursor, which it does not where a macro produced that."""
    path = path_of(cursor)
    if path and path not in sources:
        with open(path, "rb") as file:
            sources[path] = file.read()
    if not path or not name.isidentifier():
        return False
    text = sources[path][cursor.location.offset :][: len(name) + 1].decode(errors="replace")
    return text.startswith(name) and (text == name or not text.isidentifier())


def written(function):
    """The function as the source has it, given an instance of a template."""
    template = conf.lib.clang_getSpecializedCursorTemplate(function)
    is_instance = template is not None and template.location == function.location
    return written(template) if is_instance else function


def name_of(function):
    return function.spelling.split("<")[0]


def name_in(call, name):
    """The part of a call that names what it calls."""
    for child in call.get_children():
        if child.kind in NAMES and is_spelled(child, name):
            return child
        if child.kind in (CursorKind.UNEXPOSED_EXPR, CursorKind.PAREN_EXPR):
            return name_in(child, name)
    return None


def note_call(call, parent):
    callee = call.referenced
    if callee is None or callee.kind not in FUNCTIONS:
        return
    name = name_of(callee)
    if callee.kind == CursorKind.CONSTRUCTOR:
        if callee.is_copy_constructor() or callee.is_move_constructor():
            return
        # The name of the type is in `T(…)`, or around the call in `new T(…)` and `T t(…)`. `T t;` has no call in it.
        is_explicit = sources.get(path_of(call), b"")[call.extent.end.offset - 1 :][:1] in (b")", b"}")
        is_around = parent.kind in (CursorKind.CXX_NEW_EXPR, CursorKind.CXX_FUNCTIONAL_CAST_EXPR, CursorKind.VAR_DECL)
        holder = parent if is_around else call
        types = [child for child in holder.get_children() if child.kind in (CursorKind.TYPE_REF, CursorKind.TEMPLATE_REF)]
        token = next((child for child in types if is_explicit and is_spelled(child, name)), None)
    else:
        token = name_in(call, name)
    if token is not None:
        site = (path_of(token), token.location.line, name)
        calls.setdefault(site, set()).add((written(callee).get_usr(), path_of(callee) is not None))


def visit(cursor, parent):
    if cursor.kind in FUNCTIONS:
        is_abstract = cursor.kind == CursorKind.CXX_METHOD and cursor.is_pure_virtual_method()
        has_body = cursor.is_definition() and not cursor.is_default_method()
        if (has_body or is_abstract) and is_spelled(cursor, name_of(cursor)):
            definitions.setdefault(cursor.get_usr(), set()).add((path_of(cursor), cursor.location.line))
            defined_names.add(name_of(cursor))
    elif cursor.kind == CursorKind.CALL_EXPR:
        note_call(cursor, parent)
    for child in cursor.get_children():
        visit(child, cursor)


def label(units, flags):
    # The wheel has no headers of its own, such as stddef.h.
    builtins = subprocess.check_output(["clang", "-print-resource-dir"], text=True).strip()
    visited = set()
    for unit in units:
        parsed = Index.create().parse(unit, [*flags, "-isystem", f"{builtins}/include"])
        errors = [error for error in parsed.diagnostics if error.severity >= Diagnostic.Error]
        if errors:
            print(f"Left out {unit}: {errors[0].spelling}", file=sys.stderr)
            continue
        for cursor in parsed.cursor.get_children():
            place = (path_of(cursor), cursor.location.offset, cursor.spelling)
            if place[0] and place not in visited:
                visited.add(place)
                visit(cursor, parsed.cursor)


def print_rows():
    print("path\tline\tname\ttarget_path\ttarget_line")
    for (path, line, name), callees in sorted(calls.items()):
        # A row cannot tell two callees of one name on one line apart.
        if len(callees) > 1:
            continue
        [(usr, is_internal)] = callees
        targets = definitions.get(usr, set())
        if len(targets) == 1:
            print(path, line, name, *next(iter(targets)), sep="\t")
        elif not targets and not is_internal and name in defined_names:
            print(path, line, name, "-", 0, sep="\t")


if __name__ == "__main__":
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    os.chdir(sys.argv[1])
    sys.setrecursionlimit(10_000)
    label(sorted({unit for pattern in sys.argv[2:end] for unit in glob.glob(pattern, recursive=True)}), sys.argv[end + 1 :])
    print_rows()
