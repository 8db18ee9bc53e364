{# The strata of `by`, then those of `bins`. #}
{% macro _draw_strata(by, bins, macro, types=none) %}
    {% set strata = assay._strata(by, macro, types=types) + assay._bins(bins, macro, types) %}
    {% do assay._columns(strata | map(attribute='name') | list, macro, 'by with bins', most=32) %}
    {% do return(strata) %}
{% endmacro %}


{# The columns that tell strata apart, as a mapping from assay_key_1... to SQL. NaN joins NULL, and text is told
   apart by its bytes. With no strata there is one constant, so that every join has an equality to hash. #}
{% macro _stratum_columns(strata, prefix='assay_key_') %}
    {% set columns = {} %}
    {% for stratum in strata %}
        {% do columns.update({prefix ~ loop.index: assay._exact_value(stratum.sql, stratum.get('type'))}) %}
    {% endfor %}
    {% do return(columns or {'assay_key_1': assay._bigint(0)}) %}
{% endmacro %}


{# A join condition on some columns, in which NULL matches NULL. #}
{% macro _same(columns, left, right) %}
    {% set conditions = [] %}
    {% for column in columns %}{% do conditions.append(assay._equal_or_null(left ~ '.' ~ column, right ~ '.' ~ column)) %}{% endfor %}
    {% do return(conditions | join('\n        and ') or 'true') %}
{% endmacro %}


{# `site=a, year=2024`, from those columns. #}
{% macro _label_of(strata) %}
    {% set values = [] %}
    {% for stratum in strata %}{% do values.append(assay._stratum_value(assay._as_text('assay_key_' ~ loop.index, stratum.get('type')))) %}{% endfor %}
    {% do return(assay._stratum_label(strata | map(attribute='name') | list, values)) %}
{% endmacro %}


{# The same label as assay_label, in steps from `relation` to `name`. Each stratum's value is shown in assay_shown_1... #}
{% macro _stratum_label_steps(strata, relation, name) -%}
{%- set values = [] -%}
-- The values of each stratum as text.
{{ name }}_texts as (
    select *
        {%- for stratum in strata %},
        {{ assay._as_text('assay_key_' ~ loop.index, stratum.type) }} as assay_value_{{ loop.index }}
        {%- endfor %}
    from {{ relation }}
),

-- A missing value is shown too.
{{ name }}_values as (
    select *
        {%- for stratum in strata %}{% do values.append('assay_shown_' ~ loop.index) %},
        {{ assay._stratum_value('assay_value_' ~ loop.index) }} as {{ values[-1] }}
        {%- endfor %}
    from {{ name }}_texts
),

-- The label of each stratum.
{{ name }} as (
    select *, {{ assay._stratum_label(strata | map(attribute='name') | list, values) }} as assay_label
    from {{ name }}_values
)
{%- endmacro %}


{# Text that stands for a stratum's values. Unlike the label, it survives renaming a column. #}
{% macro _stratum_identity(columns, strata) %}
    {% set digests = [] %}
    {% for column in columns %}
        {% set type = strata[loop.index0].type if strata else {'kind': 'integer', 'type': 'bigint'} %}
        {% do digests.append('coalesce(' ~ assay._md5(assay._as_text(column, type)) ~ ", '-')") %}
    {% endfor %}
    {% do return(digests | join('\n            || ')) %}
{% endmacro %}
