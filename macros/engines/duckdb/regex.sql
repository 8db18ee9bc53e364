{# DuckDB runs regexp_extract once per dictionary entry, but regexp_matches on every row. An extract
   cannot tell an empty match from none, so it serves where the pattern, even without its anchors,
   needs a character. That test is a constant, which the planner settles. #}
{% macro duckdb___matches(sql, pattern, full, place) %}
    {% set unanchored = [] %}
    {% for token in assay._regex_tokens(pattern, place) %}
        {% do unanchored.append('(?:)' if token in ['^', '$', '\\A', '\\z', '\\b', '\\B'] else token) %}
    {% endfor %}
    {% set arguments = '(' ~ sql ~ ', ' ~ assay._literal('^(?:' ~ pattern ~ ')$' if full else pattern) ~ ')' %}
    {% do return("case when regexp_matches('', " ~ assay._literal(unanchored | join) ~ ')\n            then regexp_matches' ~ arguments
        ~ '\n            else regexp_extract' ~ arguments ~ " <> '' end") %}
{% endmacro %}
