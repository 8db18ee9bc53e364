{# A table's row as one value. It carries columns whose names a macro does not know past the macro's
   own, since PostgreSQL has no `* except`. #}
{% macro _packed_row(alias) %}
    {% do return(adapter.dispatch('_packed_row', 'assay')(alias)) %}
{% endmacro %}

{% macro default___packed_row(alias) %}{% do return(alias) %}{% endmacro %}
{% macro spark___packed_row(alias) %}{% do return('struct(' ~ alias ~ '.*)') %}{% endmacro %}


{# The columns of a packed row, for a select list. #}
{% macro _unpacked_row(column) %}
    {% do return(adapter.dispatch('_unpacked_row', 'assay')(column)) %}
{% endmacro %}

{% macro default___unpacked_row(column) %}{% do return(column ~ '.*') %}{% endmacro %}
{% macro postgres___unpacked_row(column) %}{% do return('(' ~ column ~ ').*') %}{% endmacro %}


{# Whether a packed row has a column of this lower-case name. #}
{% macro _row_has_column(row, name) %}
    {% do return(adapter.dispatch('_row_has_column', 'assay')(row, assay._literal(name))) %}
{% endmacro %}

{% macro default___row_has_column(row, name) -%}
    list_contains(list_transform(struct_keys({{ row }}), lambda assay_name: lower(assay_name)), {{ name }})
{%- endmacro %}

{% macro postgres___row_has_column(row, name) -%}
    (to_jsonb({{ row }}) -> {{ name }} is not null)
{%- endmacro %}

{% macro spark___row_has_column(row, name) -%}
    exists(json_object_keys(to_json({{ row }}, map('ignoreNullFields', 'false'))), assay_name -> lower(assay_name) = {{ name }})
{%- endmacro %}
