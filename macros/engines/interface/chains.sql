{# The CTEs `steps`, and then the CTE `name`, which is `select` and the only one that later steps read. #}
{% macro _chain(steps, comment, name, select, held='') %}
    {% do return(adapter.dispatch('_chain', 'assay')(steps, '-- ' ~ comment ~ '\n' ~ name ~ ' as ' ~ (held ~ ' ' if held else ''), select)) %}
{% endmacro %}

{% macro default___chain(steps, heading, select) %}
    {% do return(steps ~ ',\n\n' ~ heading ~ '(\n    ' ~ select ~ '\n)') %}
{% endmacro %}
