{# A table's row as one value. It carries columns whose names a macro does not know past the macro's
   own, since PostgreSQL has no `* except`. #}
{% macro _packed_row(alias) %}
    {% do return(adapter.dispatch('_packed_row', 'assay')(alias)) %}
{% endmacro %}

{% macro default___packed_row(alias) %}{% do return(alias) %}{% endmacro %}


{# The columns of a packed row, for a select list. #}
{% macro _unpacked_row(column) %}
    {% do return(adapter.dispatch('_unpacked_row', 'assay')(column)) %}
{% endmacro %}

{% macro default___unpacked_row(column) %}{% do return(column ~ '.*') %}{% endmacro %}
