"""Self-contained HTML pages: no script, no outside file, and users' text escaped everywhere."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("pathocl_emf.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render_page(title: str, template: str, **context: object) -> str:
    """Fill one of the templates, each of which extends `page.html`."""
    return _environment().get_template(template).render(title=title, **context)
