{# A stored table's columns, in order, each with the engine's name for its type. Empty if there is no such table. #}
{% macro _stored_types(relation) %}
    {% do return(adapter.dispatch('_stored_types', 'assay')(relation)) %}
{% endmacro %}

{# Under --empty and --sample a relation renders as a subquery, which Spark cannot describe. #}
{% macro default___stored_types(relation) %}
    {% set types = {} %}
    {% for column in adapter.get_columns_in_relation(relation.replace(limit=none, event_time_filter=none)) %}
        {% do types.update({column.name: column.dtype}) %}
    {% endfor %}
    {% do return(types) %}
{% endmacro %}


{# The columns of a macro's source, each with its {type, kind}, or none where they cannot be known: for a CTE
   or an ephemeral model, while dbt parses, and before the table is built. Python hands them over with the source. #}
{% macro _column_types(source) %}
    {% set types = source.column_types if source.column_types is defined
        else assay._stored_types(source) if source.render is defined and execute and not source.is_cte else {} %}
    {% set columns = {} %}
    {% for name, type in types.items() %}
        {% do columns.update({name: {'type': type, 'kind': assay._kind_of(type)}}) %}
    {% endfor %}
    {% do return(columns or none) %}
{% endmacro %}


{# What a type holds, in words that all engines share. #}
{% macro _kind_of(type) %}
    {% for kind, pattern in [
        ('list', '.*\\]$|array|list'), ('struct', 'struct|row'), ('boolean', 'bool|boolean'), ('interval', 'interval'),
        ('integer', 'u?(tiny|small|big|huge)?int(eger|[248]|64)?|long|short|byte'),
        ('float', 'double|float(4|8|64)?|real'), ('decimal', 'decimal|numeric'),
        ('text', 'varchar|text|string|char|character|bpchar|(.*[.])?citext|enum'), ('date', 'date'),
        ('timestamptz', 'timestamptz(_ns)?|timestamp_(ltz|tz)|timestamp.* with time zone'),
        ('timestamp', 'timestamp(_s|_ms|_ns|_ntz)?|datetime'), ('time', 'time(_ns)?')] %}
        {# The name must end there: `row_status` may be a user's own type. #}
        {% if modules.re.match('(?s)(' ~ pattern ~ ')($|[ (<])', type | lower) %}
            {% do return(kind) %}
        {% endif %}
    {% endfor %}
    {% do return('other') %}
{% endmacro %}


{# Whether dbt will run the SQL, and so whether its inputs must exist. #}
{% macro _is_building() %}
    {% do return(execute is defined and execute and flags.WHICH not in ['compile', 'generate']) %}
{% endmacro %}
