{# One point of a curve, named such as `temp_range[max=30]`. #}
{% macro _curve_variant(subject, param, value, strategy, description, fields) %}
    {% do return(assay._variant(subject ~ '[' ~ param ~ '=' ~ assay._setting_text(value) ~ ']', strategy, description,
        dict(fields, series=subject ~ '[' ~ param ~ ']', setting=value if value is number and value is not boolean else none))) %}
{% endmacro %}


{% macro _swept_check_variants(given, study, place) %}
    {% do assay._known_keys(given, given, place, 'it', required=['name', 'param', 'values']) %}
    {% set check = assay._chosen_checks([given.name], study, place)[0] %}
    {% set bounds = ['min', 'max'] if check.kind in ['between', 'outside', 'length'] else [] %}
    {% set options = assay._check_kinds()[check.kind] | reject('in', ['column', 'columns']) | list %}
    {% set param = assay._one_of(given.param, bounds + [check.kind] + options + ['where'], place, 'param') %}
    {% set variants = [] %}
    {% for value in assay._list(given['values'], place, 'values', least=1) %}
        {% set change = {check.kind: [value, check[check.kind][1]] if param == 'min' else [check[check.kind][0], value]} if param in bounds
            else {param: value} %}
        {% set swept = assay._checks([dict(check, **change)], place)[0] %}
        {% do variants.append(assay._curve_variant(check.name, param, value, 'sweep_check', 'without the rows that fail ' ~ swept.description,
            {'checks': [swept], 'check_name': check.name})) %}
    {% endfor %}
    {% do return(variants) %}
{% endmacro %}


{# A row with no score is never removed. Equal scores at the edge of a share are drawn at random. #}
{% macro _swept_score_variants(given, seed, place) %}
    {% set column = assay._name(given.get('column'), place, 'column') %}
    {% set remove = assay._one_of(given.get('remove', 'lowest'), ['lowest', 'highest'], place, 'remove') %}
    {% if (given.get('shares') is none) == (given.get('cutoffs') is none) %}
        {% do assay._refuse(place, 'give either `shares` or `cutoffs`.') %}
    {% endif %}
    {% set score = 'case when not ' ~ assay._is_missing(assay._identifier(column)) ~ ' then ' ~ assay._identifier(column) ~ ' end' %}
    {% set variants = [] %}
    {% for cutoff in ([] if given.get('cutoffs') is none else assay._list(given.cutoffs, place, 'cutoffs', least=1)) %}
        {% set side = 'below' if remove == 'lowest' else 'above' %}
        {% do variants.append(assay._curve_variant(column, side, assay._number(cutoff, place, 'each of cutoffs'), 'sweep_score',
            'without the rows where ' ~ column ~ ' is ' ~ side ~ ' ' ~ cutoff,
            {'condition': score ~ (' < ' if remove == 'lowest' else ' > ') ~ assay._literal(cutoff), 'score': column})) %}
    {% endfor %}
    {% for share in ([] if given.get('shares') is none else assay._list(given.shares, place, 'shares', least=1)) %}
        {% do assay._number(share, place, 'each of shares', above=0, below=1) %}
        {% set condition -%}
            {{ score }} is not null and row_number() over (order by {{ score }} {{ 'asc' if remove == 'lowest' else 'desc' }} nulls last, {{
                assay._draw_hash('assay_number', assay._salt('score', seed)) }}, assay_number) <= {{ assay._share_of(share, 'count(*) over ()') }}
        {%- endset %}
        {% do variants.append(assay._curve_variant(column, remove, share, 'sweep_score',
            'without the ' ~ '%g' | format(share * 100) ~ '% of rows with the ' ~ remove ~ ' ' ~ column, {'condition': condition, 'score': column})) %}
    {% endfor %}
    {% do return(variants) %}
{% endmacro %}


{% macro _injection_variants(given, study, place) %}
    {% if 'kind' not in given or given.get('rates') is none %}
        {% do assay._refuse(place, 'it needs `kind` (null, shuffle, truncate, duplicate or a SQL expression) and `rates`.') %}
    {% endif %}
    {#- YAML reads `kind: null` as none. #}
    {% set kind = 'null' if given.kind is none else given.kind %}
    {% set sql = none if kind in ['null', 'shuffle', 'truncate', 'duplicate'] else assay._expression(kind, place, 'kind') %}
    {% set column = none if kind == 'duplicate' else assay._name(given.get('column'), place, 'column') %}
    {% set check = none if given.get('check') is none else assay._chosen_checks([given.check], study, place)[0].name %}
    {% set subject = 'inject_' ~ ('sql' if sql else kind) ~ ('_' ~ column if column else '') if given.get('name') is none
        else assay._name(given.name, place, 'name') %}
    {% set fault = 'repeated' if kind == 'duplicate' else 'given ' ~ column ~ ' = ' ~ kind if sql
        else 'given a ' ~ {'null': 'missing', 'shuffle': 'shuffled', 'truncate': 'truncated'}[kind] ~ ' ' ~ column %}
    {% set variants = [] %}
    {% for rate in assay._list(given.rates, place, 'rates', least=1) %}
        {% do variants.append(assay._curve_variant(subject, 'rate', assay._number(rate, place, 'each of rates', above=0, below=1), 'inject',
            'with ' ~ '%g' | format(rate * 100) ~ '% of the rows ' ~ fault,
            {'injection': {'kind': 'sql' if sql else kind, 'column': column, 'sql': sql}, 'check_name': check})) %}
    {% endfor %}
    {% do return(variants) %}
{% endmacro %}
