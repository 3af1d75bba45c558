"""Tables for the terminal. Users' text in them is never read as markup."""

from collections.abc import Sequence
from typing import NamedTuple


class Grid(NamedTuple):
    """A table whose first `labels` columns are words and the others figures."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    labels: int = 1


def print_grids(tables: Sequence[Grid]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = 120
    for grid in tables:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for position, name in enumerate(grid.header):
            table.add_column(
                Text(name), justify="left" if position < grid.labels else "right", overflow="fold"
            )
        for row in grid.rows:
            table.add_row(*map(Text, row))
        if grid.title:
            console.print(f"\n{grid.title}", style="bold")
        console.print(table)
        if grid.caption:
            console.print(grid.caption, style="dim")
