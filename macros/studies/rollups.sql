{# The names of the keys of a study's two rollups: of its table's own columns, and of its scores. #}
{% macro _rollup_keys(study) %}
    {% set by = {
        'table': study.rollup.by if study.rollup else none,
        'scores': study.ablation.by if 'row_scores' in assay._stages(study) else none,
    } %}
    {% for name in by %}
        {% set names = assay._strata(by[name], study.place) | map(attribute='name') | list %}
        {% do assay._refuse_output_clash(names, ['study', 'version'], study.place) %}
        {% do by.update({name: names}) %}
    {% endfor %}
    {% do return(by) %}
{% endmacro %}


{# A rollup with the key columns of every study, so that all of them stack. `version` is SQL.
   k is a double, since for a hook's scores it is a mean over repeats. #}
{% macro _with_all_keys(sql, version, keys, last_columns) %}
{%- set all_keys = [] -%}
{%- for study in assay._studies_at('rollups') %}{% do all_keys.extend(assay._rollup_keys(study).values() | sum(start=[])) %}{% endfor -%}
select {{ assay._text(version) }} as version, metric, estimator, grain, stratum,
    {%- for key in assay._columns(all_keys | unique(case_sensitive=true) | list, 'assay_studies', "the list of all studies' keys") %}
    {{ assay._identifier(key) if key in keys else assay._text('null') }} as {{ assay._identifier(key) }},
    {%- endfor %}
    n, {{ assay._double('k') }} as k, point, low, high, effective_n, {{ last_columns | join(', ') }}
from (
{{ sql | trim }}
) as study_cells
{%- endmacro %}
