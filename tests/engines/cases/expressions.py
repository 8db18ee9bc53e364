"""The expressions in macros/engines/, on which every other macro rests."""

import datetime as dt

from tests.engines.case import Query, spelled
from tests.engines.fixtures import AWKWARD, INF, NAN, TEXTS

LITERALS = [
    *filter(None, TEXTS),
    *["\\", "a\\'b\\\\", "\\u0041"],
    *[True, -7, 2**62, 0.1, INF, NAN, dt.date(2024, 2, 29), dt.datetime(2024, 2, 29, 1, 2, 3)],
    dt.datetime(2024, 2, 29, 1, tzinfo=dt.timezone(dt.timedelta(hours=2))),
]


def _of_each_column(macro):
    return f"""
        select id {{% for column in {spelled(AWKWARD.column_names)} %}},
            {{{{ assay.{macro}(assay._identifier(column)) }}}} as c{{{{ loop.index }}}}
        {{% endfor %}} from {{{{ table('awkward') }}}}"""


CASES = [
    Query("fixture_is_loaded_intact", "select * from {{ table('awkward') }}"),
    Query("every_type_as_text", _of_each_column("_as_text")),
    Query("every_type_missing", _of_each_column("_is_missing")),
    Query(
        "literals",
        f"""select 1 as one {{% for value in {spelled(LITERALS)} %}},
            {{{{ assay._as_text(assay._literal(value)) }}}} as c{{{{ loop.index }}}}
        {{% endfor %}}""",
    ),
    Query(
        "composite_key_text",
        "select id, {{ assay._key_text(['part', 'item']) }} as k from {{ table('awkward') }}",
    ),
    Query(
        "text_sorts_by_bytes",
        """select id, row_number() over (order by {{ assay._sorted_text('text_id') }}) as place
        from {{ table('awkward') }}""",
    ),
    Query(
        "failing_shows_the_value",
        """select case when id = 7 then {{ assay._fail(['the key ', 'id', ' is bad.']) }} end as x
        from {{ table('awkward') }}""",
        error="the key 7 is bad",
    ),
    Query("refusal", "{{ assay._source(7, 'split') }}", error="first argument must be a ref"),
]
