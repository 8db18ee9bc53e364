{# A request is the checked arguments of a draw. Every draw deals rows into numbered parts; `parts` has
   their names, and `output` the column that shows them. A sample is the first of two parts. #}

{# What is needed to put a table's rows into strata. #}
{% macro _strata_request(macro, source, by, bins, labels=none) %}
    {% set types = assay._column_types(source) %}
    {% set strata = assay._draw_strata(by, bins, macro, types) %}
    {% do return({
        'macro': macro, 'source': assay._source(source, macro), 'types': types, 'output': none,
        'strata': strata, 'columns': assay._stratum_columns(strata), 'labels': assay._columns(labels, macro, 'labels'),
        'key': [], 'order_by': [], 'order': {},
    }) %}
{% endmacro %}


{% macro _request(macro, source, by, key, seed, bins, group, previous=none, labels=none, order_by=none) %}
    {% set request = assay._strata_request(macro, source, by, bins, labels) %}
    {% set order_by = assay._strata(order_by, macro, 'order_by', types=request.types) %}
    {% set key = assay._columns(key, macro, 'key', most=32) %}
    {% set group = assay._columns(group, macro, 'group', most=32) %}
    {% if not key and not group and not order_by and macro != 'quotas' %}
        {% do assay._refuse(macro, 'key is needed: name the column or columns that tell the rows of this table apart.') %}
    {% endif %}
    {% if previous is not none and not ((previous is string and previous | trim) or previous.render is defined) %}
        {% do assay._refuse(macro, 'previous must be a ref(), this, or the name of a CTE, not ' ~ assay._shown(previous) ~ '.') %}
    {% endif %}
    {% do request.update({
        'key': group or key,
        'grouped': group | length > 0,
        'by_groups': group | length + request.labels | length > 0,
        'seed': assay._whole_number(seed, macro, 'seed'),
        'previous': none if previous is none else previous | string,
        'previous_types': none if previous is none else assay._column_types(previous),
        'order_by': order_by,
        'order': assay._stratum_columns(order_by, 'assay_order_') if order_by else {},
        'least': 0,
    }) %}
    {% do return(request) %}
{% endmacro %}


{% macro _split_request(source, shares, by=none, key=none, seed=0, bins=none, group=none, previous=none,
        order_by=none, min_per_stratum=none, labels=none) %}
    {% if shares is not mapping or not 2 <= shares | length <= 32 %}
        {% do assay._refuse('split', "shares must map from 2 to 32 names to shares, such as {'train': 0.8, 'test': 0.2}, not "
            ~ assay._shown(shares) ~ '.') %}
    {% endif %}
    {% set parts = [] %}
    {% for name, share in shares.items() %}
        {% do assay._name(name, 'split', 'each key of shares') %}
        {% do parts.append([assay._weight(assay._number(share, 'split', 'the share of ' ~ assay._shown(name), above=0)), name]) %}
    {% endfor %}
    {% set total = shares.values() | sum %}
    {% if (total - 1) | abs > 1e-9 %}
        {% do assay._refuse('split', 'shares must add up to 1, but ' ~ shares.values() | join(' + ') ~ ' = ' ~ total | round(10) ~ '.') %}
    {% endif %}
    {% set request = assay._request('split', source, by, key, seed, bins, group, previous, labels, order_by) %}
    {% set least = 0 if min_per_stratum is none else assay._whole_number(min_per_stratum, 'split', 'min_per_stratum') %}
    {% if request.order and (request.by_groups or request.previous or least) %}
        {% do assay._refuse('split', 'order_by settles the part of every row, so it cannot go with group, labels, previous or min_per_stratum.'
            ~ ' Leave one of them out.') %}
    {% elif least and request.by_groups %}
        {% do assay._refuse('split', 'min_per_stratum cannot be promised with group or labels, where sizes are not exact. Leave it out.') %}
    {% endif %}
    {% set parts = parts if request.order else parts | sort %}
    {% do request.update({'output': 'split', 'weights': parts | map('first') | list, 'parts': parts | map('last') | list, 'least': least}) %}
    {% do return(request) %}
{% endmacro %}


{% macro _folds_request(source, k, by=none, key=none, seed=0, bins=none, group=none, previous=none, labels=none) %}
    {% set parts = range(1, assay._whole_number(k, 'folds', 'k', 2, 200) + 1) | list %}
    {% set request = assay._request('folds', source, by, key, seed, bins, group, previous, labels) %}
    {% do request.update({'output': 'fold', 'weights': [1] * k, 'parts': parts}) %}
    {% do return(request) %}
{% endmacro %}


{% macro _sample_request(source, n=none, share=none, by=none, key=none, seed=0, allocation='proportional',
        min_per_stratum=none, max_per_stratum=none, bins=none, group=none, macro='sample') %}
    {% set request = assay._request(macro, source, by, key, seed, bins, group) %}
    {% set sizes = {'n': n, 'min_per_stratum': min_per_stratum, 'max_per_stratum': max_per_stratum} %}
    {% for name, size in sizes.items() if size is not none %}
        {% do assay._whole_number(size, macro, name, least=1 if name == 'max_per_stratum' else 0) %}
    {% endfor %}
    {% if share is not none and assay._number(share, macro, 'share', above=0) > 1 %}
        {% do assay._refuse(macro, 'share must be at most 1, not ' ~ share ~ '. For a number of rows, use n.') %}
    {% endif %}
    {% if allocation is mapping %}
        {% if share is not none or sizes.values() | reject('none') | list %}
            {% do assay._refuse(macro, 'a quota per stratum sets the size by itself. Leave out n, share, min_per_stratum and max_per_stratum.') %}
        {% endif %}
        {% set allocation = assay._listed_quotas(allocation, request.strata, macro) %}
    {% else %}
        {% do assay._one_of(allocation, ['proportional', 'equal'], macro, 'allocation') %}
        {% if (n is not none and share is not none) or (n is none and share is none and max_per_stratum is none) %}
            {% do assay._refuse(macro, 'give either n, a number of rows, or share, a part of them.') %}
        {% elif max_per_stratum and (min_per_stratum or 0) > max_per_stratum %}
            {% do assay._refuse(macro, 'min_per_stratum (' ~ min_per_stratum ~ ') is above max_per_stratum (' ~ max_per_stratum ~ ').') %}
        {% endif %}
    {% endif %}
    {% do request.update({'parts': ['drawn', 'left'], 'n': n, 'share': share, 'allocation': allocation,
        'least': min_per_stratum or 0, 'most': max_per_stratum}) %}
    {% do return(request) %}
{% endmacro %}


{# A quota per stratum, keyed by text: the stratum's value where there is one key, or else its label. #}
{% macro _listed_quotas(allocation, strata, macro) %}
    {% if not strata or not 1 <= allocation | length <= 10000 %}
        {% do assay._refuse(macro, 'a quota per stratum needs by, and from 1 to 10000 strata in allocation.') %}
    {% endif %}
    {% set prefix = strata[0].name ~ '=' %}
    {% set quotas = {} %}
    {% for stratum, quota in allocation.items() %}
        {% set text = '(unset)' if stratum is none else stratum | lower if stratum is boolean
            else stratum | int | string if stratum is float and stratum % 1 == 0 else stratum | string %}
        {% set text = text[prefix | length:] if strata | length == 1 and text.startswith(prefix) else text %}
        {% if text in quotas %}
            {% do assay._refuse(macro, 'allocation names ' ~ assay._shown(text) ~ ' twice. Keep one.') %}
        {% endif %}
        {% do quotas.update({text: assay._whole_number(quota, macro, 'the quota of ' ~ assay._shown(stratum))}) %}
    {% endfor %}
    {% do return(quotas) %}
{% endmacro %}
