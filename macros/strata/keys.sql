{# A row's key as one text, the same on every engine, or NULL where a part is missing. The parts of
   a composite key are joined by `|`, with `\` before any `|` or `\` of their own. #}
{% macro _key_text(key, alias=none) %}
    {% set parts = [] %}
    {% set backslash = assay._literal('\\') %}
    {% for column in key %}
        {% set text = assay._as_text((alias ~ '.' if alias else '') ~ assay._identifier(column)) %}
        {% do parts.append(text if key | length == 1 else
            'replace(replace(' ~ text ~ ', ' ~ backslash ~ ', ' ~ assay._literal('\\\\') ~ "), '|', " ~ assay._literal('\\|') ~ ')') %}
    {% endfor %}
    {% do return('(' ~ parts | join(" || '|' || ") ~ ')') %}
{% endmacro %}
