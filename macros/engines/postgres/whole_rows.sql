{% macro postgres___unpacked_row(column) %}{% do return('(' ~ column ~ ').*') %}{% endmacro %}
