"""Templates, and the images and tables that go inside a self-contained page."""

import base64
import io
import warnings
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from matplotlib.figure import Figure

from itemfair import __version__
from itemfair.names import name_of

_SYMBOLS = {"rank": "rank", "gamma": "γ", "ridge": "ridge", "beta": "β", "strength": "λ"}


def render(template: str, **context: Any) -> str:
    """Fill a template. In HTML, every value is escaped."""
    environment = Environment(
        loader=PackageLoader("itemfair.report"),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"cell": cell, "name": name_of, "setting": setting}
    return environment.get_template(template).render(version=__version__, **context)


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


def setting(row: Any) -> str:
    """Describe a row of the comparison, such as "rank 64, γ -1"."""
    return ", ".join(f"{s} {row[key]:g}" for key, s in _SYMBOLS.items() if pd.notna(row[key]))


def standings(metrics: pd.DataFrame) -> pd.DataFrame:
    """Lay out one data set's chosen settings for reading, the most accurate first."""
    rows = metrics[metrics.role == "chosen"].sort_values("ndcg", ascending=False, kind="stable")
    titles = {"ndcg": "NDCG", "recall": "Recall", "gini": "Gini", "coverage": "Coverage"}
    lead = "{0.over_vanilla:+.3f} ({0.over_vanilla_low:+.3f} to {0.over_vanilla_high:+.3f})"
    return pd.DataFrame(
        {
            "Method": rows.method.map(name_of),
            "Setting": rows.apply(setting, axis=1),
            **{title: rows[key].map("{:.3f}".format) for key, title in titles.items()},
            "Average popularity": rows.average_popularity.map("{:,.1f}".format),
            "Long-tail share": rows.long_tail_share.map("{:.3f}".format),
            "NDCG less vanilla PCA's (95%)": rows.apply(lead.format, axis=1),
        }
    )
