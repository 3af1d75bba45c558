import itertools

import pytest

TOPICS = {
    "billing": ("invoice", "refund", "payment", "tax"),
    "shipping": ("parcel", "courier", "pallet", "depot"),
}
FRAMES = ("the {} is checked", "each {} is listed", "a {} is stored", "the {} is shown", "a {} is sent")


@pytest.fixture(scope="session")
def own_rows():
    """(text, label, project) with labels that no shipped classifier knows."""
    return [
        (frame.format(word), label, f"p{FRAMES.index(frame)}")
        for label, words in TOPICS.items()
        for word, frame in itertools.product(words, FRAMES)
    ]


@pytest.fixture
def own_file(tmp_path, own_rows):
    path = tmp_path / "own.csv"
    path.write_text("text,label,project\n" + "".join(",".join(row) + "\n" for row in own_rows))
    return path
