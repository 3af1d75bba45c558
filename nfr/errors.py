"""The errors of the package."""


class NfrError(ValueError):
    """Data, a template or a stored model cannot be used; the message says which and why."""


class UnavailableError(NfrError):
    """A pretrained model, or the library that runs it, cannot be had."""


def needs_extra(feature: str) -> UnavailableError:
    return UnavailableError(
        f"{feature} needs the `ml` extra; install it with `pip install '.[ml]'` in PathOCL's checkout"
    )
