{% call(study) assay._each_study('rollups') %}
{{ assay._with_all_keys(assay._table_rollup(assay._study_table(study), study), study, 'rollups', ['standard_error', 'skewness', 'confidence_level']) }}
{% endcall %}
