{# The rows of `source`, with the column `name` holding Holm's adjustment of the column `p`. Rows that
   share the `within` columns (SQL) are one family; a NULL p is outside it and stays NULL. #}
{% macro _with_holm(source, p, name, within=[]) -%}
{%- set family = 'partition by ' ~ within | join(', ') if within else '' -%}
select *, case when {{ p }} is not null then least(1,
        max({{ p }} * {{ name }}_tests) over ({{ family }} order by {{ p }} nulls last)) end as {{ name }}
    from (
        select *, count({{ p }}) over ({{ family }} order by {{ p }} desc nulls last) as {{ name }}_tests
        from {{ source }}
    ) as assay_tests
{%- endmacro %}
