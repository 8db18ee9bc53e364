{# Finds the last row of each quota without sorting the table. Rows are counted in 256 buckets by the
   top bits of their hash. A running sum finds the bucket in which a quota ends, and only the rows of
   that bucket are ranked. Any row is then placed by comparing it with the cut. #}

{% macro _bucket(hash) %}
    {% do return(assay._shift_right(hash, 24)) %}
{% endmacro %}


{# The number of rows in each bucket of each partition. #}
{% macro _bucket_counts(rows, partition) -%}
select {% for column in partition %}{{ column }}, {% endfor %}{{ assay._bucket('assay_hash') }} as assay_bucket, count(*) as assay_count
from {{ rows }}
group by {{ range(1, partition | length + 2) | join(', ') }}
{%- endmacro %}


{# CTEs from one pass over `rows`: its _bucket_counts, named `buckets`, and `kept.rows`, which has the rows
   in `kept.buckets` with their `kept.columns`. #}
{% macro _keeping_steps(rows, partition, kept, buckets) -%}
{%- set bucket = assay._bucket('assay_hash') -%}
assay_tallies as {{ assay._materialized() }} (
    select {{ partition | join(', ') }}, {{ bucket }} as assay_bucket, count(*) as assay_count,
        {{ assay._gathered(['assay_hash', 'assay_number'] + kept.columns) }} filter (where {{ bucket }} in ({{ kept.buckets | join(', ') }})) as assay_kept
    from {{ rows }}
    group by {{ range(1, partition | length + 2) | join(', ') }}
),

{{ buckets }} as {{ assay._not_materialized() }} (
    select {{ partition | join(', ') }}, assay_bucket, assay_count from assay_tallies
),

{{ kept.rows }} as (
    select {{ partition | join(', ') }}, {{ assay._scattered('assay_kept') }} from assay_tallies
)
{%- endmacro %}


{# The rows of `quotas`, with the assay_cut_hash and assay_cut_number of the row that fills each
   assay_quota. `rows` has the partition's columns, assay_hash and assay_number. `buckets` names its
   _bucket_counts, if they are at hand. `if_repeated` is evaluated for a ranked row whose number repeats.
   `kept` is as in _keeping_steps. #}
{% macro _cut_points(rows, quotas, partition, buckets=none, if_repeated=none, kept=none) %}
{%- set cell = partition + ['assay_bucket'] -%}
with assay_spans as (
    select {{ cell | join(', ') }}, assay_count,
        {{ assay._bigint('sum(assay_count) over (' ~ ('partition by ' ~ partition | join(', ') if partition else '')
            ~ ' order by assay_bucket rows unbounded preceding)') }} - assay_count as assay_before
    from {{ buckets or '(' ~ assay._bucket_counts(rows, partition) ~ ') as assay_counted' }}
),

assay_edges as {{ assay._materialized() }} (
    select distinct assay_spans.*
    from assay_spans
    join {{ quotas }} as assay_wanted on {{ assay._same(partition, 'assay_spans', 'assay_wanted') }}
    where assay_wanted.assay_quota > assay_spans.assay_before
        and assay_wanted.assay_quota <= assay_spans.assay_before + assay_spans.assay_count
),

assay_near as (
    {%- set columns = partition + ['assay_hash', 'assay_number'] + (kept.columns if kept else []) %}
    {%- for source in ([rows, kept.rows] if kept else [rows]) %}
    {{ 'union all' if not loop.first }}
    select assay_candidates.*, assay_edges.assay_before
    from (
        select {{ columns | join(', ') if kept else '*' }}, {{ assay._bucket('assay_hash') }} as assay_bucket
        from {{ source }}{{ assay._before_join(assay._bucket('assay_hash'), 'select distinct assay_bucket from assay_edges') }}
    ) as assay_candidates
    join (
        {#- With no edge outside the kept buckets, the engine never starts this scan. #}
        select * from assay_edges{{ ' where assay_bucket not in (' ~ kept.buckets | join(', ') ~ ')' if kept and loop.first }}
    ) as assay_edges on assay_candidates.assay_bucket = assay_edges.assay_bucket
        and {{ assay._same(partition, 'assay_candidates', 'assay_edges') }}
    {%- endfor %}
),

assay_ranked as (
    select {% for column in partition %}{{ column }}, {% endfor %}assay_hash, assay_number,
        assay_before + row_number() over assay_draw
        {%- if if_repeated %}
            + case when assay_number = lag(assay_number) over assay_draw then {{ if_repeated }} else 0 end
        {%- endif %} as assay_rank
    from assay_near
    window assay_draw as (partition by {{ cell | join(', ') }} order by assay_hash, assay_number)
)

select assay_wanted.*,
    coalesce(assay_ranked.assay_hash, -1) as assay_cut_hash,
    coalesce(assay_ranked.assay_number, 0) as assay_cut_number
from {{ quotas }} as assay_wanted
left join assay_ranked on assay_ranked.assay_rank = assay_wanted.assay_quota
    and {{ assay._same(partition, 'assay_ranked', 'assay_wanted') }}
{%- endmacro %}


{# Whether a row comes no later than a cut. #}
{% macro _within_cut(hash, number, cut_hash, cut_number) -%}
    ({{ hash }} < {{ cut_hash }} or ({{ hash }} = {{ cut_hash }} and {{ number }} <= {{ cut_number }}))
{%- endmacro %}
