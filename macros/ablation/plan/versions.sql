{# One row per version: the columns of the plan, and how the other macros use it.

   note        why a variant is left out; NULL for the rest
   scored_as   the version whose evaluations it uses: the first with the same rows
   tested, control, reference   its effect is tested - control, and tested - reference is training noise
   flagged     it removes the rows that this version has in the flags
   n_drawn     it draws so many rows, from those that `drawn_without` does not flag,
   mix_of      in the mix of this version's flagged rows, or else in the mix of all that it can draw #}
{% macro _ablation_versions(pool, flags, study) -%}
{%- set ablation = study.ablation -%}
{%- set kind = ablation.control.kind -%}
{%- set asked = [[0, 'full', 0, none, 'the whole training table', none, none, none, none]] -%}
{%- for variant in ablation.variants -%}
    {%- do asked.append([loop.index, variant.version, 1 if variant.grouping else 0, variant.strategy, variant.description,
        variant.check_name, variant.series, none if variant.setting is none else variant.setting | float, variant.tested]) -%}
{%- endfor -%}
{%- set names = [] -%}
{%- for stratum in assay._strata(ablation.control.by, study.place) %}{% do names.append(stratum.name) %}{% endfor -%}
{%- set mix = {'stratified': ", in the table's mix of ", 'matched': ", in the variant's mix of "}.get(kind, '') ~ names | join(', ') -%}
{%- set text = assay._text('null') -%}
with assay_asked as (
    {{ assay._constant_rows({'place': 'bigint', 'version': 'text', 'is_prefix': 'bigint', 'strategy': 'text', 'description': 'text',
        'check_name': 'text', 'series': 'text', 'setting': 'double', 'tested': 'text'}, asked) }}
),

{# Two sets of rows with one size and the same two sums of hashes are the same set. #}
assay_sizes as {{ assay._materialized() }} (
    select version, count(*) as n_flagged,
        {% for stream in ['first', 'second'] -%}
        {{ assay._text('sum(' ~ assay._draw_hash('assay_number', assay._salt(stream ~ ' signature', 0)) ~ ')') }}{{ " || ' ' || " if loop.first }}
        {%- endfor %} as signature
    from {{ flags }}
    group by version
),

assay_totals as {{ assay._materialized() }} (
    select *
    from (select count(*) as n_rows from {{ pool }}) as assay_pool_size
    cross join (
        select
            {%- for name, version in [('n_all', 'all'), ('n_invalid', 'assay_invalid'), ('n_joint', ablation.shapley.joint if ablation.shapley else '')] %}
            coalesce(max(case when version = {{ assay._literal(version) }} then n_flagged end), 0) as {{ name }}{{ ',' if not loop.last }}
            {%- endfor %}
        from assay_sizes
    ) as assay_flag_sizes
),

assay_sized as (
    select place, coalesce(assay_sizes.version, assay_asked.version) as version, strategy, check_name, series, setting, tested,
        description || case when is_prefix = 1 then coalesce(assay_sizes.version, '') else '' end as description,
        coalesce(n_flagged, 0) as n_removed,
        case place when 0 then 0
            {%- for variant in ablation.variants %}{% if variant.injection %}
            when {{ loop.index }} then {{ assay._share_of(variant.setting, 'n_rows') }}
            {%- endif %}{% endfor %} else 0 end as n_corrupted,
        coalesce(signature, assay_asked.version) as signature,
        count(*) over (partition by place) as n_groups, assay_asked.version as asked_as,
        n_rows, n_all, n_invalid, n_joint
    from assay_asked
    left join assay_sizes on assay_sizes.version = assay_asked.version
        or (is_prefix = 1 and left(assay_sizes.version, length(assay_asked.version)) = assay_asked.version)
    cross join assay_totals
),

assay_noted as (
    select *, case
        when version = 'full' then null
        when strategy = 'inject' then case
            when n_corrupted = 0 then 'its rate comes to no row'
            when n_corrupted > n_rows - n_invalid then 'it needs more valid rows than there are' end
        when n_removed = 0 then 'it removes no row'
        when n_removed = n_rows then 'it removes every row'
        when tested = 'all' and n_all = n_rows then 'it is compared with all, which removes every row' end as note
    from assay_sized
    where case
        when n_rows = 0 then {{ assay._fail([study.place ~ ': there are no training rows. Give a table with rows, or a smaller holdout.']) }}
        when n_joint = n_rows then {{ assay._fail([study.place ~ ': every training row fails a check, so shapley has nothing to train on. Give it fewer `names`.']) }}
        when n_groups > 50 then {{ assay._fail([study.place ~ ': drop_groups finds ', 'n_groups', ' groups in ', 'left(asked_as, length(asked_as) - 1)',
            ', and takes at most 50 unless they are listed. Give `values`.']) }}
        when strategy = 'shapley' and n_removed = 0 then 0 else 1 end = 1
),

assay_twinned as (
    select *, first_value(version) over (
        partition by n_removed, signature, note order by place, {{ assay._sorted_text('version') }}) as scored_as
    from assay_noted
),

assay_variants as {{ assay._materialized() }} (
    select *, case
        when note is not null or version = 'full' or strategy = 'shapley' then null
        {%- if kind == 'none' %}
        when tested = 'all' then version
        else 'full'
        {%- else %}
        when strategy = 'inject' then 'full'
        when tested = 'all' then case when n_all = n_removed then version else 'control_' || version end
        else 'control_' || {{ assay._text('n_removed') }}{{ " || '_' || scored_as" if kind == 'matched' }}
        {%- endif %} end as control
    from assay_twinned
),

assay_controls as (
    select distinct control as version, n_rows,
        case when tested = 'all' then n_all else n_removed end as n_removed,
        case when tested = 'all' then n_all - n_removed else n_removed end as n_drawn,
        case when tested = 'all' then version end as flagged,
        {{ 'coalesce(tested, scored_as)' if kind == 'matched' else text }} as mix_of
    from assay_variants
    where control not in ('full', version)
),

assay_versions as (
    select place, version, case when version = 'full' then 'baseline' else 'variant' end as kind, description, n_removed, n_rows,
        strategy, check_name, series, setting, n_corrupted, note, signature, scored_as,
        coalesce(tested, version) as tested, control, case when tested = 'all' then version else 'full' end as reference,
        version as flagged, n_corrupted as n_drawn, case when strategy = 'inject' then 'assay_invalid' else '' end as drawn_without, {{ text }} as mix_of
    from assay_variants
    union all
    select 1001 + n_removed, version, 'control',
        'without ' || case when flagged is null then '' else 'the rows of ' || flagged || ' and ' end
            || {{ assay._text('n_drawn') }} || case when n_drawn = 1 then ' random row' else ' random rows' end || {{ assay._literal(mix) }},
        n_removed, n_rows, {{ text }}, {{ text }}, {{ text }}, {{ assay._double('null') }}, 0, {{ text }}, version, version,
        version, {{ text }}, {{ text }}, flagged, n_drawn, coalesce(flagged, ''), mix_of
    from assay_controls
),

assay_counted as (
    select *, {{ assay._bigint('case when note is null and scored_as = version then ' ~ ablation.repeats ~ ' else 0 end') }} as evaluations
    from assay_versions
)

select {{ assay._bigint('row_number() over (order by place, ' ~ assay._sorted_text('version') ~ ')') }} as place,
    version, kind, description, {{ assay._bigint('n_removed') }} as n_removed, {{ assay._double('n_removed') }} / n_rows as share_removed,
    evaluations, strategy, check_name, series, setting, {{ assay._bigint('n_corrupted') }} as n_corrupted, note, signature, scored_as,
    tested, control, reference, flagged, {{ assay._bigint('n_drawn') }} as n_drawn, drawn_without, mix_of,
    case when strategy = 'inject' then 'corrupt' when kind <> 'baseline' then 'remove' end as action, {{ assay._bigint(0) }} as n_repaired,
    case when strategy = 'drop_each' then check_name end as decides, {{ text }} as chance_from
from assay_counted
cross join (select sum(evaluations) as n_evaluations from assay_counted) as assay_work
where case when n_evaluations > 100000 then {{ assay._fail([study.place ~ ': the plan has ', 'n_evaluations',
    ' evaluations, and the limit is 100000. Use fewer repeats or variants.']) }} else 1 end = 1
{%- endmacro %}
