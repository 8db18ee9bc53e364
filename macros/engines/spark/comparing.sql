{% macro spark___by_bytes(sql, type) -%}
    {%- if type -%}
    {{ assay._as_text(sql, {'kind': 'text', 'type': type}) }}
    {%- else -%}
    if(typeof({{ sql }}) like 'string collate%',
        raise_error('{{ assay._collation_fault() }}'), {{ sql }})
    {%- endif -%}
{%- endmacro %}
