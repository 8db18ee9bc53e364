{# A condition that is true, or stops the query where a draw cannot be made. It reads the CTEs of the draw. #}
{% macro _draw_guard(request) %}
    {% set guards = assay._order_guards(request) if request.order else assay._group_guards(request) if request.grouped else assay._key_guards(request) %}
    {% if request.macro == 'sample' %}
        {% do guards.extend(assay._sample_guards(request)) %}
    {% elif request.macro == 'folds' %}
        {% set k = request.labels | length %}
        {% set few = assay._fail(['folds: cannot make ' ~ k ~ ' folds from ', 'assay_units', (' groups' if request.grouped else ' rows') ~ '. Ask for fewer folds.']) %}
        {% do guards.append('select case when assay_units < ' ~ k ~ ' then ' ~ few ~ ' end from (select '
            ~ ('count(distinct assay_number) as assay_units from assay_draw_members' if request.grouped
                else assay._rows_up_to(none) ~ ' as assay_units from assay_draw_strata') ~ ') as assay_counted') %}
    {% endif %}
    {% do return(assay._all_pass(guards)) %}
{% endmacro %}


{# A guard is a select of one integer, 0 or NULL, unless it fails. #}
{% macro _all_pass(guards) %}
    {% do return('coalesce((' ~ guards | join('), 0)\n    + coalesce((') ~ '), 0) = 0') %}
{% endmacro %}


{# Counting every key costs more than the draw, so only the first 100,000 rows are checked in full.
   _cut_points sees any repeat that could change a large draw, and a missing key has no bucket. #}
{% macro _key_guards(request) %}
    {% set columns = [] %}
    {% for column in request.key %}{% do columns.append(assay._identifier(column)) %}{% endfor %}
    {% set missing = assay._fail([request.macro ~ ': the key ' ~ request.key | join(', ') ~ ' is missing (NULL or NaN) in ', 'sum(assay_count)',
        ' rows. A key must tell every row apart. To keep rows that share a value together, name that column as group.']) %}
    {% do return([
        assay._key_check('(select ' ~ columns | join(', ') ~ ' from assay_draw_source limit 100000) as assay_first', request.key, request.macro),
        'select case when sum(assay_count) > 0 then ' ~ missing ~ ' end from assay_draw_buckets where assay_bucket is null',
    ]) %}
{% endmacro %}


{% macro _group_guards(request) %}
    {% set missing = assay._fail([request.macro ~ ': the group ' ~ request.key | join(', ') ~ ' is missing (NULL or NaN) in ', 'sum(assay_count)',
        ' rows. Fill it in, or leave those rows out.']) %}
    {% do return(['select case when sum(assay_count) > 0 then ' ~ missing ~ ' end from assay_draw_members where assay_number is null']) %}
{% endmacro %}
