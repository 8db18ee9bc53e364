{# _as_text has the C collation, in which classes and letter case are ASCII's alone. #}
{% macro postgres___matches(sql, pattern, full, place) %}
    {% set regex = assay._portable_regex(pattern, {'\\b': '\\y', '\\B': '\\Y', '\\z': '\\Z'}, {}, place) %}
    {% set beyond_ascii = modules.re.sub('[ -~]', '', pattern) %}
    {% if modules.re.search('\\\\[pP]', regex.body.replace('\\\\', '')) %}
        {% do assay._refuse(place, 'PostgreSQL has no \\p classes. List the characters in [ ] instead.') %}
    {% elif regex.ignore_case and (beyond_ascii | lower != beyond_ascii | upper or '\\x' in pattern) %}
        {% do assay._refuse(place, 'PostgreSQL would apply (?i) to ASCII letters only. List both cases in [ ] instead.') %}
    {% endif %}
    {% do return('(' ~ sql ~ (' ~* ' if regex.ignore_case else ' ~ ') ~ assay._literal('^(?:' ~ regex.body ~ ')$' if full else regex.body) ~ ')') %}
{% endmacro %}
