{% macro sample(source, n=none, share=none, by=none, key=none, seed=0, allocation='proportional',
        min_per_stratum=none, max_per_stratum=none, bins=none, group=none) %}
    {% do return(assay._draw(assay._sample_request(source, n, share, by, key, seed, allocation, min_per_stratum, max_per_stratum, bins, group))) %}
{% endmacro %}
