{# A file in kinds/ holds a family of checks, such as `range` for between and outside. It is found by the names of its four macros:

   _check_kinds__FAMILY()                       each kind's name, with what differs from the defaults below
   _check_read__FAMILY(item, kind, place)       the kind's parameter and options, validated, with their defaults
   _check_words__FAMILY(check)                  what the check asks of a row, in a few plain words
   _check_result__FAMILY(check, context)        SQL: true if the row passes, false if it fails, NULL if the answer is missing

   The last gets each column from _checked_column, and begins the partition of any window with `context.partition`. #}
{% macro _check_declarations() %}
    {% set defaults = {
        'options': [],
        'column': 'needed',
        'column_lists': [],
        'compares': none,
        'reads_text': false,
        'about_missing': false,
        'across_rows': false,
    } %}
    {# options        the keys that only this kind takes
       column         whether a check's `column` is 'needed', 'optional' or 'unused'
       column_lists   the keys that hold lists of columns
       compares       'order' or 'equality', if it so compares the column with its parameter's values, or with other rows
       reads_text     it looks at a value's text, which in a file is the text that the file holds
       about_missing  it tests for missing values, and so cannot let them pass
       across_rows    it uses a window, and no SQL of the user's #}
    {% set kinds = {} %}
    {% for family in modules.re.findall(' _check_kinds__(\\w+)', ' ' ~ assay | join(' ')) | sort %}
        {% for kind, declared in assay['_check_kinds__' ~ family]().items() %}
            {% do kinds.update({kind: dict(defaults, family=family, **declared)}) %}
        {% endfor %}
    {% endfor %}
    {% do return(kinds) %}
{% endmacro %}


{# Each kind of check, with the options that not all kinds take. #}
{% macro _check_kinds(declarations=none) %}
    {% set naming = {'needed': ['column', 'columns'], 'optional': ['column'], 'unused': []} %}
    {% set kinds = {} %}
    {% for kind, declared in (declarations or assay._check_declarations()).items() %}
        {% do kinds.update({kind: naming[declared.column] + ['missing'] + declared.options}) %}
    {% endfor %}
    {% do return(kinds) %}
{% endmacro %}
