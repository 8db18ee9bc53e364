{% macro spark___time_since_1970(sql, kind) %}{% do return('unix_micros(cast(' ~ sql ~ ' as timestamp))') %}{% endmacro %}
