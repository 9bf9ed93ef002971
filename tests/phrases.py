"""Finds every sentence that a page can show."""

import ast
from pathlib import Path

import jinja2

from scoring.city.pieces import BUILDINGS

ROOT = Path(__file__).parent.parent
# Every package that a page's sentences can come from. The command line above them speaks only English.
PACKAGES = ("scoring", "calibration", "vision", "table", "device", "simulator", "web")
TEMPLATE_SUFFIXES = (".html", ".svg", ".txt", ".xml")


def _name(node):
    return getattr(node, "id", getattr(node, "attr", ""))


def _sentence_makers(nodes):
    """Phrase, every error that descends from TablescoreError, and the `__init__` by which one calls its parent."""
    makers = {"Phrase", "TablescoreError"}
    parents = [(node.name, set(map(_name, node.bases))) for node in nodes if isinstance(node, ast.ClassDef)]
    while heirs := {name for name, bases in parents if bases & makers} - makers:
        makers |= heirs
    return makers | {"__init__"}


def _texts(node):
    """A literal string, or those on both sides of a conditional."""
    if isinstance(node, ast.IfExp | jinja2.nodes.CondExpr):
        sides = (node.body, node.orelse) if isinstance(node, ast.IfExp) else (node.expr1, node.expr2)
        return _texts(sides[0]) | _texts(sides[1])
    is_text = isinstance(node, ast.Constant | jinja2.nodes.Const) and isinstance(node.value, str)
    return {node.value} if is_text else set()


def _files(suffixes):
    return [path for package in PACKAGES for path in (ROOT / package).rglob("*") if path.suffix in suffixes]


def _in_code():
    nodes = [node for path in _files([".py"]) for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    makers = _sentence_makers(nodes)
    calls = [node for node in nodes if isinstance(node, ast.Call) and node.args and _name(node.func) in makers]
    return {text for call in calls for text in _texts(call.args[0])}


def _in_templates():
    jinja = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])
    trees = [jinja.parse(path.read_text("utf-8")) for path in _files(TEMPLATE_SUFFIXES)]
    calls = [call for tree in trees for call in tree.find_all(jinja2.nodes.Call)]
    marked = [call for call in calls if getattr(call.node, "name", "") == "_" and call.args]
    return {text for call in marked for text in _texts(call.args[0])}


def templates():
    """The English template of each sentence. A building's name is made into a Phrase from its table."""
    return _in_code() | _in_templates() | set(BUILDINGS.values())
