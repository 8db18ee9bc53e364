{# A row's key as one text, the same on every engine, or NULL where a part is missing. With the source's
   _column_types as `types`, a name may be a struct's field, and the SQL is shorter. #}
{% macro _key_text(key, alias=none, types=none) %}
    {% set texts = [] %}
    {% for name in key %}
        {% do texts.append(assay._as_text(assay._column(name, types, alias), assay._find_column(name, types))) %}
    {% endfor %}
    {% do return(assay._joined_key(texts)) %}
{% endmacro %}


{# The parts of a composite key are joined by `|`, with `\` before any `|` or `\` of their own. #}
{% macro _joined_key(texts) %}
    {% set parts = [] %}
    {% for text in texts %}
        {% do parts.append(text if texts | length == 1 else 'replace(replace(' ~ text ~ ',\n            ' ~ assay._literal('\\') ~ ', '
            ~ assay._literal('\\\\') ~ "), '|', " ~ assay._literal('\\|') ~ ')') %}
    {% endfor %}
    {% do return('(' ~ parts | join("\n        || '|' || ") ~ ')') %}
{% endmacro %}
