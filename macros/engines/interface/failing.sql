{# An integer expression that stops the query with a message. `parts` alternates plain text and SQL
   expressions: ['the key ', 'row_key', ' is repeated.']. Put it in a branch of a CASE whose value the
   query uses, or the engine drops it. Under dbt's --empty it is 0: that dry run takes away every row on purpose. #}
{% macro _fail(parts) %}
    {% if flags is defined and flags.EMPTY %}
        {% do return('cast(0 as integer)') %}
    {% endif %}
    {% set pieces = ["'assay: '"] %}
    {% for part in parts %}
        {% do pieces.append(assay._literal(part) if loop.index is odd else 'coalesce(' ~ assay._text(part) ~ ", 'NULL')") %}
    {% endfor %}
    {% do return('cast(' ~ adapter.dispatch('_raise', 'assay')(pieces | join('\n    || ')) ~ ' as integer)') %}
{% endmacro %}

{% macro default___raise(message) %}{% do return(assay._not_implemented('_raise')) %}{% endmacro %}
