"""Made-up orders in the shapes that shops export: 23 users, 30 items and 157 pairs in each."""

import pandas as pd
import pytest
from helpers import ROOT

from itemfair import (
    ItemfairError,
    from_frame,
    read_interactions,
    read_memberships,
    rerank,
    split,
)
from itemfair.data.dates import as_date
from itemfair.reading.lists import read_lists

pytestmark = pytest.mark.filterwarnings("error::itemfair.errors.ItemfairWarning")

CASES = ROOT / "tests/cases/exports"


def cells(name):
    sep = "\t" if name.endswith("txt") else ","
    return pd.read_csv(CASES / name, sep=sep, dtype=str, keep_default_na=False)


@pytest.fixture(params=["as it is", "Windows", "semicolons", "quoted"])
def saved(request, tmp_path):
    """Return a case, or a table, as some program saves it."""

    def saved(case):
        if request.param == "as it is" and isinstance(case, str):
            return CASES / case
        options = {
            "Windows": {"lineterminator": "\r\n", "encoding": "utf-8-sig"},
            "semicolons": {"sep": ";"},
            "quoted": {"quoting": 1},
        }
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        table = cells(case) if isinstance(case, str) else case
        table.to_csv(path, index=False, **options.get(request.param, {}))
        return path

    return saved


def assert_whole(data):
    assert (*data.matrix.shape, data.matrix.nnz) == (23, 30, 157)
    assert split(data, at="2024-04-13")[1].matrix.nnz == 33


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, {}) for name in ("shopify.csv", "shopify_first_line.csv", "amazon.txt")),
        *((name, {}) for name in ("etsy.csv", "woo_lookup.csv", "serial.csv", "olist.csv")),
        ("shopify_first_line.csv", {"skip_anonymous": True}),
        ("square.csv", {"item": "SKU", "value": "Qty"}),
    ],
)
def test_exports_are_read_whole_with_their_times(saved, name, options):
    assert_whole(data := read_interactions(saved(name), **options))
    assert [as_date(end)[:10] for end in (data.times.min(), data.log().times.max())] == [
        "2024-01-06",
        "2024-05-28",
    ]
    assert_whole(
        from_frame(
            pd.read_csv(saved(name), sep=None, engine="python", encoding="utf-8-sig"), **options
        )
    )


def test_an_orders_number_is_no_items_name(saved):
    for name in "shopify.csv", "amazon.txt":
        assert read_interactions(saved(name)).names["AB-015"] == "Mug no. 15"


@pytest.mark.parametrize(
    ("name", "stop", "options"),
    [
        ("guests.csv", "only '0'.*--skip-anonymous", {"skip_anonymous": True}),
        ("status.csv", "cancelled order is none.*--keep-events", {"keep_events": "completed"}),
        ("feedback.csv", "'feedback_type' holds the events", {"keep_events": "star"}),
    ],
)
def test_rows_that_may_not_count_stop_the_reading(saved, name, stop, options):
    with pytest.raises(ItemfairError, match=stop):
        read_interactions(saved(name))
    assert read_interactions(saved(name), **options).matrix.nnz == 126


def test_an_item_that_is_not_set_is_none(saved):
    data = read_interactions(saved("ga4.csv"))
    assert "(not set)" not in data.items and data.matrix.nnz == 126
    assert data.notes["itemless"] == (cells("ga4.csv").item_id == "(not set)").sum()


@pytest.mark.parametrize(
    "word", ["Guest", "GUEST", "undefined", "anonymous", "-1", "(not set)", "NULL"]
)
@pytest.mark.parametrize("spell", [str, "{}@example.com".format, lambda n: "abcdefghij".join(n)])
def test_other_words_for_a_guest(saved, word, spell):
    table = cells("guests.csv")
    table["customer_id"] = [word if one == "0" else spell(one) for one in table.customer_id]
    with pytest.raises(ItemfairError, match="has no user id"):
        read_interactions(saved(table))
    assert read_interactions(saved(table), skip_anonymous=True).matrix.nnz == 126
    assert word in read_interactions(saved(table), guests="none").users


def test_guests_can_be_named_and_a_keen_user_0_of_a_research_file_is_a_user(saved):
    table = cells("guests.csv")
    counter = table.replace({"customer_id": {"0": "999"}})
    assert read_interactions(saved(counter), guests=999, skip_anonymous=True).matrix.nnz == 126
    research = table[["customer_id", "product_id"]].set_axis(["user_id", "item_id"], axis=1)
    assert "0" in read_interactions(saved(research)).users
    with pytest.raises(ItemfairError, match=r"far more rows than any other .* --guests to 'none'"):
        read_interactions(saved(table))


@pytest.mark.parametrize("word", ["Canceled", "wc-cancelled", "VOIDED", "Returned", "failed"])
@pytest.mark.parametrize("label", ["Order Status", "Financial Status", "item-status"])
def test_other_words_for_a_cancelled_order(saved, word, label):
    table = cells("status.csv")
    table[label] = table.pop("status").map({"completed": "Shipped"}).fillna(word)
    with pytest.raises(ItemfairError, match="--keep-events"):
        read_interactions(saved(table))
    assert read_interactions(saved(table), keep_events="shipped").matrix.nnz == 126
    assert read_interactions(saved(table), event="none").matrix.nnz == 157


@pytest.mark.parametrize(
    ("column", "word"), [("Financial Status", "refunded"), ("Cancelled at", "2024-06-01 10:00")]
)
def test_shopify_marks_a_cancelled_order_only_on_its_first_line(saved, column, word):
    table = cells("shopify.csv")
    gone = table.Name.str.endswith(("1", "5"))
    table.loc[gone & ~table.Name.duplicated(), column] = word
    with pytest.raises(ItemfairError, match="--keep-events"):
        read_interactions(saved(table))
    expected = len(table[~gone].drop_duplicates(["Email", "Lineitem sku"]))
    assert read_interactions(saved(table), keep_events="paid").matrix.nnz == expected


def test_statuses_that_cancel_nothing_stop_nothing(saved):
    table = cells("status.csv").replace(
        {"refunded": "shipped", "cancelled": "processing", "failed": "paid"}
    )
    assert read_interactions(saved(table)).matrix.nnz == 157


@pytest.mark.parametrize("kept", [["Created at"], ["Name", "Paid at"]])
def test_rows_that_may_continue_the_one_above_are_not_skipped_as_guests(saved, kept):
    table = cells("shopify_first_line.csv")
    table["Name"] = table.Name.where(table.Email != "", "")
    table = table[["Email", "Lineitem sku", "Lineitem name", *kept]]
    with pytest.raises(ItemfairError, match="--fill-down"):
        read_interactions(saved(table), skip_anonymous=True)
    assert_whole(read_interactions(saved(table), fill_down=True))
    assert read_interactions(saved(table), fill_down=False, skip_anonymous=True).matrix.nnz == 69


def test_an_id_that_is_new_in_each_order_loses_to_one_that_recurs(saved):
    table = cells("olist.csv").rename(columns={"customer_unique_id": "customer_key"})
    with pytest.raises(
        ItemfairError, match="'customer_id', 'customer_key' could each hold the user"
    ):
        read_interactions(saved(table))
    assert_whole(read_interactions(saved(table), user="customer_key"))


@pytest.mark.parametrize(
    "header",
    [
        "Amazon Order Id,Purchase Date,Buyer Email,Merchant SKU,Shipped Quantity",
        "order_name,day,customer_email,variant_sku,net_quantity",
        "Order Number,Order Date,Email (Billing),SKU,Quantity",
        "order_id,date_created_gmt,billing_email,product_id,product_qty",
    ],
)
def test_the_vendors_other_reports(saved, header):
    table = cells("amazon.txt")[
        ["order-id", "purchase-date", "buyer-email", "sku", "quantity-purchased"]
    ]
    assert_whole(data := read_interactions(saved(table.set_axis(header.split(","), axis=1))))
    assert not data.notes["implicit"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("rounded_time.csv", "lost digits"), ("zero_time.csv", "stands for no time")],
)
def test_times_that_are_none_stop_a_split_by_time(saved, name, cause):
    for data in read_interactions(saved(name)), from_frame(pd.read_csv(CASES / name)):
        assert data.matrix.nnz == 157
        with pytest.raises(ItemfairError, match=cause):
            split(data, by="time")


@pytest.mark.parametrize("never", ["0", "1970-01-01", "1900-01-01", "9999-12-31", "1899-12-30"])
def test_other_spellings_of_no_time(never):
    times = [never, *(["1706695200"] if never == "0" else ["2024-01-31"]) * 2]
    data = from_frame(pd.DataFrame({"user": 1, "item": [1, 2, 3], "timestamp": times}))
    assert "stands for no time" in data.notes["time_problem"]


@pytest.mark.parametrize(
    ("never", "usual"),
    [
        ("0000-00-00 00:00:00", "2024-01-31 10:00:00"),
        ("9999-12-31 23:59:59 UTC", "2024-01-31 10:00:00 UTC"),
        ("1/1/0001 12:00:00 AM", "1/31/2024 10:00:00 AM"),
    ],
)
def test_no_time_in_a_year_that_pandas_may_not_hold(never, usual):
    for times in [never, usual, usual], [usual, usual, never]:
        data = from_frame(pd.DataFrame({"user": 1, "item": [1, 2, 3], "timestamp": times}))
        assert f"{never!r} stands for no time" in data.notes["time_problem"]


def test_a_short_year_that_may_come_first_is_not_guessed():
    def times(*dates):
        return from_frame(
            pd.DataFrame({"user": 1, "item": [1, 2], "date": dates}), time="date"
        ).times

    assert list(map(as_date, times("13.01.24", "28.02.24"))) == ["2024-01-13", "2024-02-28"]
    with pytest.raises(ItemfairError, match="may start with"):
        times("24/01/13", "24/02/28")


@pytest.mark.parametrize(
    ("rule", "name", "both"),
    [
        ("exclude", "gone_respelt.csv", "'155'.*'0155'"),
        ("limits", "floor_respelt.csv", "'955'.*'0955'"),
    ],
)
def test_rules_whose_ids_lost_a_zero(saved, rule, name, both):
    with pytest.raises(ItemfairError, match=both):
        rerank(saved("candidates_padded.csv"), 5, **{rule: saved(name)})


def test_a_vendor_that_stands_only_on_the_first_variant(saved):
    products = cells("products.csv")
    vendors = products.Vendor.replace("", None).ffill().set_axis(products["Variant SKU"])
    with pytest.raises(ItemfairError, match="--fill-groups"):
        read_memberships(saved("variants.csv"))
    assert read_memberships(saved("variants.csv"), fill_down=False).isna().sum() == 20
    for groups in saved("products.csv"), read_memberships(saved("variants.csv"), fill_down=True):
        lists = rerank(CASES / "candidates.csv", 3, groups=groups, max_per_group=1)
        assert lists.groupby(["user", lists["item"].map(vendors)]).size().eq(1).sum() == len(lists)


def test_minus_1_is_padding_and_distances_are_no_scores(saved):
    for source in saved("ann.csv"), pd.read_csv(CASES / "ann.csv"):
        lists = read_lists(source)
        assert len(lists.columns) == (cells("ann.csv").item_id != "-1").sum()
        assert "-1" not in lists.items.astype(str)
    with pytest.raises(ItemfairError, match=r"rise down every list.*--rank"):
        read_lists(saved("distances.csv"))
    nearest = read_lists(saved("distances.csv"), rank="score")
    assert nearest.top(5).tolist() == read_lists(CASES / "candidates.csv").top(5).tolist()
    distances = pd.read_csv(CASES / "distances.csv").groupby("user").head(5).score.to_numpy()
    with pytest.raises(ItemfairError, match="rise down every list"):
        read_lists((nearest.top(5), distances.reshape(-1, 5)))


def test_recboles_genres_stand_between_spaces(tmp_path):
    (tmp_path / "films.item").write_text("item_id:token\tclass:token_seq\n1\tWar Drama\n2\tDrama\n")
    assert read_memberships(tmp_path / "films.item").tolist() == [["War", "Drama"], "Drama"]
