{% macro _check_kinds__unique() %}
    {% do return({'unique': {'options': ['keep', 'order_by'], 'column': 'unused', 'column_lists': ['unique', 'order_by'], 'across_rows': true}}) %}
{% endmacro %}


{% macro _check_read__unique(item, kind, place) %}
    {# Python's None and YAML's null are a natural way to write `none`. #}
    {% set keep = 'none' if item.get('keep', 'first') is none else item.get('keep', 'first') %}
    {% do return({
        'unique': assay._check_columns(item, kind, place),
        'keep': assay._one_of(keep, ['first', 'last', 'none'], place, 'keep'),
        'order_by': assay._columns(item.get('order_by'), place, 'order_by'),
    }) %}
{% endmacro %}


{% macro _check_words__unique(check) %}
    {% do return(check.unique | join(', ') ~ ' unique (keep ' ~ check.keep ~ ')' ~ (' by ' ~ check.order_by | join(', ') if check.order_by else '')) %}
{% endmacro %}


{# Among several columns a missing value equals another, as in a `group by`. Alone, it leaves nothing to compare. #}
{% macro _check_result__unique(check, context) %}
    {% set columns = assay._checked_columns(check.unique, check, context) %}
    {% set window = '\n            partition by ' ~ (context.partition + assay._partition_terms(columns)) | join(',\n                ') %}
    {% if check.keep == 'none' %}
        {% set kept = '(count(*) over (' ~ window ~ ') = 1)' %}
    {% else %}
        {% set order = assay._row_order(check, context, check.unique, descending=check.keep == 'last') %}
        {% set kept = '(row_number() over (' ~ window ~ '\n            order by ' ~ order ~ ') = 1)' %}
    {% endif %}
    {% do return(kept if columns[1:] else assay._unless_any_missing(columns, kept)) %}
{% endmacro %}
