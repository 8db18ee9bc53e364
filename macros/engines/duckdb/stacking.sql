{% macro duckdb___can_stack() %}{% do return(true) %}{% endmacro %}


{# A lateral join would first find the distinct rows. Several unnests in one select go in step. #}
{% macro duckdb___stacking(relation, kept, names, rows) %}
                select {{ kept }}
                    {%- for name in names %},
                    unnest([{{ rows | map(attribute=loop.index0) | join(',\n                        ') }}]) as {{ name }}
                    {%- endfor %}
                from {{ relation }}
{% endmacro %}
