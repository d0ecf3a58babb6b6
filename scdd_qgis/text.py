"""Interface strings. The plugin supplies Qt's translator, so that lower layers need no Qt."""

from __future__ import annotations

from collections.abc import Callable, Iterable

_translate: Callable[[str], str] = str


def use_translator(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def tr(source: str, /, **values: object) -> str:
    """Translate a string literal, then fill in its ``{fields}``."""
    return _translate(source).format(**values)


def listing(items: Iterable[object], most: int = 20) -> str:
    """Join items for a message, cutting a long list short."""
    names = [str(item) for item in items]
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")


def spreadsheet_text(value: object) -> object:
    """Keep a spreadsheet from running a CSV cell's text as a formula."""
    return (
        f"'{value}"
        if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
        else value
    )
