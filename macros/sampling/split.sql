{% macro split(source, shares=none, by=none, key=none, seed=0, bins=none, group=none, previous=none,
        order_by=none, min_per_stratum=none, labels=none) %}
    {% do return(assay._draw(assay._split_request(source, shares, by, key, seed, bins, group, previous, order_by, min_per_stratum, labels))) %}
{% endmacro %}
