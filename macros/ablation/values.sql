{# A select of constant rows. `columns` maps each name to text, bigint or double. #}
{% macro _constant_rows(columns, rows) -%}
select
    {%- for name, type in columns.items() %}
    {{ assay._cast(name, type) }} as {{ name }}{{ ',' if not loop.last }}
    {%- endfor %}
from (values
    {%- for row in rows %}
    ({% for value in row %}{{ assay._literal(value) }}{{ ', ' if not loop.last }}{% endfor %}){{ ',' if not loop.last }}
    {%- endfor %}
) as assay_constants ({{ columns | join(', ') }})
{%- endmacro %}


{# SQL for a text, from `parts` as _fail takes them. #}
{% macro _message(parts) %}
    {% set pieces = [] %}
    {% for part in parts %}
        {% do pieces.append(assay._literal(part) if loop.index is odd else 'coalesce(' ~ assay._text(part) ~ ", 'NULL')") %}
    {% endfor %}
    {% do return(assay._text(pieces | join('\n        || '))) %}
{% endmacro %}


{% macro _cast(sql, type) %}
    {% do return(assay._text(sql) if type == 'text' else assay._bigint(sql) if type == 'bigint' else assay._double(sql)) %}
{% endmacro %}


{# A select of `fold`: each of the study's, or one NULL. #}
{% macro _fold_rows(study) %}
    {% do return(assay._constant_rows({'fold': 'bigint'}, range(1, study.ablation.folds + 1) | batch(1) | list if study.ablation.folds else [[none]])) %}
{% endmacro %}


{# A select of `repeats`, by default all the study's, each with the salt of its draws. As a UNION ALL of
   constants it can crash Spark 4.3, which then fails to serialise the code that it generates. #}
{% macro _repeat_rows(study, repeats=none) -%}
select repeat, assay_salt from (values
    {%- for repeat in repeats or range(study.ablation.repeats) %}
    ({{ assay._bigint(repeat) }}, {{ assay._salt('control ' ~ repeat, study.ablation.seed) }}){{ ',' if not loop.last }}
    {%- endfor %}
) as assay_salts (repeat, assay_salt)
{%- endmacro %}
