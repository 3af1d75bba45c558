"""Tables of sentences as people save them: text, CSV, TSV, xlsx, JSON Lines and ARFF."""

from pathocl_emf.formats.tables.grid import Row, Table, cell_text
from pathocl_emf.formats.tables.reading import read_table
from pathocl_emf.formats.tables.sentences import Sentence, read_sentences, sentences_of
from pathocl_emf.formats.tables.writing import check_table_path, format_csv, write_table

__all__ = [
    "Row",
    "Sentence",
    "Table",
    "cell_text",
    "check_table_path",
    "format_csv",
    "read_sentences",
    "read_table",
    "sentences_of",
    "write_table",
]
