{# Trino's own percentiles are approximate. #}
{% macro trino___percentiles(sql, fractions) -%}
    transform(array[array_sort(array_agg({{ sql }}) filter (where {{ sql }} is not null))],
        assay_sorted -> transform(array[{{ fractions }}],
            assay_share -> assay_sorted[greatest(1, cast(ceil(assay_share * cardinality(assay_sorted)) as bigint))]))[1]
{%- endmacro %}
