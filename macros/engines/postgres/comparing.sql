{# A collation is refused on any type but text, so text has a branch of its own. #}
{% macro postgres___compare(left, operator, right) -%}
    case when {{ assay._postgres_is_text(left) }} then {{ left }}::text collate "C" {{ operator }} {{ right }}::text else {{ left }} {{ operator }} {{ right }} end
{%- endmacro %}


{% macro postgres___sort_term(sql, direction) -%}
    case when {{ assay._postgres_is_text(sql) }} then {{ sql }}::text end collate "C"{{ direction }}, {{ assay.default___sort_term(sql, direction) }}
{%- endmacro %}


{% macro postgres___row_as_json(alias) %}row_to_json({{ alias }})::text collate "C"{% endmacro %}
