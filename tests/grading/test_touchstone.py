import pytest
from tests.grading.test_records import item, write
from tests.grading.touchstone_cases import CASES

import assay


@pytest.mark.parametrize("case", CASES.values(), ids=list(CASES))
def test_the_grade_is_equal_or_the_card_is_refused(tmp_path, case):
    run = write(tmp_path, case.records)
    if case.refusal:
        with pytest.raises(assay.AssayError, match=case.refusal):
            assay.grade(run, case.card)
    else:
        *levels, point = (
            assay.grade(run, case.card).select("at_best, at_least, point").fetchall()[0]
        )
        assert (sorted(set(levels)), point) == case.answer


def test_a_record_with_no_replicate_is_of_replicate_0(tmp_path):
    run = write(tmp_path, [item(1), item(2, replicate=0), item(1, False, replicate=1)])
    assert assay.replicate_spread(run).select("replicates, spread").fetchall() == [(2, 1)]
