"""Labels the calls of a Rust library with rustc, for bench/call-graph.ts.

    python bench/labels/label-rust.py REPOSITORY -p CRATE --features full > LABELS/NAME.tsv

The arguments after the repository go to `cargo rustc`. In a copy, every function is marked as deprecated with its own
place as the note, so that the compiler's warnings say what each use means. The MIR says which uses are calls. Calls of
a trait's methods are left out, because neither says which implementation runs.
"""
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FUNCTION = re.compile(r'^\s*(?=(?:pub(?:\([^)]*\))? )?(?:(?:const|async|unsafe|extern "\w+") )*fn (\w+))')
CALLEE = re.compile(
    r"\+ span: (?P<path>[^/\s]\S*):(?P<line>\d+):(?P<start>\d+): (?P=line):(?P<end>\d+)\n"
    r"(?:.*user_ty.*\n)?.*const_: (?P<function>.*fn\(.*)"
)


def mark_functions(root):
    """Returns the names of the functions. No line moves."""
    names = set()
    for path in root.rglob("*.rs"):
        text = path.read_text().replace("allow(deprecated)", "allow(unused)")
        lines = re.sub(r"#\[deprecated[^\]]*\]", lambda old: "\n" * old[0].count("\n"), text).split("\n")
        for at, line in enumerate(lines):
            if match := FUNCTION.match(line):
                names.add(match[1])
                lines[at] = f'#[allow(useless_deprecated)] #[deprecated(note = "at {path.relative_to(root)}:{at + 1}")] {line}'
        path.write_text("\n".join(lines))
    return names


def compile_crate(root, arguments):
    """Returns the targets of each (path, line, name), and leaves the MIR in crate.mir."""
    flags = [f"--emit=mir={root}/crate.mir", "-Zmir-include-spans=on", "-Zmir-opt-level=0", "--cap-lints=warn"]
    output = subprocess.run(
        ["cargo", "rustc", "--lib", "--profile=check", "--message-format=json", *arguments, "--", *flags],
        cwd=root,
        env={**os.environ, "RUSTC_BOOTSTRAP": "1", "RUSTFLAGS": "-Zalways-encode-mir"},
        stdout=subprocess.PIPE,
        text=True,
    ).stdout
    targets = {}
    for message in (json.loads(line).get("message") for line in output.splitlines()):
        if message and message["level"] == "error":
            sys.exit(message["rendered"])
        if match := message and re.search(r"(\w+)`: at (\S+):(\d+)$", message["message"]):
            span = message["spans"][0]
            targets.setdefault((span["file_name"], span["line_end"], match[1]), set()).add((match[2], match[3]))
    return targets


def calls_in(root):
    """The functions, as the MIR spells them, that are called at each (path, line, name)."""
    calls = {}
    for call in CALLEE.finditer((root / "crate.mir").read_text()):
        line = (root / call["path"]).read_text().split("\n")[int(call["line"]) - 1]
        written = re.search(r"(\w+)(?:::<.*>)?$", line[int(call["start"]) - 1 : int(call["end"]) - 1])
        if written and line[int(call["end"]) - 1 :].startswith(("(", "::<")):
            calls.setdefault((call["path"], int(call["line"]), written[1]), set()).add(call["function"])
    return calls


with tempfile.TemporaryDirectory() as folder:
    copy = Path(shutil.copytree(sys.argv[1], f"{folder}/copy"))
    defined = mark_functions(copy)
    found = compile_crate(copy, sys.argv[2:])
    print("path\tline\tname\ttarget_path\ttarget_line")
    for site, callees in sorted(calls_in(copy).items()):
        # A function gets no warning for calling itself, so a call in a function of the same name says nothing.
        above = (copy / site[0]).read_text().split("\n")[: site[1]]
        is_outside = site[2] in defined and re.findall(r"\] .*?\bfn (\w+)", "\n".join(above))[-1:] != [site[2]]
        if len(callees) > 1 or " {<" in min(callees):
            continue
        if len(found.get(site, ())) == 1:
            print(*site, *min(found[site]), sep="\t")
        elif site not in found and is_outside:
            print(*site, "-", 0, sep="\t")
