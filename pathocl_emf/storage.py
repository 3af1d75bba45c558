"""Where PathOCL keeps its caches, and how it writes a file without ever leaving half of one."""

import os
import stat
from pathlib import Path

from pathocl_emf.errors import InputError


def cache_dir(*parts: str) -> Path:
    """A folder inside the cache. It may not exist yet, and anything in it can be made again."""
    if chosen := os.environ.get("PATHOCL_CACHE_DIR"):
        return Path(chosen).expanduser().joinpath(*parts)
    from platformdirs import user_cache_path

    return user_cache_path("pathocl", appauthor=False).joinpath(*parts)


def write_atomically(path: str | Path, content: bytes | str) -> None:
    """Replace a file in one step, keeping its permissions and any symbolic link to it. Text is UTF-8."""
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A device or a pipe, such as /dev/stdout, is written to and never replaced.
            Path(path).write_bytes(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(path, f"cannot be written: {(error.strerror or str(error)).lower()}") from error


def read_cached(path: Path) -> bytes | None:
    """A cache entry, or None if there is none to be read."""
    try:
        return path.read_bytes()
    except OSError:
        return None


def write_cached(path: Path, content: bytes | str) -> bool:
    """Store a cache entry and say whether that worked. A full or read-only cache never stops a job."""
    try:
        write_atomically(path, content)
    except InputError:
        return False
    return True
