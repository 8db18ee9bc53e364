{% macro spark___raise(message) %}{% do return('raise_error(' ~ message ~ ')') %}{% endmacro %}
