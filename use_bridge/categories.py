"""The error categories of the PathOCL paper."""

from enum import StrEnum


class Category(StrEnum):
    """Why a constraint is invalid: the paper's four categories, and everything else."""

    UNDEFINED_OPERATION = "Undefined Operation"
    PARSING_ERROR = "Parsing Error"
    INVALID_SOURCE = "IterExp Invalid Source"
    SIGNATURE_MISMATCH = "Signature Mismatch"
    OTHER = "other"
