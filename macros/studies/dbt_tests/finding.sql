{# The models whose tests a study takes: each as it is `named`, with the columns on which its rows match the study's, as pairs of
   the study's and its own. `pairs` is none for the study's own model. #}
{% macro _tested_models(settings, place) %}
    {% set given, tested = settings.get('dbt_tests'), [] %}
    {% set own = assay._named_table(settings) %}
    {% if not given and settings.get('repairs') %}
        {% do assay._refuse(place, '`repairs` are for dbt tests. Add `dbt_tests`, or give each check its own `repair`.') %}
    {% endif %}
    {% for item in ([] if not given else [own] if given is sameas true else assay._list([given] if given is string else given, place, 'dbt_tests')) %}
        {% set item = {'model': item} if item is string else item %}
        {# YAML reads a bare `on` as true. #}
        {% set spellings = ['on', true, 'true', 'True'] %}
        {% set on = (item.items() | selectattr(0, 'in', spellings) | map('last') | list or [none])[0] if item is mapping else none %}
        {% do assay._known_keys(dict(item.items() | rejectattr(0, 'in', spellings[1:]) | list) if item is mapping else item,
            ['model', 'package', 'version', 'source', 'on'], place, 'each item of dbt_tests') %}
        {% set named = assay._named_table(item) %}
        {% set is_own = on is none and named.items() | reject('in', own.items() | list) | list == [] %}
        {% set ours = assay._columns(on | list if on is mapping else on or settings.get('key'), place, 'on') %}
        {% if not is_own and not ours %}
            {% do assay._refuse(place, 'dbt_tests names ' ~ assay._shown(item) ~ '. Say by `on` which columns match its rows with those of the study.') %}
        {% endif %}
        {% do tested.append({'named': own if is_own else named,
            'pairs': none if is_own else zip(ours, on.values() if on is mapping else ours) | map('list') | list}) %}
    {% endfor %}
    {% do return(tested) %}
{% endmacro %}


{% macro _named_table(settings) %}
    {% do return(dict(settings.items() | selectattr(0, 'in', ['model', 'package', 'version', 'source']) | rejectattr(1, 'none') | list)) %}
{% endmacro %}


{% macro _further_parents(settings, place) %}
    {% set given, parents = settings.get('depends_on') or [], [] %}
    {% for item in assay._list([given] if given is string else given, place, 'depends_on') %}
        {% do parents.append({'model': item} if item is string else assay._known_keys(item, ['model', 'package', 'version', 'source'], place, 'depends_on')) %}
    {% endfor %}
    {% do return(parents) %}
{% endmacro %}


{# The node of dbt's graph for a model, a seed, a snapshot or a source. #}
{% macro _node_of(named, place) %}
    {% if named.get('source') %}
        {% set found = graph.sources.values() | selectattr('source_name', 'eq', named.source[0]) | selectattr('name', 'eq', named.source[1]) | list %}
    {% else %}
        {% set found = [] %}
        {% for node in graph.nodes.values() | selectattr('name', 'eq', named.model) | selectattr('resource_type', 'in', ['model', 'seed', 'snapshot'])
            if node.package_name == named.get('package', project_name)
                and node.get('version') | string == named.get('version', node.get('latest_version')) | string %}
            {% do found.append(node) %}
        {% endfor %}
    {% endif %}
    {% do return(found[0] if found else assay._refuse(place, assay._shown(named) ~ ' was not found.')) %}
{% endmacro %}


{# The data tests of a node, by name. A singular test counts for every node that it reads. #}
{% macro _tests_of(node) %}
    {% set found = [] %}
    {% set call = "source('" ~ node.source_name ~ "', '" ~ node.name ~ "')" if node.resource_type == 'source' else none %}
    {% for test in graph.nodes.values() | selectattr('resource_type', 'eq', 'test') if node.unique_id in test.depends_on.nodes %}
        {% set metadata = test.get('test_metadata') %}
        {% do found.append(test) if not metadata or test.get('attached_node') == node.unique_id or (call and call in metadata.kwargs.get('model', '')) %}
    {% endfor %}
    {% do return(found | sort(attribute='unique_id')) %}
{% endmacro %}


{# The ids of some nodes, and of all that dbt builds before them. #}
{% macro _with_ancestors(ids) %}
    {% set found = ids | list %}
    {% for id in found %}
        {% do found.extend(graph.nodes.get(id, {}).get('depends_on', {}).get('nodes', []) | reject('in', found) | unique | list) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# A table's columns, with their types. No ref is made, since not every model that reads a study has the table as a parent. #}
{% macro _columns_of_node(node) %}
    {% set relation = adapter.get_relation(node.database, node.schema, node.get('alias') or node.identifier) if node.relation_name else none %}
    {% do return(assay._column_types(relation) if relation else none) %}
{% endmacro %}
