{# coalesce() turns a domain into the type that it is over. #}
{% macro postgres___is_of_kind(sql, kind) %}
    {% do return('pg_typeof(coalesce(' ~ sql ~ ', null)) ' ~ {
        'integer': "= any ('{int8,int4,int2}'::regtype[])",
        'single': "= 'float4'::regtype",
        'float': "= any ('{float8,float4}'::regtype[])",
        'decimal': "= 'numeric'::regtype",
        'date': "= 'date'::regtype",
        'timestamp': "= 'timestamp'::regtype",
        'timestamptz': "= 'timestamptz'::regtype",
        'interval': "= 'interval'::regtype",
    }[kind]) %}
{% endmacro %}
