"""Templates, and the images and tables that go inside a self-contained page."""

import base64
import io
import re
import warnings
from typing import Any

import pandas as pd
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, select_autoescape
from matplotlib.figure import Figure

from itemfair import __version__
from itemfair.report import style


def render(template: str, package: str = "itemfair.report", /, **context: Any) -> str:
    """Fill one of a package's templates. In HTML, every value is escaped."""
    return templates(package).get_template(template).render(version=__version__, **context)


def templates(package: str = "itemfair.report") -> Environment:
    """Look in a package's folder `templates`, and then among those that all pages share."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("itemfair.report")]),
        autoescape=select_autoescape(["html"], default_for_string=False),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "cell": cell,
        "name": lambda method: style.look(method).title,
        "f": _number,
        "plain": _plain,
        "anchor": lambda heading: re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-"),
    }
    return environment


def _number(number: float, form: str = ".3f") -> str:
    return format(number, form).replace("-", "−")


def _plain(text: Any) -> str:
    """Keep text from being read as Markdown or HTML, or from ending a table's cell."""
    return re.sub(r"[\\`*_\[\]<|&]", r"\\\g<0>", " ".join(str(text).split()))


def data_uri(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def svg_uri(figure: Figure) -> str:
    buffer = io.BytesIO()
    with warnings.catch_warnings():  # the browser draws the text, with its own fonts
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return data_uri(buffer.getvalue(), "image/svg+xml")


def cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return str(value)


def shown(values: pd.Series, form: str) -> list[str]:
    return ["n/a" if pd.isna(value) else format(value, form) for value in values]
