{# Parquet statistics leave out NaN, and DuckDB would plan as if the file held none. #}
{% macro duckdb___set_up_session() %}
    {% if not run_query("select current_setting('lock_configuration')")[0][0] %}
        {% do run_query('set session parquet_can_have_nan = true') %}
    {% endif %}
{% endmacro %}


{# Changing these settings would also change what the user's views mean, so they are refused instead. #}
{% macro duckdb___settings_guard() -%}
    select case when assay_setting is not null
        then {{ assay._fail(['', 'assay_setting', ' would change results. Reset that setting.']) }} end
    from (select {{ assay._duckdb_odd_setting() }} as assay_setting)
{%- endmacro %}


{# The name of a setting that gives SQL another meaning than it has by default, or NULL. #}
{% macro _duckdb_odd_setting() -%}
    case when current_setting('default_order') not ilike 'asc%' then 'default_order'
        when current_setting('default_null_order') not ilike 'nulls_last' then 'default_null_order'
        when current_setting('default_collation') <> '' then 'default_collation'
        when current_setting('integer_division') then 'integer_division'
        when not current_setting('ieee_floating_point_ops') then 'ieee_floating_point_ops' end
{%- endmacro %}
