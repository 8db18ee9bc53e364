{# Every set of up to `depth` of `count` columns, in batches of {sets, others} that each take one GROUPING SETS query.

   Engines plan thousands of sets slowly, or refuse them. So in a wide table the last member of a set is `other`, which holds
   each of the columns `others` in turn, and one set does the work of many. #}
{% macro _slice_batches(count, depth) %}
    {% if depth == 3 and count > 20 %}
        {% do assay._refuse('weak_slices', count ~ ' columns are too many for a depth of 3. Name at most 20 in over, or lower depth.') %}
    {% endif %}
    {% set is_wide = count > (9 if depth == 3 else 16) %}
    {% set sets = [[]] %}
    {% for column in range(1, count + 1) %}
        {% for set in sets | list if set | length < (depth - 1 if is_wide else depth) %}{% do sets.append(set + [column]) %}{% endfor %}
    {% endfor %}
    {% if not is_wide %}
        {% do return([{'sets': sets[1:], 'others': []}]) %}
    {% endif %}
    {% set batches = {} %}
    {% for set in sets if count not in set %}
        {% set first = ([0] + set)[-1] // 8 * 8 + 1 %}
        {% do batches.setdefault(first, {'sets': [], 'others': range(first, count + 1) | list}).sets.append(set + ['other']) %}
    {% endfor %}
    {% do return(batches.values() | list) %}
{% endmacro %}


{# CTEs from assay_binned that end in assay_summed_`depth`: assay_family, assay_range_1... and `sums` for every slice that has rows. #}
{% macro _slice_sums(count, depth, sums, has_families) -%}
{%- set slots = range(1, depth + 1) | list -%}
-- One pass for the cells of every set of columns. A cell is named by its bins in the order of the columns, and then by zeros
assay_summed_0 as (
    {%- for batch in assay._slice_batches(count, depth) %}
    {%- set bins = [] %}
    {%- for column in batch.sets | sum(start=[]) | reject('eq', 'other') | unique | sort %}{% do bins.append('assay_bin_' ~ column) %}{% endfor %}
    {%- set before = bins | reverse | batch(8) | map('join', ', ') | join(',\n            ') %}
    {%- do bins.extend(['assay_bin_other'] if batch.others else []) %}
    {{- '\n    union all' if not loop.first }}
    select assay_family, assay_first as assay_range_1
        {%- if depth == 3 %},
        case when assay_all > assay_first + assay_last then assay_all - assay_first - assay_last
            when assay_last > assay_first then assay_last else 0 end as assay_range_2,
        case when assay_all > assay_first + assay_last then assay_last else 0 end as assay_range_3
        {%- elif depth == 2 %}, case when assay_last > assay_first then assay_last else 0 end as assay_range_2
        {%- endif %},
        {{ sums | join(', ') }}
    from (
        select {{ '1 as ' if not has_families }}assay_family,
            coalesce({{ bins | batch(8) | map('join', ', ') | join(',\n                ') }}, 0) as assay_first,
            coalesce({{ bins | reverse | batch(8) | map('join', ', ') | join(',\n                ') }}, 0) as assay_last
            {%- if depth == 3 %},
            0{% for bin in bins %}{{ '\n               ' if loop.index % 4 == 0 }} + coalesce({{ bin }}, 0){% endfor %} as assay_all
            {%- endif %}
            {%- for name, sql in sums.items() %},
            {{ assay._double(sql) }} as {{ name }}
            {%- endfor %}
        {%- if batch.others %}
        from (
            select *, case assay_other
                {%- for column in batch.others %}
                when {{ column }} then assay_bin_{{ column }}
                {%- endfor %} end as assay_bin_other
            from assay_binned
            cross join {{ assay._listed_numbers(batch.others, 'assay_other') }}
        ) as assay_unpivoted
        {%- else %}
        from assay_binned
        {%- endif %}
        group by grouping sets (
            {%- for set in batch.sets %}
            ({{ 'assay_family, ' if has_families }}assay_bin_{{ set | join(', assay_bin_') }}){{ ',' if not loop.last }}
            {%- endfor %}
        )
        {%- if batch.others and before %}
        having {{ assay._whole_division('assay_bin_other', 10000) }} * 10000 > coalesce({{ before }}, 0)
        {%- endif %}
    ) as assay_cells
    {%- endfor %}
)
{%- for slot in slots %},

-- The bins in place {{ slot }} of a cell, added up into ranges
assay_summed_{{ slot }} as (
    select assay_family
        {%- for other in slots %}, {{ 'coalesce(assay_range, 0) as ' if other == slot }}assay_range_{{ other }}{% endfor %}
        {%- for name in sums %},
        sum({{ name }}) as {{ name }}
        {%- endfor %}
    from assay_summed_{{ slot - 1 }}
    left join assay_members on assay_bin = assay_range_{{ slot }}
    where assay_range is not null or assay_range_{{ slot }} = 0
    group by {{ range(1, depth + 2) | join(', ') }}
)
{%- endfor %}
{%- endmacro %}
