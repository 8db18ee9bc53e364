{% call(study, select) assay._step_model('removals') %}
select version, repeat, assay_row as row_key from (
{{ select }}
) as study_removed
{% endcall %}
