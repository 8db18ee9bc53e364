{% macro spark___packed_row(alias, types) %}{% do return('struct(' ~ alias ~ '.*)') %}{% endmacro %}


{% macro spark___row_text(alias) -%}
    to_json(struct({{ alias }}.*),
        map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS', 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS'))
{%- endmacro %}


{% macro spark___row_as_json(alias, types) %}to_json(struct({{ alias }}.*), map('ignoreNullFields', 'false')){% endmacro %}
