{# Expressions that serve a value of any type. Each takes a `column_type`, an entry of _column_types, which shortens its SQL. #}

{# The kind of a `column_type`, or none where the query has to find out. #}
{% macro _known_kind(column_type) %}
    {% do return(column_type.kind if column_type and column_type.kind != 'other' else none) %}
{% endmacro %}


{# The one of `branches`, a mapping from kinds to SQL, that suits the value `sql`. #}
{% macro _by_kind(sql, kind, branches, otherwise) %}
    {% if kind %}
        {% do return(branches.get(kind, otherwise)) %}
    {% endif %}
    {% set cases = [] %}
    {% for kind, branch in branches.items() %}
        {% do cases.append('when ' ~ assay._is_of_kind(sql, kind) ~ ' then\n        ' ~ branch) %}
    {% endfor %}
    {% do return('case ' ~ cases | join('\n    ') ~ '\n    else ' ~ otherwise ~ ' end') %}
{% endmacro %}


{# Whether a value's type is of a kind. Every engine answers for `float`, and for the kinds that its own macros ask about. #}
{% macro _is_of_kind(sql, kind) %}
    {% do return(adapter.dispatch('_is_of_kind', 'assay')(sql, kind)) %}
{% endmacro %}

{% macro default___is_of_kind(sql, kind) %}{% do return(assay._not_implemented('_is_of_kind')) %}{% endmacro %}
