{# Each dbt test of the `tested` models: its `name`, its `model`, and either its `check` or the `reason` why it is left out. A `note`
   says what was assumed. #}
{% macro _dbt_tests(tested, settings, place) %}
    {% set repairs = assay._known_keys(settings.get('repairs') or {}, settings.get('repairs') or {}, place, 'repairs') %}
    {% set own = assay._node_of(assay._named_table(settings), place) %}
    {% set named = [own.unique_id] %}
    {% for other in tested | map(attribute='named') | list + assay._further_parents(settings, place) %}
        {% do named.append(assay._node_of(other, place).unique_id) %}
    {% endfor %}
    {% set shared = {'types': assay._columns_of_node(own), 'named': named, 'key': assay._columns(settings.get('key'), place, 'key')} %}
    {% set tests = {} %}
    {% for entry in tested %}
        {% set node = assay._node_of(entry.named, place) %}
        {% for test in assay._tests_of(node) if test.unique_id not in tests and 'macro.assay.test_no_change' not in test.depends_on.macros %}
            {# Two tests that differ only in their `where` have one name. #}
            {% set is_taken = tests.values() | selectattr('name', 'eq', test.name) | list %}
            {% set name = test.name ~ ('_' ~ test.unique_id.split('.')[-1] if is_taken else '') %}
            {% set context = dict(shared, name=name, node=node, pairs=entry.pairs, notes=[], reasons=[]) %}
            {% set check = assay._test_as_check(test, context) %}
            {% do check.update(assay._test_repair(repairs[name], place ~ ': repairs')) if check and name in repairs %}
            {% do tests.update({test.unique_id: {'name': name, 'model': node.name, 'check': check,
                'reason': none if check else context.reasons[0], 'note': context.notes | unique | join(' ') or none}}) %}
        {% endfor %}
    {% endfor %}
    {% set names = tests.values() | selectattr('check') | map(attribute='name') | list %}
    {% if not names and not settings.get('checks') %}
        {% do assay._refuse(place, 'dbt_tests finds no test that is about rows. Add one, or name the models that have them.') %}
    {% endif %}
    {% for name in repairs %}
        {% do assay._one_of(name, names, place, 'the test of a repair') %}
    {% endfor %}
    {% do return(tests.values() | list) %}
{% endmacro %}


{# The check for one test, or none, with the reason added to `context.reasons`.

   Its `dbt_test` has the test's own SQL, which decides which rows fail. Its kind is only the nearest of assay's, and tells how a
   repair clips, which fault to inject, and which rows are copies. #}
{% macro _test_as_check(test, context) %}
    {% set metadata = test.get('test_metadata') %}
    {% set macros = [] %}
    {% for id in test.depends_on.macros if metadata and id.endswith('.test_' ~ metadata.name) %}
        {% do macros.append('_dbt_rule__' ~ id.split('.')[1]) %}
    {% endfor %}
    {% if not macros or macros[0] not in assay %}
        {% do context.reasons.append('assay does not know which rows fail this test. Write it as a check.') %}
        {% do return(none) %}
    {% endif %}
    {% set arguments = {} %}
    {% for name, value in metadata.kwargs.items() if name not in ['model', 'to', 'compare_model'] %}
        {% do arguments.update({name: value if name == 'column_name' else assay._rendered_argument(value, context)}) %}
    {% endfor %}
    {% set where = test.config.get('where') %}
    {% set tie_break = [] if context.pairs else assay._quoted_names(context.key) %}
    {% set rule = none if context.reasons else assay[macros[0]](metadata.name, arguments, {'where': where, 'tie_break': tie_break}) %}
    {% if not rule %}
        {% do context.reasons.append('It is about the table or its groups, not about single rows.') %}
        {% do return(none) %}
    {% endif %}
    {% set scope = assay._all_of([where, rule.get('scope')]) %}
    {% for call in assay._sql_calls(rule.passes ~ ' and ' ~ scope) if assay._fault_of_call(call, none) %}
        {% do context.reasons.append('It gives a row no stable answer: ' ~ call.name ~ ' ' ~ assay._fault_of_call(call, none)) %}
    {% endfor %}
    {% set parent = dict(rule.parent, id=assay._parent_of_test(test, context)) if 'parent' in rule else none %}
    {% if context.reasons %}
        {% do return(none) %}
    {% endif %}

    {% set column = assay._plain_column(arguments.get('column_name'), context.types) %}
    {% set check = dict(assay._nearest_check(rule, column, context), name=context.name, **assay._test_levels(test.config, rule)) %}
    {% do check.update(where=scope) if scope and not context.pairs %}
    {% set words = rule.get('words', rule.passes) ~ (', where ' ~ scope if scope else '') ~ (', in ' ~ context.node.name if context.pairs else '') %}
    {% set read = [] %}
    {% for token in (assay._sql_tokens(rule.passes) if not column and context.types else []) %}
        {% set found = assay._find_column(token.text.strip('"`'), context.types) %}
        {% do read.append(found.path[0]) if found %}
    {% endfor %}
    {% do check.update(dbt_test={'passes': rule.passes, 'scope': scope, 'parent': parent, 'words': words.split() | join(' '),
        'upstream': {'id': context.node.unique_id, 'pairs': context.pairs} if context.pairs else none,
        'across_rows': 'over' in assay._sql_tokens(rule.passes ~ ' and ' ~ scope) | map(attribute='word') | list,
        'counts': rule.get('counts', 'rows'), 'reads_text': rule.get('reads_text', false), 'first_column': (read or [none])[0]}) %}
    {% do return(check) %}
{% endmacro %}


{% macro _nearest_check(rule, column, context) %}
    {% set together = [] %}
    {% for name in rule.get('unique', []) %}
        {% do together.append(assay._plain_column(name, context.types)) %}
    {% endfor %}
    {% if together and none not in together and not context.pairs %}
        {% do return({'unique': together, 'keep': 'none', 'missing': 'pass'}) %}
    {% elif column and rule.get('like') %}
        {% do return(dict({'column': column, 'missing': 'pass'}, **rule.like)) %}
    {% endif %}
    {% do return(dict({'column': column} if column else {}, expr=rule.passes, missing='pass')) %}
{% endmacro %}


{# The column's name in the table, or none for an expression. A test's column is SQL, in which a bare name has any case. #}
{% macro _plain_column(sql, types) %}
    {% set found = modules.re.fullmatch('([^\\W\\d]\\w*)|"([^"]+)"|`([^`]+)`', (sql or '') | trim) %}
    {% set name = found.groups() | select | first if found else none %}
    {% do return((assay._find_column(name, types) or {'path': [name]}).path[0] if name else none) %}
{% endmacro %}


{# A test's argument as dbt passes it: with its Jinja rendered, and of any type where it is one expression. #}
{% macro _rendered_argument(value, context) %}
    {% if value is mapping or (value is sequence and value is not string) %}
        {% set items = [] %}
        {% for item in (value.values() if value is mapping else value) %}
            {% do items.append(assay._rendered_argument(item, context)) %}
        {% endfor %}
        {% do return(dict(zip(value, items)) if value is mapping else items) %}
    {% endif %}
    {% set text = '{{ ' ~ value ~ ' }}' if value is string and modules.re.match('\\s*(env_var|ref|var|source|doc)\\s*\\(.+\\)\\s*$', value) else value %}
    {% if text is not string or not modules.re.search('[{][{%#]', text) %}
        {% do return(value) %}
    {% elif modules.re.search('\\b(ref|source)\\s*\\(', text) %}
        {% do context.reasons.append('It reads another table. Write it as a check.') %}
    {% endif %}
    {% for name, default in modules.re.findall('\\bvar\\s*\\(\\s*[\'"]([^\'"]+)[\'"]\\s*(,?)', text) if var(name, 'assay_unset') == 'assay_unset' %}
        {% if default %}
            {% do context.notes.append('The var ' ~ name ~ ' is not set at the top level of `vars`, so its default is used.') %}
        {% else %}
            {% do context.reasons.append('A package cannot see the var ' ~ name ~ '. Move it to the top level of `vars`.') %}
        {% endif %}
    {% endfor %}
    {% set whole = modules.re.fullmatch('(?s)[{][{]-?((?:(?![{][{]).)*?)-?[}][}]', text) %}
    {% do return(none if context.reasons else fromyaml(render('{{ toyaml([' ~ whole.group(1) ~ ']) }}'))[0] if whole and 'var' in text else render(text)) %}
{% endmacro %}


{# The id of the table to which a test of relationships points. dbt must be sure to build it before the study. #}
{% macro _parent_of_test(test, context) %}
    {% set id = (test.depends_on.nodes | reject('eq', context.node.unique_id) | list or [context.node.unique_id])[0] %}
    {% set node = graph.nodes.get(id) or graph.sources[id] %}
    {% if id not in context.named and not (node.relation_name and id in assay._with_ancestors(context.named)) %}
        {% set name = '{source: [' ~ node.source_name ~ ', ' ~ node.name ~ ']}' if node.resource_type == 'source'
            else node.name if node.package_name == project_name and not node.get('version')
            else '{model: ' ~ node.name ~ ', package: ' ~ node.package_name ~ (', version: ' ~ node.version if node.get('version') else '') ~ '}' %}
        {% do context.reasons.append('It reads ' ~ node.name ~ ', which is no parent of the study. Add `depends_on: [' ~ name ~ ']` to the study.') %}
    {% endif %}
    {% do return(id) %}
{% endmacro %}


{# A check's `warn` and `error` from a test's severity, and from its thresholds where they are plain counts of rows. #}
{% macro _test_levels(config, rule) %}
    {% set levels = {} %}
    {% for level in ['warn'] + (['error'] if config.severity | lower == 'error' else []) %}
        {% set found = modules.re.fullmatch('\\s*>(=?)\\s*([0-9]+)\\s*', config[level ~ '_if']) %}
        {% set counts_rows = rule.get('counts', 'rows') == 'rows' or 'n_records' in config.fail_calc %}
        {% do levels.update({level: [1, found.group(2) | int + (0 if found.group(1) else 1)] | max if found and counts_rows else 1}) %}
    {% endfor %}
    {% do return(levels) %}
{% endmacro %}


{# What an entry of `repairs` adds to a check. It is a check's `repair`, or a mapping of that and a `column`. #}
{% macro _test_repair(given, place) %}
    {% do return(assay._known_keys(given, ['column', 'repair'], place, 'an entry') if given is mapping and 'repair' in given else {'repair': given}) %}
{% endmacro %}
