{# Makes the models that a study's tests need parents of this one, and gives each check the relations that it reads. #}
{% macro _look_up_tested_tables(study, whole) %}
    {% set relations = {} %}
    {% for named in ([assay._named_table(study)] if study.tested else []) + study.tested | map(attribute='named') | list + study.depends_on %}
        {% set relation = assay._relation(named, study.place, 'each item of dbt_tests and depends_on') %}
        {% do relations.update({assay._node_of(named, study.place).unique_id: relation | string}) if execute %}
    {% endfor %}
    {% for check in study.checks if 'dbt_test' in check %}
        {% for other in [check.dbt_test.parent, check.dbt_test.upstream] if other %}
            {% do other.update(relation=relations.get(other.id) or (graph.nodes.get(other.id) or graph.sources[other.id]).relation_name) %}
        {% endfor %}
        {% do check.dbt_test.update(whole=whole if check.dbt_test.across_rows else none) %}
    {% endfor %}
{% endmacro %}


{# A dbt test as _check_results takes a check. A test of another table, or one that compares a row with others, is run on all the rows
   that dbt tests, and its failures are then looked up. #}
{% macro _dbt_test_entry(check, context) %}
    {% set test = check.dbt_test %}
    {% set entry = {'check': check, 'declared': {'across_rows': false}, 'context': context, 'scope': none if test.upstream else test.scope} %}
    {% if not test.upstream and not test.whole %}
        {% do return(dict(entry, result=assay._test_passes(test, context.joins))) %}
    {% endif %}
    {% set joins, values, matches = [], [], [] %}
    {% set passes = assay._test_passes(test, joins) %}
    {% set failing = 'assay_failing_' ~ (context.joins | length + 1) %}
    {% for ours, theirs in (test.upstream.pairs if test.upstream else [['assay_row', 'assay_row']]) %}
        {% do values.append(assay._identifier(theirs) ~ ' as ' ~ failing ~ '_' ~ loop.index) %}
        {% do matches.append(failing ~ '_' ~ loop.index ~ ' = assay_checked.' ~ assay._identifier(ours)) %}
    {% endfor %}
    {% set join -%}
        left join (
        select distinct {{ assay._numbered(failing, values) | join(', ') }}
        from (
            select {{ values | join(', ') }},
                {{ 'case when ' ~ test.scope ~ ' then ' ~ passes ~ ' end' if test.scope else passes }} as assay_passes
            from (select * from {{ test.upstream.relation if test.upstream else test.whole }}) as assay_tested
            {{ joins | join('\n') }}
        ) as assay_judged
        where not assay_passes
    ) as {{ failing }} on {{ matches | join(' and ') }}
    {%- endset %}
    {% do context.joins.append(join) %}
    {% do return(dict(entry, result='(' ~ failing ~ '_1 is null)')) %}
{% endmacro %}


{# SQL that is false where a row fails the test. For a test of relationships, the join with the parent is added to `joins`. #}
{% macro _test_passes(test, joins) %}
    {% if not test.parent %}
        {% do return(assay._all_of([test.passes])) %}
    {% endif %}
    {% set known = 'assay_parent_' ~ (joins | length + 1) %}
    {% do joins.append('left join (\n        select distinct ' ~ test.parent.field ~ ' as ' ~ known ~ '_id from ' ~ test.parent.relation
        ~ (' where ' ~ test.parent.where if test.parent.where else '') ~ '\n    ) as ' ~ known ~ ' on (' ~ test.parent.column ~ ') = ' ~ known ~ '_id') %}
    {% do return('(' ~ known ~ '_id is not null or ' ~ test.passes ~ ')') %}
{% endmacro %}


{# A study's rows of assay_tests. Those with something to say are also logged. #}
{% macro _listed_tests(study) %}
    {% set rows = [] %}
    {% for test in study.tests %}
        {% do rows.append([test.name, test.model, 'studied' if test.check else 'left out', test.reason or test.note]) %}
        {% if (test.reason or test.note) and assay._is_building() %}
            {% do log('assay: ' ~ study.place ~ (' leaves out ' if test.reason else ', test ') ~ assay._shown(test.name)
                ~ ': ' ~ (test.reason or test.note), info=true) %}
        {% endif %}
    {% endfor %}
    {% do return(assay._constant_rows(dict.fromkeys(['test_name', 'model', 'status', 'reason'], 'text'), rows or [[none] * 4])
        ~ ('' if rows else ' where false')) %}
{% endmacro %}
