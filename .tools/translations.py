"""Bring each i18n/*.ts up to date with the source, list what is untranslated, and compile it."""

from __future__ import annotations

import ast
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "scdd_qgis"
_HEADER = """<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<!-- Machine-translated. After correcting it, run "make translations". -->
"""


def calls(package: Path) -> Iterator[tuple[Path, ast.Call]]:
    for path in sorted(package.rglob("*.py")):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        found = [
            node
            for node in nodes
            if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == "tr"
        ]
        yield from ((path, call) for call in sorted(found, key=lambda call: (call.lineno, call.col_offset)))


def sources(package: Path) -> list[str]:
    """Return each interface string once, in the order of the source."""
    found = []
    for path, call in calls(package):
        if not (call.args and isinstance(call.args[0], ast.Constant)):
            raise ValueError(f"{path}:{call.lineno}: tr needs a string literal.")
        found.append(call.args[0].value)
    return list(dict.fromkeys(found))


def finished(path: Path) -> dict[str, str]:
    return {
        message.findtext("source"): message.findtext("translation")
        for message in ElementTree.parse(path).iter("message")
        if message.findtext("translation") and message.find("translation").get("type") is None
    }


def update(path: Path, wanted: list[str]) -> list[str]:
    """Keep the wanted messages as they are, drafts included; return those still to translate."""
    root = ElementTree.parse(path).getroot()
    context = root.find("context")
    earlier = {message.findtext("source"): message for message in context.iter("message")}
    context[:] = [context.find("name"), *(earlier[s] if s in earlier else _blank(s) for s in wanted)]
    ElementTree.indent(root)
    path.write_bytes(f"{_HEADER}{ElementTree.tostring(root, encoding='unicode')}\n".encode())
    done = finished(path)
    return [source for source in wanted if source not in done]


def _blank(source: str) -> ElementTree.Element:
    message = ElementTree.Element("message")
    ElementTree.SubElement(message, "source").text = source
    ElementTree.SubElement(message, "translation", type="unfinished")
    return message


def main() -> None:
    wanted = sources(PACKAGE)
    for path in sorted((ROOT / "i18n").glob("*.ts")):
        missing = update(path, wanted)
        print(f"{path.name}: {len(missing)} of {len(wanted)} untranslated", *map(repr, missing), sep="\n  ")
        if not shutil.which("lrelease"):
            sys.exit("Compiling needs Qt's lrelease. On Debian or Ubuntu, install qttools5-dev-tools.")
        subprocess.run(["lrelease", "-silent", "-nounfinished", path], check=True)


if __name__ == "__main__":
    main()
