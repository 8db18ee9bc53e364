{% call(study, rows) assay._each_study('drawn_holdout', ['rows']) %}
{{ assay._held_out(rows, study) }}
{% endcall %}
