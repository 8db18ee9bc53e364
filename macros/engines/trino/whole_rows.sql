{# A subquery of several columns is a row, but one of a single column is that column's value. #}
{% macro trino___packed_row(alias, types) %}
    {% if types and types | length == 1 %}
        {% set name = assay._identifier(types | first) %}
        {% do return('cast(row(' ~ alias ~ '.' ~ name ~ ') as row(' ~ name ~ ' ' ~ (types.values() | first).type ~ '))') %}
    {% endif %}
    {% do return('(select ' ~ alias ~ '.*)') %}
{% endmacro %}


{# A bare name before `.*` would be taken for a table's. #}
{% macro trino___unpacked_row(column) %}{% do return('if(true, ' ~ column ~ ').*') %}{% endmacro %}


{# Some types cannot be cast to JSON, so where the columns are known those are first made text. #}
{% macro trino___row_as_json(alias, types) %}
    {% set columns = [] %}
    {% for name, column in (types or {}).items() %}
        {% set value = alias ~ '.' ~ assay._identifier(name) %}
        {% do columns.append('to_hex(' ~ value ~ ')' if column.type == 'varbinary'
            else value if column.kind in ['integer', 'float', 'decimal', 'boolean', 'list', 'struct'] or column.type.startswith(('map', 'json'))
            else assay._as_text(value, column)) %}
    {% endfor %}
    {% do return('json_format(cast(' ~ ('row(' ~ columns | join(',\n        ') ~ ')' if types else '(select ' ~ alias ~ '.*)') ~ ' as json))') %}
{% endmacro %}


{# checksum() takes a row of any types, which no cast to text does. #}
{% macro trino___fingerprint(relation) -%}
select coalesce(to_hex(checksum(assay_values)), '0') as fingerprint
from (select (select assay_whole.*) as assay_values from {{ relation }} as assay_whole) as assay_packed
{%- endmacro %}
