{% macro _check_kinds__in_table() %}
    {% do return({'in_table': {'column_lists': ['columns']}}) %}
{% endmacro %}


{# {table, column}, or for a key of several columns {table, columns}, which match the check's own `columns` in order.
   A study in dbt may name a model or a source, and then fills in `table`. #}
{% macro _check_read__in_table(item, kind, place) %}
    {# A dbt relation passes for a mapping. #}
    {% set given = item.in_table if item.in_table is mapping and item.in_table.render is not defined else {'table': item.in_table} %}
    {% do assay._known_keys(given, ['table', 'column', 'columns', 'model', 'package', 'version', 'source'], place, kind,
        [] if 'model' in given or 'source' in given else ['table']) %}
    {% set lookup = dict(given, table=given.get('table')) %}
    {% set ours, theirs = item.get('column', item.get('columns')), lookup.pop('columns', none) or lookup.get('column') %}
    {% if given.get('columns') and given.get('column') %}
        {% do assay._refuse(place, 'in_table takes either `column` or `columns`. Keep one.') %}
    {% elif ours is none or not (given.get('columns') or (item.get('column') is sequence and item.column is not string)) %}
        {% do return({kind: dict(lookup, column=none if theirs is none else assay._name(theirs, place, 'the column of in_table'))}) %}
    {% endif %}
    {% set ours = assay._columns(ours, place, 'columns', least=1) %}
    {% set theirs = assay._columns(theirs or ours, place, 'the columns of in_table', ours | length, ours | length) %}
    {% do lookup.pop('column', none) %}
    {% do return({kind: dict(lookup, columns=theirs), 'columns': ours}) %}
{% endmacro %}


{% macro _check_words__in_table(check) %}
    {% set key = assay._lookup_key(check) %}
    {% do return(key | map('first') | join(', ') ~ " in another table's " ~ key | map('last') | join(', ')) %}
{% endmacro %}


{# A join, because PostgreSQL reruns an `in (select ...)` for every row once it outgrows work_mem. #}
{% macro _check_result__in_table(check, context) %}
    {% if check.in_table.table is none %}
        {% do assay._refuse(context.place, 'only a study in dbt can name a model or a source. Give in_table its `table`.') %}
    {% endif %}
    {% set other_types = assay._column_types(check.in_table.table) %}
    {% set known = 'assay_known_' ~ (context.joins | length + 1) %}
    {% set columns, values, matches = [], [], [] %}
    {% for ours, theirs in assay._lookup_key(check) %}
        {% do columns.append(assay._checked_column(ours, check, context)) %}
        {% set value = assay._by_bytes(assay._column(theirs, other_types, 'assay_other'), assay._find_column(theirs, other_types)) %}
        {% do values.append(value ~ ' as ' ~ known ~ '_' ~ loop.index) %}
        {% do matches.append(known ~ '_' ~ loop.index ~ ' = ' ~ assay._by_bytes(columns[-1].sql, columns[-1].type)) %}
    {% endfor %}
    {% set join -%}
        left join (
        select distinct {{ values | join(',\n            ') }}
        from (select * from {{ assay._source(check.in_table.table, context.place) }}) as assay_other
    ) as {{ known }} on {{ matches | join('\n        and ') }}
    {%- endset %}
    {% do context.joins.append(join) %}
    {% do return(assay._unless_any_missing(columns, known ~ '_1 is not null')) %}
{% endmacro %}


{# Each column of the key, paired with the other table's. #}
{% macro _lookup_key(check) %}
    {% do return(zip(check.columns, check.in_table.columns) | list if 'columns' in check else [(check.column, check.in_table.column or check.column)]) %}
{% endmacro %}
