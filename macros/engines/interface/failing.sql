{# An integer expression that stops the query with a message. `parts` alternates plain text and SQL
   expressions: ['the key ', 'row_key', ' is repeated.']. Put it in a branch of a CASE whose value the
   query uses, or the engine drops it. Under dbt's --empty it is 0: that dry run takes away every row on purpose. #}
{% macro _fail(parts) %}
    {% if flags is defined and flags.EMPTY %}
        {% do return('cast(0 as integer)') %}
    {% endif %}
    {% set pieces = ["'assay: '"] %}
    {% for part in parts %}
        {% if loop.index is odd %}
            {# A long text is cut between words, to keep the lines short. #}
            {% for words in modules.re.findall('(?s).{1,100}(?:\\s|$)|.{1,100}', part) %}
                {% do pieces.append(assay._literal(words)) %}
            {% endfor %}
        {% else %}
            {% do pieces.append('coalesce(' ~ assay._text(part) ~ ", 'NULL')") %}
        {% endif %}
    {% endfor %}
    {% do return('cast(' ~ adapter.dispatch('_raise', 'assay')(pieces | join('\n    || ')) ~ ' as integer)') %}
{% endmacro %}

{% macro default___raise(message) %}{% do return(assay._not_implemented('_raise')) %}{% endmacro %}
