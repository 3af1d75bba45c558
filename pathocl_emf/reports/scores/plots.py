"""The plots of an experiment, as SVG images."""

import io
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pathocl_emf.scoring.summary import KS, MethodSummary, Summary
from use_bridge.categories import Category

_STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "font.size": 9,
    "legend.frameon": False,
    "svg.hashsalt": "pathocl",
    # A `$` in a method's name is text, not the start of a formula.
    "text.parse_math": False,
}


class Plot(NamedTuple):
    title: str
    svg: bytes


def plots(summary: Summary, *, correctness: bool) -> list[Plot]:
    """Every plot that has something to show."""
    with matplotlib.rc_context(_STYLE):
        return [Plot(title, _svg(axes)) for title, axes in _draw(summary.methods, correctness)]


def _draw(methods: Sequence[MethodSummary], correctness: bool) -> Iterator[tuple[str, Axes]]:
    colours = {method.name: f"C{position}" for position, method in enumerate(methods)}
    if answering := [method for method in methods if method.most_candidates]:
        for measure in ("validity", "correctness") if correctness else ("validity",):
            title = f"{measure.capitalize()}@K with 95% intervals; dashed lines are the single answer"
            yield title, _at_k(answering, colours, measure)
    if failing := [method for method in methods if method.errors[Category.OTHER].total]:
        yield "Errors of the invalid candidates", _errors(failing, colours)
    if paying := [method for method in methods if method.at_k[-1].prompt_tokens]:
        priced = any(method.at_k[-1].cost for method in paying)
        axes = _axes("K", "cost" if priced else "tokens")
        for method in paying:
            values = [r.cost if priced else r.prompt_tokens + r.completion_tokens for r in method.at_k]
            axes.plot(KS, values, "o-", color=colours[method.name], label=method.name)
        axes.set(xticks=KS, ylim=(0, None))
        yield "What the first K prompts of all cases take", axes
    if covering := [method for method in methods if method.at_k[0].coverage.total]:
        axes = _share_axes("K")
        for method in covering:
            shares = [row.coverage.value for row in method.at_k]
            axes.plot(KS, shares, "o-", color=colours[method.name], label=method.prompts_name)
        axes.set_xticks(KS)
        yield "One of the first K prompts holds every class of the reference", axes
    if prompted := [method for method in methods if method.sizes]:
        yield "Size of the first prompt against the size of the model", _sizes(prompted, colours)


def _axes(across: str, up: str) -> Axes:
    axes = Figure(figsize=(5.2, 3.1), layout="constrained").add_subplot()
    axes.set(xlabel=across, ylabel=up)
    axes.grid(axis="y", color="#e6eaf0")
    return axes


def _share_axes(across: str) -> Axes:
    axes = _axes(across, "")
    axes.set_ylim(0, 1.03)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return axes


def _at_k(methods: Sequence[MethodSummary], colours: dict[str, str], measure: str) -> Axes:
    axes = _share_axes("K")
    for method in methods:
        colour = colours[method.name]
        shares = [getattr(row.scores, measure) for row in method.at_k]
        lows, highs = zip(*(share.interval for share in shares), strict=True)
        axes.plot(KS, [share.value for share in shares], "o-", color=colour, label=method.name)
        axes.fill_between(KS, lows, highs, color=colour, alpha=0.1, linewidth=0)
        axes.axhline(getattr(method.single, measure).value, color=colour, linestyle="--", linewidth=1)
    axes.set_xticks(KS)
    return axes


def _errors(methods: Sequence[MethodSummary], colours: dict[str, str]) -> Axes:
    axes = _share_axes("")
    width = 0.8 / len(methods)
    for position, method in enumerate(methods):
        places = [index - 0.4 + width * (position + 0.5) for index in range(len(Category))]
        shares = [share.value for share in method.errors.values()]
        axes.bar(places, shares, width, color=colours[method.name], label=method.name)
    axes.set_xticks(range(len(Category)), [category.replace(" ", "\n", 1) for category in Category])
    return axes


def _sizes(methods: Sequence[MethodSummary], colours: dict[str, str]) -> Axes:
    axes = _axes("classes in the model", "characters")
    whole = methods[0].sizes
    axes.plot(
        [p.classes for p in whole], [p.whole_model for p in whole], "x", color="#5d677d", label="whole model"
    )
    for method in methods:
        classes, sizes = [p.classes for p in method.sizes], [p.first_prompt for p in method.sizes]
        axes.plot(classes, sizes, "o", markersize=4, color=colours[method.name], label=method.prompts_name)
    axes.set_ylim(0, None)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return axes


def _svg(axes: Axes) -> bytes:
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.legend(loc="outside upper center", ncols=3)
    drawn = io.BytesIO()
    figure.savefig(drawn, format="svg", metadata={"Date": None, "Creator": None})
    return drawn.getvalue()
