{% macro quotas(source, n=none, share=none, by=none, seed=0, allocation='proportional', min_per_stratum=none, max_per_stratum=none, bins=none) %}
{%- set request = assay._sample_request(source, n, share, by, none, seed, allocation, min_per_stratum, max_per_stratum, bins, macro='quotas') -%}
with
{{ assay._keyed_steps(request, ['1 as assay_count']) }},

{{ assay._strata_step(request, 'assay_draw_keyed') }},

{{ assay._sample_quota_steps(request) }},

{{ assay._stratum_label_steps(request.strata, 'assay_sample_quotas', 'assay_sample_labelled') }},

{{ assay._fault_step(assay._sample_guards(request)) }}

select assay_label as stratum, assay_size as n, assay_quota as quota, greatest(assay_asked - assay_size, 0) as shortfall
from assay_sample_labelled
where {{ assay._no_faults() }}
order by {{ assay._sorted_text('assay_label') }}
{% endmacro %}
