{% macro spark___text_type() %}{% do return('string') %}{% endmacro %}


{% macro spark___whole_division_operator() %}{% do return('div') %}{% endmacro %}


{% macro spark___double_type() %}{% do return('double') %}{% endmacro %}
