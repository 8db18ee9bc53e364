{# Whether the engine has _stacking, and can hold a CTE's rows so that every use sees the same row numbers. #}
{% macro _can_stack() %}
    {% do return(adapter.dispatch('_can_stack', 'assay')()) %}
{% endmacro %}

{% macro default___can_stack() %}{% do return(false) %}{% endmacro %}


{# A select that repeats each row of `relation` for each of `rows`. It has the column `kept`, and the columns `names`,
   for which each of `rows` lists SQL over the relation's columns. #}
{% macro _stacking(relation, kept, names, rows) %}
    {% do return(adapter.dispatch('_stacking', 'assay')(relation, kept, names, rows)) %}
{% endmacro %}

{% macro default___stacking(relation, kept, names, rows) %}
                select {{ kept }}, assay_items.*
                from {{ relation }} cross join lateral (values
                    {%- for row in rows %}
                    ({{ row | join(', ') }}){{ ',' if not loop.last }}
                    {%- endfor %}
                ) as assay_items ({{ names | join(', ') }})
{% endmacro %}
