{# The next model reads this one at once. Without statistics it would take a study for a few rows, and join by nested loop. #}
{% macro postgres___after_building(relation) %}{% do return('analyze ' ~ relation) %}{% endmacro %}
