{# A guard is a select of one integer, which is 0 or NULL unless it stops the query. #}

{% macro _guard(condition, message, relation) -%}
select case when {{ condition }} then
    {{ assay._fail(message) }} end
from {{ relation }}
{%- endmacro %}


{% macro _fault_step(guards) -%}
-- Each of these stops the query with a message if the request cannot be met.
assay_draw_faults (assay_fault) as (
{{ ((guards + [assay._settings_guard()]) | select | list or ['select 0']) | join('\n\nunion all\n') }}
)
{%- endmacro %}


{% macro _no_faults() %}
    {% do return('(select coalesce(sum(assay_fault), 0) from assay_draw_faults) = 0') %}
{% endmacro %}


{# The guards of a draw, which read its steps. Python sets `request.key_proved` where it has shown the key to be sound. #}
{% macro _draw_guards(request) %}
    {% set guards = assay._order_guards(request) if request.order else assay._previous_guards(request) if request.previous else [] %}
    {% if request.grouped %}
        {% do guards.append(assay._guard('sum(assay_count) > 0', [request.macro ~ ': the group ' ~ request.key | join(', ') ~ ' is missing (NULL or NaN) in ',
            'sum(assay_count)', ' rows. Fill it in, or leave those rows out.'], 'assay_draw_members where assay_number is null')) %}
    {% elif request.key and not request.get('key_proved') %}
        {% do guards.append(assay._key_check('assay_draw_source', request.key, request.macro, request.types)) %}
    {% endif %}
    {% set parts = request.parts | length %}
    {% if request.macro == 'sample' %}
        {% do guards.extend(assay._sample_guards(request)) %}
    {% elif request.macro == 'folds' %}
        {% set units = 'count(distinct assay_number)' if request.grouped else assay._rows_up_to(none) %}
        {% do guards.append(assay._guard(units ~ ' < ' ~ parts, ['folds: cannot make ' ~ parts ~ ' folds from ', units,
            (' groups' if request.grouped else ' rows') ~ '. Ask for fewer folds.'], 'assay_draw_members' if request.grouped else 'assay_draw_strata')) %}
    {% elif request.least %}
        {% set needed = 'sum(' ~ assay._part_minimum(request, 'assay_size') ~ ')' %}
        {% do guards.append(assay._guard(needed ~ ' > min(assay_quota)', ['split: min_per_stratum=' ~ request.least ~ ' needs ', needed,
            ' rows in each part, but ' ~ request.parts[0] ~ ' has ', 'min(assay_quota)', '. Raise its share, or lower min_per_stratum.'],
            'assay_draw_strata cross join (select min(assay_quota) as assay_quota from assay_part_sizes) as assay_smallest')) %}
    {% endif %}
    {% do return(guards) %}
{% endmacro %}
