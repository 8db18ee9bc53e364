{# Finds the last row of each quota without sorting the table. Rows are counted in 256 buckets by the
   top bits of their hash. A running sum finds the bucket in which a quota ends, and only the rows of
   that bucket are ranked. Any row is then placed by comparing it with the cut. #}

{# The rows of `quotas`, with the assay_cut_hash and assay_cut_number of the row that fills each
   assay_quota. `rows` has the partition's columns, assay_hash and assay_number. #}
{% macro _cut_points(rows, quotas, partition) -%}
with
{{ assay._bucket_steps(rows, partition, 'assay_cut_buckets') }},

{{ assay._cut_steps(rows, quotas, partition, 'assay_cut_buckets') }}

select * from assay_cut_points
{%- endmacro %}


{% macro _bucket(hash) %}
    {% do return(assay._shift_right(hash, 24)) %}
{% endmacro %}


{# The step `name`. Given `likely` buckets, the same pass keeps their rows, as assay_cut_kept. #}
{% macro _bucket_steps(rows, partition, name, likely=[]) -%}
{%- set bucket = assay._bucket('assay_hash') -%}
-- The number of rows in each of 256 buckets of the hash.
{{ name }} as {{ assay._materialized() }} (
    select {{ assay._wrapped(partition + [bucket ~ ' as assay_bucket']) }}, count(*) as assay_count
        {%- if likely %},
        {{ assay._gathered(['assay_hash', 'assay_number']) }} filter (where {{ bucket }} in ({{ likely | join(', ') }})) as assay_kept
        {%- endif %}
    from {{ rows }}
    group by {{ range(1, partition | length + 2) | join(', ') }}
)
{%- if likely %},

-- The rows of the buckets in which the cuts are likely to fall.
assay_cut_kept as (
    select {{ assay._wrapped(partition) }}, {{ assay._scattered('assay_kept') }} from {{ name }}
)
{%- endif %}
{%- endmacro %}


{# The steps from _bucket_steps to assay_cut_points. #}
{% macro _cut_steps(rows, quotas, partition, buckets, likely=[]) %}
{%- set cell = partition + ['assay_bucket'] -%}
{%- set bucket = assay._bucket('assay_hash') -%}
{%- set within = 'partition by ' ~ assay._wrapped(partition) ~ ' ' if partition else '' -%}
{%- set columns = assay._wrapped(partition + ['assay_hash', 'assay_number']) -%}
-- The number of rows that come before each bucket.
assay_cut_spans as (
    select {{ assay._wrapped(cell) }}, assay_count,
        {{ assay._bigint('sum(assay_count) over (' ~ within ~ 'order by assay_bucket rows unbounded preceding)') }}
            - assay_count as assay_before
    from {{ buckets }}
),

-- The buckets in which a quota ends.
assay_cut_edges as {{ assay._materialized() }} (
    select distinct assay_cut_spans.*
    from assay_cut_spans
    join {{ quotas }} as assay_wanted on {{ assay._same(partition, 'assay_cut_spans', 'assay_wanted') }}
    where assay_wanted.assay_quota > assay_cut_spans.assay_before
        and assay_wanted.assay_quota <= assay_cut_spans.assay_before + assay_cut_spans.assay_count
),

-- The rows of those buckets.
assay_cut_near as (
    {%- for source in ([rows, 'assay_cut_kept'] if likely else [rows]) %}
    {%- if not loop.first %}
    union all
    {%- endif %}
    select assay_rows.*, assay_edges.assay_before
    from (
        select {{ columns }}, {{ bucket }} as assay_bucket
        from {{ source }}{{ assay._before_join(bucket, 'select distinct assay_bucket from assay_cut_edges') }}
    ) as assay_rows
    {#- With no edge outside the likely buckets, the engine never starts this scan. #}
    join {{ '(select * from assay_cut_edges where assay_bucket not in (' ~ likely | join(', ') ~ '))' if likely and loop.first
        else 'assay_cut_edges' }} as assay_edges on assay_rows.assay_bucket = assay_edges.assay_bucket
        and {{ assay._same(partition, 'assay_rows', 'assay_edges') }}
    {%- endfor %}
),

-- Their places in the draw order.
assay_cut_ranked as (
    select {{ columns }},
        assay_before + {{ assay._draw_rank(cell) }} as assay_rank
    from assay_cut_near
),

-- The last row of each quota. A quota of no rows has a cut before every hash.
assay_cut_points as (
    select assay_wanted.*,
        coalesce(assay_cut_ranked.assay_hash, -1) as assay_cut_hash,
        coalesce(assay_cut_ranked.assay_number, 0) as assay_cut_number
    from {{ quotas }} as assay_wanted
    left join assay_cut_ranked on assay_cut_ranked.assay_rank = assay_wanted.assay_quota
        and {{ assay._same(partition, 'assay_cut_ranked', 'assay_wanted') }}
)
{%- endmacro %}


{# Whether a row comes no later than a cut. #}
{% macro _within_cut(hash, number, cut_hash, cut_number) -%}
    ({{ hash }} < {{ cut_hash }} or ({{ hash }} = {{ cut_hash }} and {{ number }} <= {{ cut_number }}))
{%- endmacro %}
