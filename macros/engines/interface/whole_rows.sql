{# The row that `alias` names, as one value. `types` are its _column_types, where they are known. #}

{# It carries columns whose names a macro does not know past the macro's own, since PostgreSQL has no `* except`. #}
{% macro _packed_row(alias, types=none) %}
    {% do return(adapter.dispatch('_packed_row', 'assay')(alias, types)) %}
{% endmacro %}

{% macro default___packed_row(alias, types) %}{% do return(assay._not_implemented('_packed_row')) %}{% endmacro %}


{# The columns of a packed row, for a select list. #}
{% macro _unpacked_row(column) %}
    {% do return(adapter.dispatch('_unpacked_row', 'assay')(column)) %}
{% endmacro %}

{% macro default___unpacked_row(column) %}{% do return(column ~ '.*') %}{% endmacro %}


{# A select of one text, `fingerprint`, that changes with any value in a relation and not with the order of its rows. #}
{% macro _fingerprint(relation) %}
    {% do return(adapter.dispatch('_fingerprint', 'assay')(relation)) %}
{% endmacro %}

{% macro default___fingerprint(relation) -%}
{%- set number = assay._md5_number(adapter.dispatch('_row_text', 'assay')('assay_whole')) -%}
select {{ assay._text('coalesce(sum(cast(' ~ assay._on_own_lines(number) ~ ' as decimal(28, 0))), 0)') }} as fingerprint
from {{ relation }} as assay_whole
{%- endmacro %}

{# Every value of the row as one text, in the engine's own spelling. #}
{% macro default___row_text(alias) %}{% do return(assay._row_as_json(alias)) %}{% endmacro %}


{# The row as JSON, which is nearly the same text on every engine. #}
{% macro _row_as_json(alias, types=none) %}
    {% do return(adapter.dispatch('_row_as_json', 'assay')(alias, types)) %}
{% endmacro %}

{% macro default___row_as_json(alias, types) %}{% do return(assay._not_implemented('_row_as_json')) %}{% endmacro %}
