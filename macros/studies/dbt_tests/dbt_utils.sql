{% macro _dbt_rule__dbt_utils(name, given, test) %}
    {% set column = given.get('column_name') %}
    {% if name == 'accepted_range' %}
        {% do return(assay._range_rule(column, given.get('min_value'), given.get('max_value'), given.get('inclusive', true))) %}
    {% elif name == 'expression_is_true' %}
        {% do return({'passes': (column ~ ' ' if column else '') ~ given.expression}) %}
    {% elif name == 'not_accepted_values' %}
        {% do return(dict(assay._set_rule(column, given['values'], given.get('quote', true), 'not_in_set'), counts='values')) %}
    {% elif name == 'not_empty_string' %}
        {% do return({'passes': ('trim(' ~ column ~ ')' if given.get('trim_whitespace', true) == true else column) ~ " <> ''",
            'like': {'length': [1, none]}}) %}
    {% elif name == 'unique_combination_of_columns' %}
        {% do return(assay._unique_rule(assay._listed_columns(given.combination_of_columns, given), none, test)) %}
    {% elif name == 'relationships_where' %}
        {% do return(dict(assay._parent_rule(column, given.field, 'false', given.field ~ ' is not null and ' ~ given.get('to_condition', '1=1')),
            scope=column ~ ' is not null and ' ~ given.get('from_condition', '1=1'))) %}
    {% elif name == 'sequential_values' %}
        {% set before = 'lag(' ~ column ~ ')' ~ assay._test_window(test, none, given.get('group_by_columns'), [column] + test.tie_break) %}
        {% set step, type = given.get('interval', 1), dbt.type_timestamp() %}
        {% do return({'words': column ~ ' in steps of ' ~ step ~ (' ' ~ given.datepart if given.get('datepart') else ''),
            'passes': 'cast(' ~ column ~ ' as ' ~ type ~ ') = cast(' ~ dbt.dateadd(given.datepart, step, before) | trim ~ ' as ' ~ type ~ ')'
                if given.get('datepart') else column ~ ' = ' ~ before ~ ' + ' ~ step}) %}
    {% elif name == 'mutually_exclusive_ranges' %}
        {% set low, high = given.lower_bound_column, given.upper_bound_column %}
        {% set window = assay._test_window(test, none, given.get('partition_by') or none, [low, high] + test.tie_break) %}
        {% set backwards = assay._test_window(test, none, given.get('partition_by') or none, [([low, high] + test.tie_break) | join(' desc, ') ~ ' desc']) %}
        {% set gap = {'allowed': ' <= ', 'not_allowed': ' = ', 'required': ' < '}[given.get('gaps', 'allowed')] %}
        {% do return({'words': 'ranges from ' ~ low ~ ' to ' ~ high ~ ' apart',
            'passes': 'coalesce(' ~ low ~ (' <= ' if given.get('zero_length_range_allowed') else ' < ') ~ high ~ ', false)'
                ~ '\n            and coalesce(' ~ high ~ gap ~ 'lead(' ~ low ~ ')' ~ window ~ ',\n            row_number()' ~ backwards ~ ' = 1)'}) %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{% macro _listed_columns(names, given) %}
    {% do return(assay._quoted_names(names) if given.get('quote_columns') else names) %}
{% endmacro %}
