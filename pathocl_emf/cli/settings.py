"""`pathocl.toml`: defaults for command-line options, kept beside a project's models."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from pathocl_emf.errors import InputError, did_you_mean
from pathocl_emf.source import read_source

FILE_NAME = "pathocl.toml"
# What may stand outside any table, and then holds for every command that has the option.
SHARED = ("engine", "llm", "strategy", "dialect", "checker", "use-home", "column")


def find_settings(folder: Path) -> Path | None:
    """The nearest settings file, in `folder` or above it."""
    return next((path for at in (folder, *folder.parents) if (path := at / FILE_NAME).is_file()), None)


def read_settings(path: Path, commands: Collection[str]) -> dict[str, Any]:
    """The file's content, with a table only for a command and a plain value only for a shared option."""
    import tomllib

    try:
        settings = tomllib.loads(read_source(path).text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(path, f"is not valid TOML: {error}") from error
    settings = {key.replace("_", "-"): value for key, value in settings.items()}
    for key, value in settings.items():
        if isinstance(value, dict) and key not in commands:
            raise InputError(path, f"[{key}] is not a command{did_you_mean(key, commands)}")
        if not isinstance(value, dict) and key not in SHARED:
            hint = did_you_mean(key, SHARED) or "; put it in a command's table, such as [generate]"
            raise InputError(path, f"'{key}' is not a setting of all commands{hint}")
    return settings


def defaults_for(
    command: Any, table: Mapping[str, Any], shared: Mapping[str, Any], path: Path, name: str = ""
) -> dict[str, Any]:
    """The defaults of a command or a group of commands, by parameter name as the parser takes them."""
    if members := getattr(command, "commands", None):
        for key in table if name else ():
            if key not in members or not isinstance(table[key], dict):
                raise InputError(path, f"[{name}] has no setting '{key}'{did_you_mean(key, members)}")
        return {
            key: defaults_for(member, table.get(key, {}), shared, path, f"{name}.{key}".lstrip("."))
            for key, member in members.items()
        }
    options = {flag.lstrip("-"): p for p in command.params for flag in p.opts if flag.startswith("-")}
    chosen = {key: value for key, value in shared.items() if key in SHARED and key in options}
    if name == "score" and chosen.get("checker") == "both":
        # A score rests on one verdict, and where both checkers run, USE's counts.
        chosen["checker"] = "use"
    chosen |= {key.replace("_", "-"): value for key, value in table.items()}
    for key in chosen:
        if key not in options:
            raise InputError(path, f"[{name}] has no setting '{key}'{did_you_mean(key, options)}")
    return {options[key].name: _converted(options[key], key, value, path) for key, value in chosen.items()}


def _converted(option: Any, key: str, value: object, path: Path) -> object:
    import typer

    values = value if isinstance(value, list) and option.multiple else [value]
    if option.type.name in ("path", "file", "directory"):
        values = [path.parent / Path(str(item)).expanduser() for item in values]
    for item in values:
        if isinstance(item, list | dict):
            raise InputError(path, f"'{key}' takes a single value")
        try:
            option.type.convert(str(item), None, None)
        except typer.BadParameter as error:
            raise InputError(path, f"'{key}': {error.message}") from error
    texts = [item if isinstance(item, bool) else str(item) for item in values]
    return texts if option.multiple else texts[0]
