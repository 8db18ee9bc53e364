{% macro _check_kinds__regex() %}
    {% do return({'regex': {'options': ['full'], 'reads_text': true}}) %}
{% endmacro %}


{% macro _check_read__regex(item, kind, place) %}
    {% do assay._regex_tokens(item.regex, place) %}
    {% do return({'regex': item.regex, 'full': assay._boolean(item.get('full', false), place, 'full')}) %}
{% endmacro %}


{% macro _check_words__regex(check) %}
    {% do return(check.column ~ (' fully matches ' if check.full else ' matches ') ~ check.regex) %}
{% endmacro %}


{% macro _check_result__regex(check, context) %}
    {% set column = assay._checked_column(check.column, check, context) %}
    {% do return(assay._matches(assay._as_text(column.sql, column.type), check.regex, check.full, context.place)) %}
{% endmacro %}
