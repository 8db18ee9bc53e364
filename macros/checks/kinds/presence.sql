{% macro _check_kinds__presence() %}
    {% do return({
        'not_null': {'about_missing': true},
        'is_null': {'about_missing': true},
        'complete': {'about_missing': true, 'column': 'unused', 'column_lists': ['complete']},
    }) %}
{% endmacro %}


{% macro _check_read__presence(item, kind, place) %}
    {% do return({kind: assay._check_columns(item, kind, place) if kind == 'complete' else assay._check_switch(item, kind, place)}) %}
{% endmacro %}


{% macro _check_words__presence(check) %}
    {% do return((check.get('complete') or [check.column]) | join(', ') ~ (' missing' if check.kind == 'is_null' else ' not missing')) %}
{% endmacro %}


{% macro _check_result__presence(check, context) %}
    {% set columns = assay._checked_columns(check.get('complete') or [check.column], check, context) %}
    {% do return(assay._any_missing(columns) if check.kind == 'is_null' else 'nullif(not ' ~ assay._any_missing(columns) ~ ', false)') %}
{% endmacro %}
