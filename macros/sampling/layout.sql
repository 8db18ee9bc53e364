{# Lists in compiled SQL, broken into lines that can be read. #}

{% macro _wrapped(items, separator=', ') %}
    {% set lines = [] %}
    {% for line in items | batch([80 // (items | map('length') | max + separator | length), 1] | max) %}
        {% do lines.append(line | join(separator)) %}
    {% endfor %}
    {% do return(lines | join(separator.rstrip() ~ '\n        ')) %}
{% endmacro %}


{# `template` once for each part, with `#` as its number. #}
{% macro _each_part(count, template, separator=', ') %}
    {% set items = [] %}
    {% for part in range(1, count + 1) %}{% do items.append(template.replace('#', part | string)) %}{% endfor %}
    {% do return(assay._wrapped(items, separator) if items else '') %}
{% endmacro %}


{# The column `prefix`_1, `prefix`_2... that belongs to the part in the column `part`. #}
{% macro _of_part(count, prefix, part='assay_part') %}
    {% do return('case ' ~ part ~ '\n        ' ~ assay._each_part(count, 'when # then ' ~ prefix ~ '_#', ' ') ~ ' end') %}
{% endmacro %}
