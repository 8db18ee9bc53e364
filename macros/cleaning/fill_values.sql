{# One row, `assay_fill`: what a learned repair learns from the relation `passing`. NULL where that has no value. #}
{% macro _fill_value(repair, passing, column_type=none) %}
    {% set type = assay._repaired_type(repair, column_type) %}
    {% set column = assay._identifier(repair.column) %}
    {% set present -%}
        (select {{ column }} as assay_value from {{ passing }} where not {{ assay._is_missing(column, type if type.kind else none) }}) as assay_present
    {%- endset %}
    {% do return(assay._mean_fill(present, type) if repair.kind == 'mean'
        else assay._median_fill(present) if repair.kind == 'median' else assay._mode_fill(present, type)) %}
{% endmacro %}


{# The lower of two middle values, so that it is one of the column's own, whatever the type. #}
{% macro _median_fill(present) -%}
    select min(assay_value) as assay_fill
    from (
        select assay_value, sum(count(*)) over (order by assay_value rows unbounded preceding) as assay_so_far, sum(count(*)) over () as assay_all
        from {{ present }}
        group by assay_value
    ) as assay_counted
    where 2 * assay_so_far >= assay_all
{%- endmacro %}


{# The least of the most frequent values. #}
{% macro _mode_fill(present, type) -%}
    select (
        select assay_value
        from (select assay_value, count(*) as assay_rows from {{ present }} group by assay_value) as assay_counted
        order by assay_rows desc, {{ assay._sort_term('assay_value', false, type if type.kind else none) }}
        limit 1
    ) as assay_fill
{%- endmacro %}


{# The mean of the finite values, to the places of an integer or a decimal, and else to ten digits. The last
   digits of a sum depend on the order of the rows. #}
{% macro _mean_fill(present, type) -%}
    {%- set exact = assay._exact_range(type) -%}
    {%- set number, ten = assay._double('assay_value'), assay._double('10') -%}
    {%- set rounded -%}
        case when assay_places >= 0 then floor(assay_mean * power({{ ten }}, assay_places) + 0.5001) / power({{ ten }}, assay_places)
            else floor(assay_mean / power({{ ten }}, -assay_places) + 0.5001) * power({{ ten }}, -assay_places) end
    {%- endset -%}
    select {{ assay._in_type(rounded, type) }} as assay_fill
    from (
        select
            avg({{ number }}) as assay_mean,
            {{ 'least(' ~ exact.places ~ ', 14' if exact else '(9' }} - floor(log10(greatest(avg(abs({{ number }})), 1e-200)))) as assay_places
        from {{ present }}
        where abs({{ number }}) < 1e300
    ) as assay_averaged
{%- endmacro %}
