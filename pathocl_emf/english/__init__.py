"""English that knows no model: the words of identifiers, inflection, numbers and units."""

from pathocl_emf.english.associations import associated
from pathocl_emf.english.identifiers import (
    ABBREVIATIONS,
    abbreviates,
    expand,
    identifier_words,
    split_identifier,
    written_words,
)
from pathocl_emf.english.inflecting import (
    base_form,
    is_plural,
    plural,
    singular,
    stem,
    third_person,
    with_article,
)
from pathocl_emf.english.lists import word_list, word_pairs
from pathocl_emf.english.numbers import Number, find_numbers, plain
from pathocl_emf.english.quantities import Measure, NumberMismatch, NumberUse, number_mismatches, value_for
from pathocl_emf.english.quotations import QUOTATION, quotations
from pathocl_emf.english.units import Unit, convert, unit_of

__all__ = [
    "ABBREVIATIONS",
    "QUOTATION",
    "Measure",
    "Number",
    "NumberMismatch",
    "NumberUse",
    "Unit",
    "abbreviates",
    "associated",
    "base_form",
    "convert",
    "expand",
    "find_numbers",
    "identifier_words",
    "is_plural",
    "number_mismatches",
    "plain",
    "plural",
    "quotations",
    "singular",
    "split_identifier",
    "stem",
    "third_person",
    "unit_of",
    "value_for",
    "with_article",
    "word_list",
    "word_pairs",
    "written_words",
]
