{# Each of these reads assay_draw_strata (the stratum's columns, assay_stratum, assay_size) and gives a
   row per stratum with assay_size and assay_quota_1..., the rows that it owes each part. #}

{% macro _part_quotas(request) %}
    {% if request.macro == 'split' %}
        {% do return(assay._split_quotas(request)) %}
    {% elif request.macro == 'folds' %}
        {% do return(assay._fold_quotas(request)) %}
    {% endif %}
    {% do return('select ' ~ request.columns | join(', ') ~ ', assay_stratum, assay_size, assay_quota as assay_quota_1, '
        ~ 'assay_size - assay_quota as assay_quota_2\nfrom (\n' ~ assay._sample_quotas(request) ~ '\n) as assay_sample_quotas') %}
{% endmacro %}


{# `template` once for each part, with `#` as its number. #}
{% macro _each_part(count, template, separator=', ') %}
    {% set items = [] %}
    {% for part in range(1, count + 1) %}{% do items.append(template.replace('#', part | string)) %}{% endfor %}
    {% do return(items | join(separator)) %}
{% endmacro %}


{# Parts are filled from the smallest, each by largest remainder over the rows still free. #}
{% macro _split_quotas(request) %}
{%- set columns = request.columns | join(', ') -%}
{%- set last = request.weights | length -%}
with assay_shares as (
    select assay_part, assay_size, (select {{ assay._bigint('sum(assay_size)') }} from assay_draw_strata) as assay_total
    from (values {% for weight in request.weights %}({{ loop.index }}, {{ assay._bigint(weight) }}){{ ', ' if not loop.last }}{% endfor %})
        as assay_weights (assay_part, assay_size)
),

assay_part_sizes as {{ assay._materialized() }} (
    {{ assay._largest_remainder('assay_shares', [], ties='assay_part') | indent }}
),

assay_filled_0 as (
    select {{ columns }}, assay_stratum, assay_size as assay_all, assay_size as assay_free from assay_draw_strata
)
{%- for part in range(1, last) %}
{%- set kept = columns ~ ', assay_stratum, assay_all' ~ assay._each_part(part - 1, ', assay_quota_#', '') %},

assay_free_{{ part }} as (
    select {{ kept }}, assay_free as assay_size,
        (select max(assay_quota) from assay_part_sizes where assay_part = {{ part }}) as assay_total
    from assay_filled_{{ part - 1 }}
),

assay_filled_{{ part }} as (
    select {{ kept }}, assay_quota as assay_quota_{{ part }}, assay_size - assay_quota as assay_free
    from (
        {%- set shared = assay._largest_remainder('assay_free_' ~ part, [], assay._salt('split ties ' ~ part, request.seed)) %}
        {{ (shared if part == 1 else assay._resolved_apart(shared)) | indent(8) }}
    ) as assay_shared
)
{%- endfor %}

select {{ columns }}, assay_stratum, assay_all as assay_size, {{ assay._each_part(last - 1, 'assay_quota_#') }}, assay_free as assay_quota_{{ last }}
from assay_filled_{{ last - 1 }}
{%- endmacro %}


{# Places are dealt to the folds in turn, and each stratum goes on from where the one before it stopped. #}
{% macro _fold_quotas(request) %}
{%- set k = request.labels | length -%}
select {{ request.columns | join(', ') }}, assay_stratum, assay_size
    {%- for fold in range(k) %},
    {{ assay._whole_division('assay_size', k) }} + case when ({{ fold + k }} - assay_start) % {{ k }} < assay_size % {{ k }} then 1 else 0 end as assay_quota_{{ fold + 1 }}
    {%- endfor %}
from (
    select *, ({{ assay._bigint('sum(assay_size) over (order by ' ~ assay._stratum_order(assay._salt('folds ties', request.seed))
        ~ ' rows unbounded preceding)') }} - assay_size) % {{ k }} as assay_start
    from assay_draw_strata
) as assay_dealt
{%- endmacro %}
