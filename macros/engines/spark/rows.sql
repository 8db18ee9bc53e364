{% macro spark___each_of(items) %}{% do return('explode(array(' ~ items ~ '))') %}{% endmacro %}


{% macro spark___row_text(alias) -%}
    to_json(struct({{ alias }}.*), map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS', 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS'))
{%- endmacro %}
