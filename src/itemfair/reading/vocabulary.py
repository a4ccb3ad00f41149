"""The usual names of columns, the words for a gap, and what cells of each kind look like."""

import re
from collections.abc import Iterable, Sequence

_PERSON = "user|customer|member|reviewer|visitor|listener|reader|person|client|account|profile"
_THING = "item|movie|film|artist|song|track|album|product|book|game|anime|article|video|business"
_USER_ID = f"({_PERSON})(id)?|uid"
_ITEM_ID = f"({_THING})(id)?|iid|asin|isbn|sku"
_ITEM_NAME = f"({_THING})(name|title)|title"
_ITEM_CODE = (
    f"(?!.*(order|line|shipment)itemid).+(item|product)id|({_THING}|stock)(code|key|no|number)"
)
_USER = (
    f"({_PERSON})uniqueid",
    _USER_ID,
    "(buyer|shopper|purchaser)(user)?(id)?",
    f"({_PERSON}|buyer|billing|contact)?e?mail(address|billing)?",
    f"({_PERSON})name",
    f".+(user|customer|visitor)id|({_PERSON})(code|key|no|number)|userpseudoid",
    "buyer(user)?name",
)
_SKU = "(line)?itemsku|(product)?(variant)?sku|(merchant|seller)sku|msku"
_ITEM = _ITEM_ID, _SKU, _ITEM_NAME, _ITEM_CODE, "listingid", "lineitemname"
_MAKER = (
    "((seller|brand|publisher|provider|maker|manufacturer|vendor|supplier|shop|store)s?|author)"
    "(id|name)?"
)
_INDEX = r"|unnamed\d+|index(level\d+)?"  # as pandas writes it
_ANSWER = "relevance", "rating|value"

# Each role's names, as `key` spells them. A pattern serves where no column fits those before it.
NAMES: dict[str, tuple[str, ...]] = {
    # A log of interactions
    "user": _USER,
    "item": _ITEM,
    "value": (
        f"({_THING}|user)?(rating|score)s?|value|weight|stars|overall|label|quantity"
        "|(play|listen|click|view)(s|count)|count",
        "(play|listen|click|view|repeat)times|numrepeat",
        "(lineitem|item|product|net(item)?|ordered(item)?|shipped|dispatched)?(quantity|qty)"
        "(purchased|ordered|shipped|sold)?",
    ),
    "rank": ("rank",),
    "rating": (".*(rating|star)s?|overall",),
    "timestamp": (".*timestamp(ms|utc)?|unix(review)?time|ts|epoch",),
    "date": (  # of the interaction, as against that of a birth or a release
        "(event|rating|review|invoice|order|purchase|transaction|visit|utc)?(date|time|datetime)"
        "(ms|utc)?|(created|rated|played|viewed)(at|on)",
        "(sale|order)(date|created|placed)(at|on|gmt)?|(date|time)(created|ordered)(gmt|utc)?|ordered(at|on)",
        "day|(paid|processed)(at|on)|datepaid|(payments?|paid|shipment)date",
    ),
    "any time": (
        ".*(timestamp|date|datetime)(ms|utc)?|(unix|event|unixreview|review)?time|ts|epoch"
        "|(created|updated|rated|played|viewed)(at|on)?|day|month|year",
    ),
    "event": ("(event|interaction|activity|behaviou?r)(type|name)?|(action|feedback)(type|name)",),
    "status": (".*status|(order)?state|(transaction|order)type",),
    "cancellation": (
        "(is|date)?(cancell?ed|refunded|returned|voided)(at|on|date)?|cancel(lation)?date",
    ),
    "order": ("(amazon)?(order|invoice|receipt|basket)(id|no|number|name)?", "transactionid"),
    "customer": (".*(customer|client|buyer|shopper|member).*",),
    "action": ("action",),  # an event, or a genre's 0 and 1
    "user id": (_USER_ID,),
    "item name": (_ITEM_NAME,),
    "index": (_INDEX,),
    "row number": (f"{_INDEX}|(row)?(id|index|number)|row",),
    # Recommendation lists
    "list user": (*_USER, "q(uery)?(id)?"),
    "list item": (*_ITEM, "doc(id|no)?"),
    "list rank": ("rank", "ranking|position"),
    "list score": (
        "score|pred(iction|icted)?(score|rating)?|est",
        "scores|y(pred|score|hat)|prob(a|ability)?",
        *_ANSWER,
    ),
    "answer": _ANSWER,  # names for a score, but also for what was held out
    "whole list": (
        r"\w*(item|product|article)(id)?(s|list)|rec(ommendation)?s|recommended|pred\w*",
    ),
    "list heading": ("rank|items|itemids|prediction|recommendations",),
    # A table with a row for each item
    "listed item": ("item(id)?", f"id|{_ITEM_ID}", _SKU, _ITEM_CODE, _ITEM_NAME),
    "named item": (f"({_THING})?id|iid|asin|isbn|sku",),
    "item id": (_ITEM_ID,),
    "name": (_ITEM_NAME, "name", _ITEM_ID),
    "group": (
        "group",
        "(group|genre|seller|author|category|categorie|provider|brand|publisher|label)s?(id|name)?",
        _MAKER,
    ),
    "product": ("(url)?handle|parent(sku|id)?",),
    "maker": (_MAKER,),
    "tags": ("genres|tags",),
    "group heading": ("group|genres?|seller|author|category|brand",),
    "ids heading": (*_ITEM, "ids?|(item|product|sku)(id)?s|catalog(ue)?"),
    "only a heading": ("items?(id)?s?|ids?|skus?|.+(id|code)s?",),
    "heading": ("id|name",),
    "rule": ("item|group|at(least|most)",),
}

# How programs write a missing cell. NA is also an id, and a name, so it counts only among codes.
GAPS = frozenset(["", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", r"\N"])
GAPS_AMONG_CODES = GAPS | {"NA"}
NO_NAME = GAPS | {"Null", "(no genres listed)", "(no group)"}
# Ids that stand for nobody or nothing, in lower case
NOT_SET = "(not set)", "(none)", "(not provided)", "(other)", "(unknown)", "(blank)", "(null)"
GUESTS = (
    *("guest", "guest user", "guest customer", "anonymous", "anon", "unknown", "undefined"),
    *("not set", "not logged in", "no customer", "walk-in", "walk in", "walk-in customer", "-"),
    "00000000-0000-0000-0000-000000000000",
)
CANCELLED = re.compile(
    r"(wc-|order[ _-]?|fully[ _-])?(cancell?ed|cancel(lation)?|refund(ed)?|void(ed)?|return(ed)?"
    r"|failed|declined|rejected|expired|chargeback|trash|abandoned|unavailable)([ _-].*)?"
)

# What the cells of each kind look like, in any case
_LOOKS = {
    "number": r"[-+−]?[.,]?\d[\d.,'’\s]*(e[-+]?\d+)?|true|false",
    "yes or no": "y|n|yes|no",
    "several": r"\S*\d\S*( +\S*\d\S*)+",
    "event": "impressions?|shown|exposure|pv|(page|item)?[ _]?view(ed)?|click(ed)?"
    "|(add[ _]?to[ _]?)?cart|purchased?|buy|transaction",
    "date": r"((19|20)\d\d[-/]\d\d[-/]\d\d|\d\d?[/.]\d\d?[/.](19|20)\d\d)([ T]\d.*)?",
    "year": r"(19|20)\d\d",
    "clock": r"\d\d?:\d\d(:\d\d)?\s*([AP]M)?",
    "unix time": r"1[0-7]\d{8}(\d{3})?",
    "rounded time": r"\d([.,]\d{1,5})?e\+?(0?[89]|1\d)",
    "serial": r"[345]\d{4}([.,]\d+)?",  # a spreadsheet's days, from 1982 to 2064
    "moment": r"[1-9]\d{8,18}([.,]\d+)?|\d[.,]\d+e\+?(0?[89]|1\d)|(19|20)\d\d([01]\d[0-3]\d)?"
    r"|\d{1,4}[-/.]\w{1,3}[-/.]\d{2}(\d\d)?([ T].*)?|.*\d:\d\d.*",
}
NUMBER = re.compile(_LOOKS["number"], re.IGNORECASE)


def key(label: object) -> str:
    """Spell a column's name without case, punctuation or RecBole's type."""
    return re.sub(r":(token|float)(_seq)?$|[\W_]", "", str(label).casefold())


def named(labels: Sequence[object], role: str, among: Iterable[int] | None = None) -> list[int]:
    """Return the columns that have the best of a role's names that any has."""
    keys = {at: key(labels[at]) for at in (range(len(labels)) if among is None else among)}
    for pattern in NAMES[role]:
        if found := [at for at, each in keys.items() if re.fullmatch(pattern, each)]:
            return found
    return []


def is_named(label: object, *roles: str) -> bool:
    return any(named([label], role) for role in roles)


def is_usual(label: str) -> bool:
    return is_named(label, "user", "item", "value", "any time", "heading")


def mostly(kind: str, cells: Sequence[str], share: float = 0.5) -> bool:
    """Tell whether at least a share of the filled cells look like this kind."""
    pattern = re.compile(_LOOKS[kind], re.IGNORECASE)
    fits = [bool(pattern.fullmatch(cell.strip())) for cell in cells if cell.strip()]
    return any(fits) and sum(fits) >= share * len(fits)


def counts_rows(cells: Sequence[str]) -> bool:
    return any(list(cells) == [str(at + first) for at in range(len(cells))] for first in (0, 1))
