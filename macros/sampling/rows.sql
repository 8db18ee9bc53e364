{# The steps up to assay_draw_rows: each assay_whole_row with its stratum's columns, assay_number and assay_hash.
   `held` says whether later passes reuse the hashes or compute them again. Python may have stored the key's
   number in the column `request.number`, and may carry `request.carried` in place of the row. #}
{% macro _row_steps(request, held) -%}
{%- set row = request.get('carried') or assay._packed_row('assay_draw_source', request.types) -%}
{%- set stored = [request.number ~ ' as assay_number'] if request.get('number') else [] -%}
{{ assay._keyed_steps(request, [row ~ ' as assay_whole_row'] + stored) }}
{%- if not request.order %},

{% if not stored %}{{ assay._number_steps('assay_draw', 'assay_draw_keyed', request.key, request.types) }},

{% endif -%}
{{ assay._hash_steps('assay_draw_keyed' if stored else 'assay_draw_numbered', assay._salt(request.macro, request.seed), 'assay_draw_rows', held) }}
{%- endif %}
{%- endmacro %}


{# The steps up to assay_draw_keyed, which has the items `kept` and what the request reads of each row. #}
{% macro _keyed_steps(request, kept) -%}
{%- set edges = request.strata | selectattr('aggregate', 'defined') | map(attribute='aggregate') | list -%}
{%- set columns = dict(request.columns, **request.order) -%}
{%- do columns.update(assay._key_columns(request.key, request.types)) -%}
{%- do columns.update(assay._label_columns(request)) -%}
-- The table.
assay_draw_source as {{ assay._not_materialized() }} (
    select {{ assay._source_columns(request) }} from {{ request.source }}
),
{%- if edges %}

-- The values at which the bins end.
assay_bin_edges as {{ assay._materialized() }} (
    {%- if request.get('edges') %}
    select * from {{ request.edges }}
    {%- else %}
    select {{ edges | join(',\n        ') }}
    from assay_draw_source
    {%- endif %}
),
{%- endif %}

-- What is read of each row, under names that cannot clash with the columns of the table.
assay_draw_keyed as {{ assay._not_materialized() }} (
    select {{ kept | join(',\n        ') }}
        {%- for name, sql in columns.items() %},
        {{ sql }} as {{ name }}
        {%- endfor %}
    from assay_draw_source {{- ' cross join assay_bin_edges' if edges }}{{ assay._computed_once() }}
)
{%- endmacro %}


{# All the source's columns, of which none may have the name of the one that the draw adds. #}
{% macro _source_columns(request) %}
    {% set added = request.output if request.get('adds_column', true) else none %}
    {% for name in request.types or [] if name | lower == added %}
        {% do assay._refuse(request.macro, 'the table already has a column ' ~ assay._shown(added) ~ '. Rename or drop it.') %}
    {% endfor %}
    {% do return(assay._columns_beside([added], request.macro) if added and not request.types else '*') %}
{% endmacro %}


{# A mapping from assay_label_1... to SQL that is 1 where a row has the label, and 0 where not or where it is missing. #}
{% macro _label_columns(request) %}
    {% set columns = {} %}
    {% for name in request.labels %}
        {% set sql, type = assay._column(name, request.types), assay._find_column(name, request.types) %}
        {% set bit -%}
        {%- if type and type.kind == 'boolean' -%}
        case when {{ sql }} then 1 else 0 end
        {%- else -%}
        case when {{ assay._is_missing(sql, type) }} then 0 else coalesce(
            {{ assay._as_bit(sql) }},
            {{ assay._fail([request.macro ~ ': the label ' ~ name ~ ' holds ', sql,
                '. Labels hold booleans, or 0 and 1. For a column of classes, use by.']) }}) end
        {%- endif -%}
        {%- endset %}
        {% do columns.update({'assay_label_' ~ loop.index: bit}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}
