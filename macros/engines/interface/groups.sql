{# The rows of the CTE `source`, each with `values`, a mapping from a name to an aggregate over the rows
   that share its `keys`. The aggregates must ignore the rows that fail `condition`, which only saves work.
   On DuckDB a join is several times faster than a window. Spark would compute the CTE twice for it,
   and PostgreSQL, which cannot estimate the cells, would choose a nested loop. #}
{% macro _with_group_values(source, keys, values, condition='true') %}
    {% do return(adapter.dispatch('_with_group_values', 'assay')(source, keys, values, condition)) %}
{% endmacro %}


{% macro default___with_group_values(source, keys, values, condition) -%}
    select *
        {%- for name, sql in values.items() %},
        {{ sql }} over (partition by {{ keys | join(', ') }}) as {{ name }}
        {%- endfor %}
    from {{ source }}
{%- endmacro %}


{# The rows of the CTE `source`, with `name` holding `sql`, which is costly and depends on the column `key` alone. #}
{% macro _with_memoised(source, key, name, sql) %}
    {% do return(adapter.dispatch('_with_memoised', 'assay')(source, key, name, sql)) %}
{% endmacro %}


{% macro default___with_memoised(source, key, name, sql) -%}
    select *, max(case when assay_copy = 1 then {{ sql }} end) over (partition by {{ key }}) as {{ name }}
    from (select *, row_number() over (partition by {{ key }} order by {{ key }}) as assay_copy from {{ source }}) as assay_copies
{%- endmacro %}


{# Written after a join to the CTE `small`, which is usually empty. PostgreSQL would sort the other side first. #}
{% macro _unless_empty(small) %}
    {% do return(adapter.dispatch('_unless_empty', 'assay')(small)) %}
{% endmacro %}

{% macro default___unless_empty(small) %}{% do return('') %}{% endmacro %}
