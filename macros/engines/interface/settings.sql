{# Most expressions give the same value under any settings. These deal with the rest. #}

{# A select of one integer, NULL, which fails under settings that would change results. None if the engine has no such settings. #}
{% macro _settings_guard() %}
    {% do return(adapter.dispatch('_settings_guard', 'assay')()) %}
{% endmacro %}

{% macro default___settings_guard() %}{% do return(none) %}{% endmacro %}


{# Readies the connection on which dbt is about to run a model or a test, and tries an adapter that assay is not tested on. #}
{% macro _prepare_session() %}
    {% if not assay._is_building() %}
        {% do return('') %}
    {% endif %}
    {# dbt keeps a stored result for one node, and forgets it once it is loaded. #}
    {% set prepared = load_result('assay_prepared') %}
    {% do store_result('assay_prepared', response='') %}
    {% if not prepared %}
        {% do adapter.dispatch('_set_up_session', 'assay')() %}
        {% if assay._settings_guard() %}
            {% do run_query(assay._settings_guard()) %}
        {% endif %}
        {% if not assay._is_tested_engine() %}
            {% do assay._require_conformance() %}
        {% endif %}
    {% endif %}
    {% do return('') %}
{% endmacro %}

{# Sets what assay's SQL needs, until the end of one model or test. #}
{% macro default___set_up_session() %}{% endmacro %}
