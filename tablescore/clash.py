"""Our packages have everyday names, so a program's own module can be imported in place of one."""

from importlib.util import find_spec
from pathlib import Path

_OURS = Path(__file__).resolve().parent.parent


def require_our_own(*packages: str) -> None:
    """Raises ImportError, naming the file that hides one of these packages."""
    for name in packages:
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).resolve().parent != _OURS / name:
            raise ImportError(
                f"{spec.origin} clashes with tablescore's own package {name!r}, and hides it. Rename it, or move it.",
                name=name,
                path=spec.origin,
            )
