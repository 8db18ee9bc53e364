{# The query behind sample, split and folds. #}
{% macro _draw(request) -%}
{{ assay._hashing_steps(request, assay._materialized()) }},

{% if request.order -%}
{{ assay._ordered_steps(request) }}
{%- elif request.grouped -%}
{{ assay._group_steps(request) }}
{%- else -%}
{{ assay._cutting_steps(request) }},

assay_draw_placed as (
    select assay_whole_row, {{ 'coalesce(assay_old_part, ' ~ assay._part_by_cuts(request) ~ ')' if request.previous else assay._part_by_cuts(request) }} as assay_part
    from {{ 'assay_draw_known' if request.previous else 'assay_draw_rows' }} as assay_all_rows
    left join assay_draw_cuts on {{ assay._same(request.columns, 'assay_all_rows', 'assay_draw_cuts') }}
)
{%- endif %}

{{ assay._drawn(request, assay._unpacked_row('assay_whole_row'), [assay._draw_guard(request)]) }}
{%- endmacro %}


{# The same draw in two queries, for a caller that can run one before it writes the next. The first
   gives each stratum's cuts. Hashes that are `costly` are held between its passes. #}
{% macro _draw_cuts(request, costly) -%}
{{ assay._hashing_steps(request, assay._materialized() if costly else assay._not_materialized()) }},

{{ assay._cutting_steps(request, assay._likely_buckets(request)) }}

select * from assay_draw_cuts where {{ assay._draw_guard(request) }}
{%- endmacro %}


{# The second gives `columns` of the result. `rows` is assay_draw_rows with whatever `conditions` read:
   for each cut, whether the row is within it. #}
{% macro _draw_by_cuts(request, columns, rows, conditions=none) -%}
{{ assay._hashing_steps(request, assay._not_materialized()) }},

assay_draw_placed as (
    select assay_whole_row, {{ assay._part_by_cuts(request, conditions) }} as assay_part from {{ rows }}
)

{{ assay._drawn(request, columns, []) }}
{%- endmacro %}


{# The last step, over assay_draw_placed: each assay_whole_row with its assay_part. #}
{% macro _drawn(request, columns, conditions) %}
{%- set conditions = conditions + (['assay_part = 1'] if request.macro == 'sample' else []) -%}
select {{ columns }}
{%- if request.macro == 'split' %},
    {%- set labels = [] %}
    {%- for label in request.labels %}{% do labels.append(assay._literal(label)) %}{% endfor %}
    {{ assay._item_at(labels, 'assay_part') }} as split
{%- elif request.macro == 'folds' %},
    cast(assay_part as integer) as fold
{%- endif %}
from assay_draw_placed
{%- if conditions %}
where {{ conditions | join(' and ') }}
{%- endif %}
{%- endmacro %}


{# The CTEs up to assay_draw_rows. `held` says whether later passes reuse the hashes or compute them again. #}
{% macro _hashing_steps(request, held) -%}
{{ assay._source_steps(request) }},

assay_draw_keyed as {{ assay._not_materialized() }} (
    {{ assay._keyed_rows(request, assay._packed_row('assay_draw_source') ~ ' as assay_whole_row') }}{{ assay._computed_once() }}
)
{%- if not request.order %},

assay_draw_rows as {{ held }} (
    select *, {{ assay._row_hash(request) }} as assay_hash from assay_draw_keyed
)
{%- endif %}
{%- endmacro %}


{% macro _source_steps(request) -%}
with assay_draw_source as {{ assay._not_materialized() }} (
    select {{ assay._columns_beside([request.output], request.macro) if request.output else '*' }} from {{ request.source }}
)
{%- set bins = request.strata | selectattr('aggregate', 'defined') | map(attribute='aggregate') | list %}
{%- if bins %},

assay_bin_edges as {{ assay._materialized() }} (
    select {{ bins | join(', ') }} from assay_draw_source
)
{%- endif %}
{%- endmacro %}


{# The source's rows with `kept`, their stratum's columns and, given a key, its columns and assay_number. #}
{% macro _keyed_rows(request, kept) -%}
select {{ kept }}
        {%- for name, sql in request.columns.items() | list + request.get('order', {}).items() | list + assay._key_columns(request.key).items() | list %},
        {{ sql }} as {{ name }}
        {%- endfor %}
        {%- if request.number %},
        {{ request.number }} as assay_number
        {%- endif %}
    from assay_draw_source {{- ' cross join assay_bin_edges' if request.strata | selectattr('aggregate', 'defined') | list }}
{%- endmacro %}


{% macro _row_hash(request) %}
    {% do return(assay._draw_hash('assay_number', assay._salt(request.macro, request.seed))) %}
{% endmacro %}


{# The CTEs assay_draw_strata and assay_draw_quotas, from a relation that has assay_count rows of a stratum in each row. #}
{% macro _quota_steps(request, counts) -%}
assay_draw_strata as {{ assay._materialized() }} (
    {{ assay._counted_strata(request, counts) }}
),

assay_draw_quotas as {{ assay._materialized() }} (
    {{ assay._part_quotas(request) }}
)
{%- endmacro %}


{% macro _counted_strata(request, counts) -%}
select {{ request.columns | join(', ') }}, {{ assay._stratum_identity(request.columns) }} as assay_stratum,
        {{ assay._bigint('sum(assay_count)') }} as assay_size
    from {{ counts }}
    group by {{ request.columns | join(', ') }}
{%- endmacro %}


{# The CTEs up to assay_draw_cuts. A stratum's rows, in draw order, fill its quota for each part in turn.
   The pass that counts also keeps the rows of the `likely` buckets, which may spare a second pass. #}
{% macro _cutting_steps(request, likely=[]) %}
{%- set columns = request.columns | list -%}
{%- set cuts = request.labels | length - 1 -%}
{%- set fault = assay._key_fault(request.key, request.macro) -%}
{%- set kept = none -%}
{%- if likely -%}
{%- set kept = {'rows': 'assay_draw_kept', 'buckets': likely, 'columns': assay._key_columns(request.key) | list} -%}
{{ assay._keeping_steps('assay_draw_rows', columns, kept, 'assay_draw_buckets') }},
{%- else -%}
assay_draw_buckets as {{ assay._materialized() }} (
    {{ assay._bucket_counts('assay_draw_rows', columns) | indent }}
),
{%- endif %}

{{ assay._quota_steps(request, 'assay_draw_buckets') }},

{% if request.previous %}{{ assay._newcomer_steps(request) }},

{% endif -%}
assay_draw_ends as {{ assay._materialized() }} (
    select {{ columns | join(', ') }}, assay_part, case assay_part
        {%- for part in range(1, cuts + 1) %}
        when {{ part }} then {{ assay._newcomers_through(part, cuts + 1) if request.previous else assay._each_part(part, 'assay_quota_#', ' + ') }}
        {%- endfor %} end as assay_quota
    from {{ 'assay_draw_needs' if request.previous else 'assay_draw_quotas' }}
    cross join (values {{ assay._each_part(cuts, '(#)') }}) as assay_parts (assay_part)
),

assay_draw_cuts as (
    select {{ columns | join(', ') }}, max(assay_quota) as assay_size,
        {{ assay._each_part(cuts, 'max(case when assay_part = # then assay_cut_hash end) as assay_cut_hash_#, '
            ~ 'max(case when assay_part = # then assay_cut_number end) as assay_cut_number_#', ',\n        ') }}
    from (
        {% if request.previous -%}
        {{ assay._cut_points('assay_draw_newcomers', 'assay_draw_ends', columns, none, fault) }}
        {%- else -%}
        {{ assay._cut_points('assay_draw_rows', 'assay_draw_ends', columns, 'assay_draw_buckets', fault, kept) }}
        {%- endif %}
    ) as assay_cuts
    group by {{ columns | join(', ') }}
)
{%- endmacro %}


{# A row's part: that of the first of its stratum's cuts that it is within. #}
{% macro _part_by_cuts(request, conditions=none) -%}
    case {%- for part in range(1, request.labels | length) %}
        when {{ conditions[part - 1] if conditions else assay._within_cut('assay_hash', 'assay_number', 'assay_cut_hash_' ~ part, 'assay_cut_number_' ~ part) }} then {{ part }}
    {%- endfor %} else {{ request.labels | length }} end
{%- endmacro %}


{# The buckets in which the cuts of large strata fall, where shares tell that and they are few. #}
{% macro _likely_buckets(request) %}
    {% set shares = request.weights if request.macro == 'split' else [1] * request.labels | length if request.macro == 'folds'
        else [request.share, 1 - request.share] if request.share else [] %}
    {% set buckets = [] %}
    {% for part in range(1, shares | length) %}
        {% set place = 256 * shares[:part] | sum / shares | sum %}
        {% do buckets.extend(range((place - 0.75) | int, (place + 0.75) | int + 1)) %}
    {% endfor %}
    {% do return(buckets if buckets | length <= 12 else []) %}
{% endmacro %}
