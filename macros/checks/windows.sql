{# Columns as a window divides rows by them: NaN goes with NULL, and text is told apart by its bytes. #}
{% macro _partition_terms(columns) %}
    {% set terms = [] %}
    {% for column in columns %}
        {% do terms.append(assay._exact_value(column.sql, column.type)) %}
    {% endfor %}
    {% do return(terms) %}
{% endmacro %}


{# A total order of the rows that agree on the columns `shared`: by the check's `order_by`, then by the key. Where the key
   cannot tell them apart, their whole content does, so that no result depends on how the table was read. #}
{% macro _row_order(check, context, shared, descending=false) %}
    {% set settled = shared | map('lower') | list %}
    {% set terms = [] %}
    {% for name in (check.order_by + context.key) | unique if name | lower not in settled %}
        {% set column = assay._checked_column(name, check, context) %}
        {% do terms.append(assay._sort_term(column.sql, descending, column.type)) %}
    {% endfor %}
    {% if not context.key | map('lower') | reject('in', settled) | list %}
        {% do terms.append(context.content ~ (' desc' if descending else ' asc')) %}
    {% endif %}
    {% do return(terms | join(',\n                ')) %}
{% endmacro %}


{# Many checks across rows, in few windows. Each window carries every column that a later one needs, so one per check
   would cost the square of their number. Instead each row is repeated for each check, with only that check's columns,
   and checks that differ in nothing but their columns share a window.

   `entries` holds each check's `check`, `declared`, `context` and `scope`. This returns the `source` with a few more columns,
   in which each check has a decimal digit, and the `results` that read those digits. #}
{% macro _stacked_checks(source, entries, content) %}
    {% set digits = 18 %}
    {% set windows, results, marks = {}, [], [] %}
    {% for entry in entries %}
        {% set context = dict(entry.context, inputs=[], partition=['assay_mark', 'assay_digit', 'assay_in_scope'], content='assay_window_row') %}
        {% set result = assay['_check_result__' ~ entry.declared.family](entry.check, context) %}
        {% set mark, digit = loop.index0 // digits + 1, 10 ** (loop.index0 % digits) %}
        {% set types = context.inputs | map(attribute='type.type', default=loop.index) | list %}
        {% set window = windows.setdefault(result ~ types, {'result': result, 'inputs': context.inputs, 'rows': []}) %}
        {% do window.rows.append([mark, assay._bigint(digit), entry.scope or 'true'] + context.inputs | map(attribute='sql') | list) %}
        {% do marks.extend([] if mark in marks else [mark]) %}
        {% set shifted = assay._whole_division('coalesce(assay_marks_' ~ mark ~ ', 0)', digit) %}
        {% do results.append('(case ' ~ shifted ~ ' % 10 when 0 then true when 1 then false end)') %}
    {% endfor %}
    {% set stacked -%}
    (
        -- A number for each row, by which its results come back
        with assay_numbered as {{ assay._materialized() }} (
            select *, row_number() over ({{ 'order by ' ~ content if 'assay_window_row' in windows | join }}) as assay_window_row
            from (select * from {{ source }}) as assay_checked
        ),

        -- The result of each check for each row
        assay_stacked as (
            {%- for window in windows.values() %}
            {%- set names = ['assay_mark', 'assay_digit', 'assay_in_scope'] + assay._numbered('assay_input', window.inputs) %}
            {{ 'union all\n            ' if not loop.first }}select assay_window_row, assay_mark, assay_digit,
                {{ window.result }} as assay_result
            from ({{ assay._stacking('assay_numbered', 'assay_window_row', names, window.rows) }}) as assay_inputs
            {%- endfor %}
        ),

        -- One digit for each check: 0 if the row passes, 1 if it fails, 2 if the result is missing
        assay_digits as (
            select assay_window_row as assay_marked_row
                {%- for mark in marks %},
                {{ assay._bigint('sum(case when assay_mark = ' ~ mark ~ ' then assay_digit * case when assay_result is null then 2 else 1 end end)') }}
                    as assay_marks_{{ mark }}
                {%- endfor %}
            from assay_stacked
            where not coalesce(assay_result, false)
            group by assay_window_row
        )

        select * from assay_numbered left join assay_digits on assay_marked_row = assay_window_row
    ) as assay_with_marks
    {%- endset %}
    {% do return({'source': stacked, 'results': results}) %}
{% endmacro %}
