"""The example models, which a wheel carries inside the package and a checkout has beside it."""

from pathlib import Path


def examples_folder() -> Path:
    package = Path(__file__).parent
    return package / "example_models" if (package / "example_models").is_dir() else package.parent / "models"
