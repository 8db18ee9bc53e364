{# What a query over parsed checks needs:
   results   for each check, SQL that is true where a row passes, false where it fails and NULL where the answer is missing
   scopes    for each check, the SQL of its `where`, or none
   rows      what follows `from`. It names the source's rows assay_checked, and may give them further columns
   columns   a select list of the source's own columns #}
{% macro _check_results(source, checks, key, macro, columns='*') %}
    {% set types, declarations = assay._column_types(source), assay._check_declarations() %}
    {% set base = {'types': types, 'key': assay._columns(key, macro, 'key'), 'joins': [], 'inputs': none,
        'content': assay._row_as_json('assay_checked', types)} %}
    {% set rows = namespace(source=assay._source(source, macro)) %}
    {% set entries, added = [], [] %}
    {% for check in checks %}
        {% set place, declared = macro ~ ': ' ~ assay._shown(check.name), declarations[check.kind] %}
        {% if 'dbt_test' in check %}
            {% do entries.append(assay._dbt_test_entry(check, dict(base, place=place))) %}
            {% continue %}
        {% endif %}
        {% set scope = assay._condition(check.where, place, 'where', types) if check.where else none %}
        {# A `where` divides the check's windows, so that the rows outside it make no other row fail. But windows cannot be nested. #}
        {% if scope and types and modules.re.search('(?i)\\bover\\b', scope) %}
            {% do added.append(scope ~ ' as assay_where_' ~ loop.index) %}
            {% set scope = 'assay_where_' ~ loop.index %}
        {% endif %}
        {% do entries.append({'check': assay._reading_as_compared(check, declared, types), 'declared': declared, 'scope': scope,
            'context': dict(base, place=place, partition=[scope] if scope else [])}) %}
    {% endfor %}
    {% if added %}
        {% set rows.source = '(select *, ' ~ added | join(',\n        ') ~ ' from ' ~ rows.source ~ ') as assay_with_wheres' %}
    {% endif %}

    {% set across = entries | selectattr('declared.across_rows') | list %}
    {% set stacks = across | length > 8 and types and assay._can_stack() %}
    {% if stacks %}
        {% set stacked = assay._stacked_checks(rows.source, across, base.content) %}
        {% set rows.source = stacked.source %}
        {% for entry in across %}
            {% do entry.update(result=stacked.results[loop.index0]) %}
        {% endfor %}
    {% endif %}

    {% set results = [] %}
    {% for entry in entries %}
        {% set result = entry.get('result') or assay['_check_result__' ~ entry.declared.family](entry.check, entry.context) %}
        {% set result = assay._failing_words(result, entry.check, entry.context) %}
        {% do results.append('(case when ' ~ entry.scope ~ '\n            then ' ~ result ~ ' else true end)' if entry.scope else result) %}
    {% endfor %}
    {% set own = [] %}
    {% for name in (types if added or stacks else []) %}
        {% do own.append('assay_checked.' ~ assay._identifier(name)) %}
    {% endfor %}
    {% do return({
        'results': results,
        'scopes': entries | map(attribute='scope') | list,
        'rows': (['(select ' ~ columns ~ ' from ' ~ rows.source ~ ') as assay_checked'] + base.joins) | join('\n    '),
        'columns': own | join(',\n        ') or 'assay_checked.*',
    }) %}
{% endmacro %}


{# A word among a column's numbers fails its row, even where missing values pass. #}
{% macro _failing_words(result, check, context) %}
    {% set words = [] %}
    {% for name, reading in check.read_as.items() if reading[0] == 'number' %}
        {% do words.append(assay._is_word(assay._column(name, context.types), reading[1])) %}
    {% endfor %}
    {% do return('(case when ' ~ words | join('\n            or ') ~ ' then false\n            else ' ~ result ~ ' end)' if words else result) %}
{% endmacro %}


{# Whether a result is a failure. Never NULL. DuckDB refuses NOT over an expression that spreads *columns(...). #}
{% macro _check_failed(check, result) %}
    {% do return('(coalesce(' ~ result ~ (', true)' if check.missing == 'pass' else ', false)') ~ ' = false)') %}
{% endmacro %}


{# The mask's column for a check. #}
{% macro _fails(check) %}
    {% do return(assay._identifier('fails_' ~ check.name)) %}
{% endmacro %}


{# The names of the checks that a row fails, as one text. `failures` is a condition for each, by default its column of the mask. #}
{% macro _failed_checks(checks, failures=none) %}
    {% set names = [] %}
    {% for check in checks %}
        {% do names.append('\n            case when ' ~ (failures[loop.index0] if failures else assay._fails(check))
            ~ ' then ' ~ assay._literal(check.name) ~ ' end') %}
    {% endfor %}
    {# A function takes at most 100 arguments on PostgreSQL. #}
    {% set joined = [] %}
    {% for some in names | batch(50) %}
        {% do joined.append("nullif(concat_ws(', '," ~ some | join(',') ~ "), '')") %}
    {% endfor %}
    {% do return(joined[0] if joined | length == 1 else "concat_ws(', ', " ~ joined | join(', ') ~ ')') %}
{% endmacro %}
