{% macro spark___unpivoted(source, items, count) -%}
    select assay_offset + 1 as assay_column, assay_value
    from (
        select posexplode(array(
            {{ items }}
        )) as (assay_offset, assay_value)
        from {{ source }}
    ) as assay_items
{%- endmacro %}
