{# A user's SQL expression, made safe to place beside any operator. It must give each row one value, and the same one
   every time, since a query may compute it twice. The line break ends a trailing comment.
   Python passes `catalogue`, which gives DuckDB's own account of a function by its name. #}
{% macro _expression(sql, macro, argument, catalogue=none) %}
    {% if sql is not string or not sql | trim %}
        {% do assay._refuse(macro, argument ~ ' must be a SQL expression written as text, not ' ~ assay._shown(sql) ~ '.') %}
    {% endif %}
    {% for call in (assay._sql_calls(sql) if '(' in sql else []) %}
        {% set fault = assay._fault_of_call(call, catalogue) %}
        {% if fault %}
            {% do assay._refuse(macro, argument ~ ' must give one stable value for each row, but in ' ~ assay._shown(sql)
                ~ ', ' ~ call.name ~ ' ' ~ fault) %}
        {% endif %}
    {% endfor %}
    {% do return('(' ~ sql ~ ('\n)' if '--' in sql else ')')) %}
{% endmacro %}


{# Why a call from _sql_calls gives no stable value for each row, with the remedy. None if it does.
   `through` lists the SQL macros in whose definitions the call was found. #}
{% macro _fault_of_call(call, catalogue, through=[]) %}
    {% set listed = catalogue(call.name) if catalogue else {'sorts': [], 'definitions': []} %}
    {% set sorts = listed.sorts + assay._sorts_of_function(call.name) %}
    {% if 'volatile' in sorts %}
        {% do return('gives another value each time. Store its result in a column first, or use a hash of the key.') %}
    {% elif not call.in_query %}
        {% if 'rows' in sorts %}
            {% do return('makes several values of one. Pick one, test them with a function on lists, or make the rows in an earlier step.') %}
        {% elif 'aggregate' in sorts and not call.windowed %}
            {% do return('sums up the table. Write `over ()` after the aggregate.') %}
        {% elif 'ordered' in sorts and call.windowed and not call.ordered %}
            {% do return('depends on the order in which the rows are read. Give its window an `order by`.') %}
        {% endif %}
    {% endif %}
    {% for definition in listed.definitions if call.name not in through %}
        {% for inner in assay._sql_calls(definition) %}
            {% set fault = assay._fault_of_call(dict(inner, in_query=inner.in_query or call.in_query, windowed=inner.windowed or call.windowed,
                ordered=inner.ordered or call.ordered), catalogue, through + [call.name]) %}
            {% if fault %}
                {% do return(fault) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}
