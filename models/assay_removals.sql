{% call(study, select) assay._result_model('removals') %}
select version, repeat, assay_row as row_key from (
{{ select }}
) as study_removed
{% endcall %}
