{% macro quotas(source, n=none, share=none, by=none, seed=0, allocation='proportional', min_per_stratum=none, max_per_stratum=none, bins=none) %}
{%- set request = assay._sample_request(source, n, share, by, none, seed, allocation, min_per_stratum, max_per_stratum, bins, macro='quotas') -%}
with
{{ assay._keyed_steps(request, ['1 as assay_count']) }},

{{ assay._strata_step(request, 'assay_draw_keyed') }},

{{ assay._sample_quota_steps(request) }},

-- The quotas, with a label for each stratum.
assay_sample_labelled as (
    select {{ assay._label_of(request.strata) }} as stratum,
        assay_size as n, assay_quota as quota, greatest(assay_asked - assay_size, 0) as shortfall
    from assay_sample_quotas
),

{{ assay._fault_step(assay._sample_guards(request)) }}

select * from assay_sample_labelled
where {{ assay._no_faults() }}
order by {{ assay._sorted_text('stratum') }}
{% endmacro %}
