{# Each of these gives the check for one kind of finding, without its name, and with its `evidence` in words. #}

{% macro _missing_check(column, type) %}
    {% set check = {'column': column, 'not_null': true, 'evidence': 'the value is missing.'} %}
    {% if type.kind not in ['list', 'struct', 'other'] %}
        {% do check.update(repair=['mode' if type.kind in ['text', 'boolean'] else 'median']) %}
    {% endif %}
    {% do return(check) %}
{% endmacro %}


{% macro _copy_check(finding, features, table) %}
    {% if finding == 'copy' %}
        {% do return({'unique': features, 'evidence': 'a copy of an earlier row' ~ (', the target aside.' if table.target else '.')}) %}
    {% endif %}
    {% set column = assay._identifier(table.target) %}
    {% set target = assay._comparable(table.target, table.types) if table.types[table.target].kind == 'boolean' else column %}
    {% set window = ' over (partition by ' ~ assay._quoted_names(features) | join(', ') ~ ')' %}
    {% do return({'expr': 'min(' ~ target ~ ')' ~ window ~ ' = max(' ~ target ~ ')' ~ window, 'missing': 'pass',
        'evidence': 'another row has the same features and a different ' ~ table.target ~ '.'}) %}
{% endmacro %}


{% macro _label_check(finding, rows, type) %}
    {% set rows = rows | sort(attribute='label', case_sensitive=true) | sort(attribute='failed', reverse=true) %}
    {% set column = rows[0].column_name %}
    {% set values, shown, branches = [], [], [] %}
    {% for row in rows %}
        {% do values.append(row.label ~ ('+00:00' if type.kind == 'timestamptz' else '')) %}
        {% do shown.append(assay._shown(row.label) ~ (' for ' ~ assay._shown(row.usual) if finding == 'spelling' else '')) %}
        {% do branches.append('when ' ~ assay._literal(row.label) ~ ' then ' ~ assay._literal(row.usual)) %}
    {% endfor %}
    {% set listed = shown[:3] | join(', ') ~ (' and ' ~ shown[3:] | length ~ ' more' if shown[3:] else '') %}
    {% set check = {'column': column, 'not_in_set': values, 'missing': 'pass'} %}
    {% if finding == 'spelling' %}
        {% do return(dict(check, repair=[{'expr': 'case ' ~ assay._identifier(column) ~ ' ' ~ branches | join(' ') ~ ' end'}],
            evidence='a rarer spelling of a category: ' ~ listed ~ '.')) %}
    {% elif finding == 'not_a_number' %}
        {% do return(dict(check, repair=['missing'],
            evidence=listed ~ ' among numbers, which makes the column text. To have numbers, read it as missing (--null, for a CSV file).')) %}
    {% endif %}
    {% do return(dict(check, repair=['missing', 'mode' if type.kind == 'text' else 'median'], evidence=listed ~ ', which often stands for a missing value.')) %}
{% endmacro %}


{# `made` holds the column's earlier checks, by finding. A row that fails one of them is left to it. #}
{% macro _number_check(finding, rows, made) %}
    {% set rows = rows | sort(attribute='low') %}
    {% set check = {'column': rows[0].column_name} %}
    {% set column = assay._identifier(check.column) %}
    {% if finding == 'infinite' %}
        {% do return(dict(check, between=[-1e150, 1e150], inclusive=false, missing='pass', repair=['missing'],
            evidence='the value is infinite, or beyond 1e150.')) %}
    {% endif %}
    {% set beside = ', where the median is ' ~ assay._short_number(rows[0].typical) ~ '.' %}
    {% if finding in ['placeholder', 'cap'] %}
        {% set values = [] %}
        {% for row in rows %}{% do values.append(assay._plain_number(row.low)) %}{% endfor %}
        {% set standing = ', apart from the other values' if finding == 'placeholder' else ', a pile at the end of the range' %}
        {% do return(dict(check, not_in_set=values, missing='pass', repair=['missing'] + (['median'] if finding == 'placeholder' else []),
            evidence='exactly ' ~ values | join(' or ') ~ standing ~ beside)) %}
    {% endif %}

    {% set bounds, ranges = {}, [] %}
    {% for row in rows %}
        {% do bounds.update({'le' if row.nearest < row.low else 'ge': assay._round_bound(row)}) %}
        {% do ranges.append([assay._short_number(row.low), assay._short_number(row.high)] | unique | join(' to ')) %}
    {% endfor %}
    {% do check.update({'outside': [0, bounds.ge], 'inclusive': false} if finding == 'too_small'
        else {'between': [bounds.ge, bounds.le]} if bounds | length == 2 else bounds) %}
    {% do check.update(missing='pass') %}
    {% set scope = assay._left_by(made, column) %}
    {% do check.update(where=scope) if scope %}
    {% if finding == 'outlier' %}
        {% do return(dict(check, repair=['missing', 'clip'], evidence='far out, at ' ~ ranges | join(' and ') ~ beside)) %}
    {% endif %}
    {% set factor = rows[0].factor | int %}
    {% do return(dict(check, repair=[{'expr': column ~ (' / ' ~ factor ~ '.0' if finding == 'too_large' else ' * ' ~ factor)}, 'missing'],
        evidence='a cluster about ' ~ factor ~ ' times too ' ~ finding[4:] ~ ', as if in another unit, at ' ~ ranges | join(' and ') ~ beside)) %}
{% endmacro %}


{# SQL for the rows that pass the earlier checks of a column, or empty text. #}
{% macro _left_by(made, column) %}
    {% set terms = [] %}
    {% for check in made.values() %}
        {% if 'not_in_set' in check %}
            {% do terms.append(column ~ ' not in (' ~ check.not_in_set | join(', ') ~ ')') %}
        {% elif 'outside' in check %}
            {% do terms.append('(' ~ column ~ ' <= 0 or ' ~ column ~ ' >= ' ~ check.outside[1] ~ ')') %}
        {% elif 'between' in check %}
            {% do terms.append(column ~ ' between ' ~ check.between | join(' and ')) %}
        {% else %}
            {% do terms.append(column ~ (' <= ' ~ check.le if 'le' in check else ' >= ' ~ check.ge)) %}
        {% endif %}
    {% endfor %}
    {% do return(terms | join(' and ')) %}
{% endmacro %}


{# The number with the fewest digits that is near a finding's bound, and parts its failing values from the passing ones. #}
{% macro _round_bound(row) %}
    {% set side = 1 if row.nearest < row.low else -1 %}
    {% set passing, failing = row.nearest | float, (row.low if side > 0 else row.high) | float %}
    {% set aim = row.bound | float if side * (row.bound | float - passing) > 0 else (passing + failing) / 2 %}
    {% for digits in range(1, 18) %}
        {% set rounded = '%.*g' | format(digits, aim) | float %}
        {% if side * passing < side * rounded < side * failing and (rounded - aim) | abs <= 0.05 * ([(aim - row.typical | float) | abs, aim | abs] | min) %}
            {% do return(assay._plain_number(rounded)) %}
        {% endif %}
    {% endfor %}
    {% do return(assay._plain_number(passing)) %}
{% endmacro %}


{% macro _plain_number(value) %}
    {% do return(value | int if value == value | int and value | abs < 1e15 else value | float) %}
{% endmacro %}


{% macro _short_number(value) %}
    {% do return(assay._plain_number('%.6g' | format(value | float) | float) | string) %}
{% endmacro %}
