{# The strata of `by`, then those of `bins`. #}
{% macro _draw_strata(by, bins, macro) %}
    {% set strata = assay._strata(by, macro) + assay._bins(bins, macro) %}
    {% do assay._columns(strata | map(attribute='name') | list, macro, 'by with bins', most=32) %}
    {% do return(strata) %}
{% endmacro %}


{# The columns that tell strata apart, as a mapping from assay_key_1... to SQL. NaN joins NULL. With no
   strata there is one constant, so that every join has an equality to hash. #}
{% macro _stratum_columns(strata, prefix='assay_key_') %}
    {% set columns = {} %}
    {% for stratum in strata %}
        {% do columns.update({prefix ~ loop.index: assay._unless_nan(stratum.sql, stratum.sql)}) %}
    {% endfor %}
    {% do return(columns or {'assay_key_1': assay._bigint(0)}) %}
{% endmacro %}


{# A join condition on some columns, in which NULL matches NULL. #}
{% macro _same(columns, left, right) %}
    {% set conditions = [] %}
    {% for column in columns %}{% do conditions.append(assay._equal_or_null(left ~ '.' ~ column, right ~ '.' ~ column)) %}{% endfor %}
    {% do return(conditions | join(' and ') or 'true') %}
{% endmacro %}


{# `site=a, year=2024`, from those columns. #}
{% macro _label_of(strata) %}
    {% set values = [] %}
    {% for stratum in strata %}{% do values.append(assay._stratum_value(assay._as_text('assay_key_' ~ loop.index))) %}{% endfor %}
    {% do return(assay._stratum_label(strata | map(attribute='name') | list, values)) %}
{% endmacro %}


{# Text that stands for a stratum's values. Unlike the label, it survives renaming a column. #}
{% macro _stratum_identity(columns) %}
    {% set digests = [] %}
    {% for column in columns %}{% do digests.append('coalesce(md5(' ~ assay._as_text(column) ~ "), '-')") %}{% endfor %}
    {% do return(digests | join(' || ')) %}
{% endmacro %}


{# `bins` as a list of strata {name, sql, aggregate}. The SQL reads the one-row relation assay_bin_edges,
   which selects each aggregate from the source. #}
{% macro _bins(bins, macro) %}
    {% if bins is not none and bins is not mapping %}
        {% do assay._refuse(macro, "bins must map columns to numbers of bins, such as {'price': 4}, not " ~ assay._shown(bins) ~ '.') %}
    {% endif %}
    {% set strata = [] %}
    {% for name, count in (bins or {}).items() %}
        {% do assay._whole_number(count, macro, 'the number of bins of ' ~ assay._shown(name), 2, 1000) %}
        {% set value = 'nullif(' ~ assay._double(assay._identifier(assay._name(name, macro, 'each key of bins'))) ~ ', ' ~ assay._double("'NaN'") ~ ')' %}
        {% set edges = 'assay_edges_' ~ loop.index %}
        {% set fractions, cases = [], [] %}
        {% for bin in range(1, count) %}
            {# A shade under the fraction, so that no engine's rounding carries a whole rank up to the next. #}
            {% do fractions.append(bin / count - 1e-14) %}
            {% do cases.append('when ' ~ value ~ ' <= ' ~ assay._percentile(edges, bin) ~ ' then ' ~ bin) %}
        {% endfor %}
        {% do strata.append({
            'name': name,
            'sql': '(case ' ~ cases | join(' ') ~ ' when ' ~ value ~ ' is not null then ' ~ count ~ ' end)',
            'aggregate': assay._percentiles(value, fractions) ~ ' as ' ~ edges}) %}
    {% endfor %}
    {% do return(strata) %}
{% endmacro %}
