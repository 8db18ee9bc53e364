import gzip
import json

import pytest
from scipy.stats import norm
from statsmodels.stats.proportion import proportion_confint

import assay


def write(folder, records, name="items.jsonl"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text("".join(json.dumps(record) + "\n" for record in records))
    return folder


def item(id, correct=True, language="en", **more):
    return {
        "item_id": str(id),
        "stratum": {"language": language},
        "outcome": {"correct": correct},
    } | more


def cells(source, **arguments):
    rows = assay.rollup(source, **arguments).to_arrow_table().to_pylist()
    return {(row["metric"], row["stratum"]): row for row in rows}


def counts(source, **arguments):
    return {cell: (row["n"], row["point"]) for cell, row in cells(source, **arguments).items()}


def test_keys_may_first_appear_on_the_last_line(tmp_path):
    last = {"item_id": "z", "stratum": {"zone": "n"}, "outcome": {"ok": False}, "score": {"s": 1.5}}
    run = write(tmp_path, [{"item_id": str(i)} for i in range(30_000)] + [last])
    found = counts(run, by="zone")
    assert (found["ok", "zone=n"], found["s", "overall"]) == ((1, 0), (1, 1.5))


def test_a_missing_key_is_unset_and_a_missing_outcome_is_not_counted(tmp_path):
    records = [item(1), item(2, False, stratum={}), item(3, outcome={}), item(4, None)]
    assert counts(write(tmp_path, records), by="language") == {
        ("correct", "overall"): (2, 0.5),
        ("correct", "language=en"): (1, 1),
        ("correct", "language=(unset)"): (1, 0),
    }


def test_a_repeated_item_is_one_unit(tmp_path):
    run = write(tmp_path, [item(i, i < 2, replicate=r) for i in range(4) for r in range(10)])
    row = cells(run)["correct", "overall"]
    expected = proportion_confint(2, 4, 2 * norm.sf(1.96), "wilson")
    assert (row["estimator"], row["n"], row["effective_n"]) == ("wilson_clustered", 40, 4)
    assert (row["low"], row["high"]) == pytest.approx(expected)


def test_packs_are_rolled_up_pooled_and_apart(tmp_path):
    run = write(tmp_path, [item(1, pack_id="a"), item(2, False, pack_id="b")])
    assert counts(run, by="language") == {
        ("correct", "overall"): (2, 0.5),
        ("correct", "language=en"): (2, 0.5),
        ("correct", "pack_id=a"): (1, 1),
        ("correct", "pack_id=b"): (1, 0),
        ("correct", "pack_id=a, language=en"): (1, 1),
        ("correct", "pack_id=b, language=en"): (1, 0),
    }


def test_names_stay_text_and_apart(tmp_path):
    odd = 'it\'s "a.b" {{ x }}'
    record = item(
        1, outcome={odd: True, "x": True}, score={"X": 3, "confidence": 4}, confidence=0.5
    )
    assert counts(write(tmp_path / "run [1]", [record])) == {
        (odd, "overall"): (1, 1),
        ("x", "overall"): (1, 1),
        ("score.X", "overall"): (1, 3),
        ("score.confidence", "overall"): (1, 4),
    }


def test_a_file_is_told_from_a_flat_one_by_its_first_line(tmp_path):
    write(tmp_path, [{"item_id": 1, "correct": True}])
    marked = b"\xef\xbb\xbf" + json.dumps(item(1)).encode() + b"\r\n\r\n"
    (tmp_path / "saved.jsonl").write_bytes(marked)
    expected = {("correct", "overall"): (1, 1)}
    assert counts(tmp_path / "items.jsonl") == counts(tmp_path / "saved.jsonl") == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"item_id": "2", "outc', "line 2 is not JSON"),
        ('{"outcome": {"correct": true}}', "record 2 .* has no item_id"),
        ('{"item_id": "2", "outcome": {"correct": 0.5}}', "'correct' holds 0.5"),
        ('{"item_id": "2", "outcome": {"correct": "maybe"}}', "line 2.*maybe"),
        ('{"item_id": "2", "outcome": true}', "line 2"),
        (json.dumps(item(2, score={f"s{i}": 1 for i in range(1000)})), "over 1000 names"),
    ],
    ids=range(6),
)
def test_bad_records(tmp_path, line, message):
    (tmp_path / "items.jsonl").write_text(f"{json.dumps(item(1))}\n{line}\n")
    with pytest.raises(assay.AssayError, match=message):
        assay.rollup(tmp_path)


def test_the_command(cli, tmp_path):
    write(tmp_path / "run", [item(1), item(2, False, "ha")])
    cli("rollup", "run", "--by", "language", "--out", "estimates.json")
    written = json.loads((tmp_path / "estimates.json").read_text())
    assert [(row["language"], row["k"]) for row in written] == [(None, 1), ("en", 1), ("ha", 0)]
    assert "no item has the stratum key" in cli("rollup", "run", "--by", "lang", exit=2).stderr
    assert "is an input" in cli("rollup", "run", "--out", "run/items.jsonl", exit=2).stderr
    assert "no records" in cli("rollup", write(tmp_path / "empty", []), exit=2).stderr


def test_grading_a_pack(tmp_path):
    records = [item(i, i < 3, pack_id="ab"[i // 4], score={"s": 1}) for i in range(8)]
    run = write(tmp_path, records)

    def graded(**metric):
        rules = [{"level": "A", "condition": "greater_equal", "threshold": 0}]
        indicators = [{"id": "x", "metric": metric, "assessment": rules}]
        card = {"score_card_name": "c", "levels": ["A"], "indicators": indicators}
        return assay.grade(run, card).select("stratum, point, is_rate").fetchall()[0]

    assert graded(name="correct", pack_id="a") == ("pack_id=a", 0.75, True)
    assert graded(name="s", pack_id="b") == ("pack_id=b", 1, False)
    with pytest.raises(assay.AssayError, match="no item is of the pack 'c'"):
        graded(name="correct", pack_id="c")
    with pytest.raises(assay.AssayError, match="no item has the outcome or score 'right'"):
        graded(name="right")


def test_records_may_be_compressed_or_in_shards(tmp_path):
    records = [item(1), item(2, False, "ha"), item(2, True, "ha")]
    run = write(tmp_path / "run", records)
    (tmp_path / "items.jsonl.gz").write_bytes(gzip.compress((run / "items.jsonl").read_bytes()))
    write(tmp_path / "shards", records[:2], "0.jsonl")
    write(tmp_path / "shards", records[2:], "1.jsonl")
    for source in (tmp_path, tmp_path / "items.jsonl.gz", tmp_path / "shards/*.jsonl"):
        assert cells(source, by="language") == cells(run, by="language")
    (tmp_path / "shards/2.jsonl").write_text('{"item_id": "3", "outc\n')
    with pytest.raises(assay.AssayError, match=r"line 1 of .*2\.jsonl is not JSON"):
        assay.rollup(tmp_path / "shards/*.jsonl")


def test_a_key_may_be_given_in_any_letter_case(tmp_path):
    assert ("correct", "Language=en") in cells(write(tmp_path, [item(1)]), by="Language")
