{# `bins` as a list of strata {name, type, sql, aggregate}. The SQL gives a bin's number, from 1. It reads the one-row
   relation assay_bin_edges, which selects each aggregate from the source. `types` is the source's _column_types. #}
{% macro _bins(bins, macro, types=none) %}
    {% if bins is not none and bins is not mapping %}
        {% do assay._refuse(macro, "bins must map columns to numbers of bins, such as {'price': 4}, not " ~ assay._shown(bins) ~ '.') %}
    {% endif %}
    {% set strata = [] %}
    {% for name, count in (bins or {}).items() %}
        {% do assay._whole_number(count, macro, 'the number of bins of ' ~ assay._shown(name), 2, 1000) %}
        {% set type = assay._find_column(assay._name(name, macro, 'each key of bins'), types) %}
        {% if type and type.kind in ['time', 'interval', 'list', 'struct'] %}
            {% do assay._refuse(macro, 'bins needs numbers, dates or timestamps, but ' ~ assay._shown(name) ~ ' is ' ~ type.type ~ '. Convert it first.') %}
        {% endif %}
        {% set value = assay._position(assay._column(name, types), type) %}
        {# For a column of unknown type that is long, so it is given a name. #}
        {% set known = assay._known_kind(type) %}
        {% set named = value if known else 'assay_binned' %}
        {% set edges = 'assay_edges_' ~ loop.index %}
        {% set fractions, cases = [], [] %}
        {% for bin in range(1, count) %}
            {# A shade under the fraction, so that no engine's rounding carries a whole rank up to the next. #}
            {% do fractions.append(bin / count - 1e-14) %}
            {% do cases.append('when ' ~ named ~ ' <= ' ~ assay._percentile(edges, bin) ~ ' then ' ~ bin) %}
        {% endfor %}
        {% do cases.append('when ' ~ named ~ ' is not null then ' ~ count) %}
        {% set bin = '(case ' ~ cases | join('\n            ') ~ ' end)' %}
        {% do strata.append({
            'name': name,
            'type': {'kind': 'integer', 'type': 'integer'},
            'sql': bin if known else assay._let(named, value, bin),
            'aggregate': assay._percentiles(value, fractions) ~ ' as ' ~ edges}) %}
    {% endfor %}
    {% do return(strata) %}
{% endmacro %}
