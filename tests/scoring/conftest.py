import json

import pytest

SHOP = """model Shop
class Item attributes price : Integer  stock : Integer end
class Basket attributes total : Integer end
association Holds between Basket[0..1] role basket  Item[*] role items end
"""
CASES = [
    {"id": "price", "english": "The price of an item is positive.", "ocl": "context Item inv: price > 0"},
    {
        "id": "size",
        "english": "A basket holds up to two items.",
        "ocl": "context Basket inv: items->size() <= 2",
        "alternatives": ["context Basket inv: items->size() < 2"],
    },
    {
        "id": "stock",
        "english": "The stock of an item is not negative.",
        "ocl": "context Item inv: stock >= 0",
    },
    {"id": "total", "english": "A basket's total is fair."},
]


@pytest.fixture
def jsonl(tmp_path):
    def write(name, rows):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / name

    return write


@pytest.fixture
def cases(tmp_path, jsonl):
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / "shop.use").write_text(SHOP)
    return jsonl("cases.jsonl", [{"model": "shop", **case} for case in CASES])


@pytest.fixture
def score(pathocl, cases):
    def call(*options, on=cases, output="jsonl"):
        return pathocl("score", on, "--checker", "embedded", "--format", output, *options)

    return call
