{# Run by `dbt run-operation assay.self_check`. #}
{% macro self_check() %}
    {% do assay._prepare_session() %}
    {% if assay._is_tested_engine() %}
        {% do assay._require_conformance() %}
    {% endif %}
    {% do log('assay: ' ~ assay._engine_name() ~ ' gives every known answer.', info=true) %}
{% endmacro %}


{# Stops unless the engine gives the known answers. #}
{% macro _require_conformance() %}
    {% set faults = [] %}
    {% for sql in assay._conformance_queries().values() %}
        {% do faults.extend(run_query(sql).rows[0].values() | select) %}
    {% endfor %}
    {% if faults %}
        {% do assay._refuse('self_check', 'the adapter ' ~ assay._engine_name() ~ ' could draw other rows or give other figures than the tested engines: '
            ~ faults | join('; ') ~ '. Write those macros for it, as docs/engines.md describes.') %}
    {% endif %}
{% endmacro %}


{# Queries by name. Each gives one row, in which every value is NULL or says what is wrong. #}
{% macro _conformance_queries() %}
    {% set queries = {} %}
    {% for name, answers in [('values', assay._known_values()), ('arithmetic', assay._known_arithmetic()), ('rows', assay._known_rows())] %}
        {% set columns = [] %}
        {% for macro, sql, expected in answers %}
            {% set found = 'coalesce(' ~ assay._text(sql) ~ ", 'NULL')" %}
            {% do columns.append('nullif(' ~ assay._literal(macro ~ ' gave ') ~ ' || ' ~ found ~ ' || ' ~ assay._literal(', not ' ~ expected) ~ ', '
                ~ assay._literal(macro ~ ' gave ' ~ expected ~ ', not ' ~ expected) ~ ') as fault_' ~ loop.index) %}
        {% endfor %}
        {% do queries.update({name: 'with ' ~ assay._known_tables() ~ '\nselect\n' ~ columns | join(',\n') ~ '\nfrom assay_one'}) %}
    {% endfor %}
    {% do return(dict(queries, draw=assay._known_draw())) %}
{% endmacro %}


{# assay_one has a value of each kind, and assay_few has four rows. #}
{% macro _known_tables() -%}
assay_one as {{ assay._materialized() }} (
    select {{ assay._bigint(-7) }} as whole, {{ assay._literal(0.1) }} as tenth, {{ assay._double("'NaN'") }} as nan,
        cast('0.1' as real) as single, cast('1.50' as decimal(38, 18)) as price, {{ assay._text("'Oslo'") }} as city,
        date '2024-02-29' as leap_day, {{ assay._bigint('null') }} as absent{{ assay._computed_once() }}
),

assay_few as {{ assay._not_materialized() }} (
    {%- for id, part, name in [(1, 1, 'b'), (2, 1, 'B'), (3, none, 'a'), (4, none, none)] %}
    select {{ assay._bigint(id) }} as id, {{ assay._bigint(assay._literal(part)) }} as part, {{ assay._text(assay._literal(name)) }} as name
    {{- ' union all' if not loop.last }}
    {%- endfor %}
)
{%- endmacro %}
