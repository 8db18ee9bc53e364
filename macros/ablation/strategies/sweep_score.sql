{# Variants without the rows that score lowest or highest in a column.
   A row with no score is never removed. Equal scores at the edge of a share are drawn at random. #}
{% macro _strategy_sweep_score(given, study, place) %}
    {% set given = assay._given_arguments(given, ['column', 'shares', 'cutoffs', 'remove'], place) %}
    {% set column = assay._name(given.get('column'), place, 'column') %}
    {% set remove = assay._one_of(given.get('remove', 'lowest'), ['lowest', 'highest'], place, 'remove') %}
    {% if (given.get('shares') is none) == (given.get('cutoffs') is none) %}
        {% do assay._refuse(place, 'give either `shares` or `cutoffs`.') %}
    {% endif %}
    {% set score = 'case when not ' ~ assay._is_missing(assay._identifier(column)) ~ ' then ' ~ assay._identifier(column) ~ ' end' %}
    {% set variants = [] %}
    {% for cutoff in ([] if given.get('cutoffs') is none else assay._list(given.cutoffs, place, 'cutoffs', least=1)) %}
        {% set side = 'below' if remove == 'lowest' else 'above' %}
        {% do variants.append(assay._curve_variant(column, side, assay._number(cutoff, place, 'each of cutoffs'),
            'without the rows where ' ~ column ~ ' is ' ~ side ~ ' ' ~ cutoff,
            {'condition': score ~ (' < ' if remove == 'lowest' else ' > ') ~ assay._literal(cutoff), 'numbers': [column]})) %}
    {% endfor %}
    {% for share in ([] if given.get('shares') is none else assay._list(given.shares, place, 'shares', least=1)) %}
        {% do assay._number(share, place, 'each of shares', above=0, below=1) %}
        {% set condition -%}
            {{ score }} is not null and row_number() over (order by {{ score }} {{ 'asc' if remove == 'lowest' else 'desc' }} nulls last, {{
                assay._draw_hash('assay_number', assay._salt('score', study.seed)) }}, assay_number) <= {{ assay._share_of(share, 'count(*) over ()') }}
        {%- endset %}
        {% do variants.append(assay._curve_variant(column, remove, share,
            'without the ' ~ '%g' | format(share * 100) ~ '% of rows with the ' ~ remove ~ ' ' ~ column, {'condition': condition, 'numbers': [column]})) %}
    {% endfor %}
    {% do return({'variants': variants}) %}
{% endmacro %}
