{% call(study, rollups) assay._each_study('rollups', ['rollups']) %}
{{ assay._with_all_keys(assay._table_worst_strata(rollups, study), study, 'rollups', ['confidence_level', 'role', 'selected_from']) }}
{% endcall %}
