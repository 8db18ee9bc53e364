{# Java spells a script \p{IsGreek}. #}
{% macro spark___matches(sql, pattern, full, place) %}
    {% set regex = assay._java_regex(pattern, full, place) %}
    {% set body = modules.re.sub('(\\\\[pP]\\{)([A-Z]\\w{2,}\\})', '\\1Is\\2', regex.body) %}
    {% do return('(' ~ sql ~ ' rlike ' ~ assay._literal(('(?iu)' if regex.ignore_case else '') ~ body) ~ ')') %}
{% endmacro %}
