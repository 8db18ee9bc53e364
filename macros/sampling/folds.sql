{% macro folds(source, k=none, by=none, key=none, seed=0, bins=none, group=none, previous=none, labels=none) %}
    {% do return(assay._draw(assay._folds_request(source, k, by, key, seed, bins, group, previous, labels))) %}
{% endmacro %}
