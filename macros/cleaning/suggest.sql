{% macro suggest(source, target=none, key=none) %}
    {% if not assay._profiled(source, target, key, 'suggest') %}
        {% do return([]) %}
    {% endif %}
    {% set findings = [] %}
    {% for row in run_query(assay.profile(source, target, key)) %}
        {% do findings.append(dict(zip(row.keys(), row.values()))) %}
    {% endfor %}
    {% do return(assay._suggestions(findings, source, target, key)) %}
{% endmacro %}


{# The checks that the rows of a profile call for, as a user would write them: the surest kinds first, and within a kind the most rows. #}
{% macro _suggestions(findings, source, target, key) %}
    {% set table = assay._profiled(source, target, key, 'suggest') %}
    {% set endings = {
        'placeholder': 'no_placeholder', 'not_a_number': 'is_number', 'infinite': 'finite', 'too_large': 'not_scaled_up', 'too_small': 'not_scaled_down',
        'copy': 'no_copies', 'conflict': 'copies_agree', 'spelling': 'one_spelling', 'outlier': 'no_outlier', 'cap': 'not_capped', 'missing': 'present',
    } %}
    {% set by_column, found = {}, {} %}
    {% for row in findings %}
        {% do by_column.setdefault(row.column_name, {}).setdefault(row.finding, []).append(row) %}
    {% endfor %}
    {% set features = table.features | reject('in', findings | selectattr('finding', 'eq', 'identifier') | map(attribute='column_name') | list) | list %}
    {% for column in [none] + table.types | list %}
        {% set made = {} %}
        {% for finding in endings if finding in by_column.get(column, {}) %}
            {% set rows = by_column[column][finding] %}
            {% set check = assay._copy_check(finding, features, table) if column is none
                else assay._missing_check(column, table.types[column]) if finding == 'missing'
                else assay._label_check(finding, rows, table.types[column]) if column in table.labels
                else assay._number_check(finding, rows, made) %}
            {% do made.update({finding: check}) %}
            {% set failed = rows | sum(attribute='failed') | int %}
            {% do check.update(description='{:,} of {:,} rows: {}'.format(failed, rows[0].n | int, check.pop('evidence'))) %}
            {% do check.pop('repair', none) if column == table.target %}
            {% do found.setdefault(finding, []).append({'failed': failed, 'check': check}) %}
        {% endfor %}
    {% endfor %}

    {% set checks, taken = [], {} %}
    {% for finding, ending in endings.items() %}
        {% for item in found.get(finding, []) | sort(attribute='failed', reverse=true) %}
            {# Short enough for PostgreSQL to take it as part of the name of a column. #}
            {% set stem = modules.re.sub('\\W+', '_', item.check.get('column', '') | lower).encode()[:32].decode(errors='ignore').strip('_') %}
            {% set name = stem ~ '_' ~ ending if stem else ending %}
            {% do taken.update({name: taken.get(name, 0) + 1}) %}
            {% do checks.append(dict(name=name ~ ('_' ~ taken[name] if taken[name] > 1 else ''), **item.check)) %}
        {% endfor %}
    {% endfor %}
    {% do return(checks[:500]) %}
{% endmacro %}
