{% macro spark___resolved_apart(select) -%}
    select assay_step.* from (select 1) as assay_once, lateral ({{ select }}) as assay_step
{%- endmacro %}
