{% macro quotas(source, n=none, share=none, by=none, seed=0, allocation='proportional', min_per_stratum=none, max_per_stratum=none, bins=none) %}
{%- set request = assay._sample_request(source, n, share, by, none, seed, allocation, min_per_stratum, max_per_stratum, bins, macro='quotas') -%}
{{ assay._source_steps(request) }},

assay_draw_keyed as (
    {{ assay._keyed_rows(request, '1 as assay_count') }}
),

assay_draw_strata as {{ assay._materialized() }} (
    {{ assay._counted_strata(request, 'assay_draw_keyed') }}
),

assay_draw_quotas as (
    select {{ assay._label_of(request.strata) }} as stratum, assay_size as n, assay_quota as quota, greatest(assay_asked - assay_size, 0) as shortfall
    from (
        {{ assay._sample_quotas(request) }}
    ) as assay_sample_quotas
)

select * from assay_draw_quotas
where {{ assay._all_pass(assay._sample_guards(request)) }}
order by {{ assay._sorted_text('stratum') }}
{% endmacro %}
