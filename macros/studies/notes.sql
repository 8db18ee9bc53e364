{# A post-hook of assay_versions: says which variants were left out of the plan, and why. #}
{% macro _log_left_out() %}
    {% if execute %}
        {% for row in run_query('select study, version, note from ' ~ this ~ ' where note is not null order by study, place') %}
            {% do log('assay: study ' ~ assay._shown(row[0]) ~ ' leaves out ' ~ assay._shown(row[1]) ~ ': ' ~ row[2], info=true) %}
        {% endfor %}
    {% endif %}
{% endmacro %}
