"""The article's Markdown as a PDF, set by Typst with the fonts that it carries."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import typst
from markdown_it.token import Token

# What each of Markdown's tokens, and each of the article's few HTML tags, is in article.typ.
_MARKUP = {
    **{"paragraph_open": "", "paragraph_close": "\n\n", "softbreak": " "},
    **{"strong_open": "#strong[", "em_open": "#emph[", "blockquote_open": "#notice["},
    **{"bullet_list_open": "#list(", "bullet_list_close": ")\n\n"},
    **{"ordered_list_open": "#enum(", "ordered_list_close": ")\n\n"},
    **{"list_item_open": "[", "list_item_close": "],"},
    **{"table_open": "#rows(", "table_close": ")\n\n", "tr_open": "(", "tr_close": "),"},
    **dict.fromkeys(("thead_open", "thead_close", "tbody_open", "tbody_close"), ""),
    **{"th_open": "[", "th_close": "],", "td_open": "[", "td_close": "],"},
    **dict.fromkeys(("strong_close", "em_close", "link_close"), "]"),
    **dict.fromkeys(("heading_close", "blockquote_close"), "]\n\n"),
    **{"<figure>": "#captioned[", "<figcaption>": "][", "</figcaption>\n</figure>": "]\n\n"},
    **{"<figure>\n<figcaption>": "#titled[", "</figcaption>": "][", "</figure>": "]\n\n"},
    '<figure class="floating">': "#floating[",
    **{"<br>": "#linebreak()", "<sub>": "#sub[", "</sub>": "]", "<sup>": "#super[", "</sup>": "]"},
}


def typeset(tokens: Iterable[Token], find_image: Callable[[str], Path]) -> bytes:
    """Return a PDF that holds no date, so that the same article gives the same bytes."""
    style = files("itemfair.studies.article").joinpath("templates/article.typ").read_text("utf-8")
    with TemporaryDirectory() as folder:  # Typst reads only below one folder

        def place(image: str) -> str:
            copy = Path(folder, image.replace("/", "-"))
            shutil.copyfile(find_image(image), copy)
            return copy.name

        source = Path(folder, "article.typ")
        source.write_text(style + "".join(_markup(tokens, place)), "utf-8")
        return typst.compile(source, ignore_system_fonts=True)


def _markup(tokens: Iterable[Token], place: Callable[[str], str]) -> Iterator[str]:
    for token in tokens:
        match token.type:
            case "inline":
                yield from _markup(token.children or (), place)
            case "text":
                yield f"#{_string(token.content)}"
            case "code_inline":
                yield f"#raw({_string(token.content)})"
            case "fence":  # only our own templates can write one
                yield f"#numbered({_string(token.info)}, $ {token.content} $)\n\n"
            case "heading_open":
                level = int(token.tag[1]) - 1
                yield f"#heading(level: {level})[" if level else "#headline["
            case "link_open":
                yield f"#link({_string(str(token.attrs['href']))})["
            case "image":
                path = _string(place(str(token.attrs["src"])))
                yield f"#picture({path}, {_string(token.content)})"
            case "html_block" | "html_inline":
                yield _MARKUP[token.content.strip()]
            case _:
                yield _MARKUP[token.type]


def _string(text: str) -> str:
    """Quote text, so that none of it is taken for Typst's markup."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
