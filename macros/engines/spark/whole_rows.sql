{% macro spark___packed_row(alias) %}{% do return('struct(' ~ alias ~ '.*)') %}{% endmacro %}
