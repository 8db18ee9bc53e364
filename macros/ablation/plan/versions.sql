{# The columns of `versions`, each with its type. Beside those of the plan:

   note         why a variant is left out; NULL for the rest
   signature    equal for versions with the same rows
   scored_as    the version whose evaluations it uses: the first with the same rows
   tested, control, reference   its effect is tested - control, and tested - reference is training noise
   flagged      it removes or repairs the rows that this version has in the flags
   n_drawn      it draws so many rows, from those that `drawn_without` does not flag,
   mix_of       in the mix of this version's flagged rows, or else in the mix of all that it can draw
   action       remove, corrupt or repair
   decides      the check for which it is a possible action
   chance_from  for a repair, the control that removes as many rows as it repairs #}
{% macro _version_columns() %}
    {% do return({'place': 'bigint', 'version': 'text', 'kind': 'text', 'description': 'text', 'n_removed': 'bigint', 'share_removed': 'double',
        'evaluations': 'bigint', 'strategy': 'text', 'check_name': 'text', 'series': 'text', 'setting': 'double', 'n_corrupted': 'bigint',
        'note': 'text', 'signature': 'text', 'scored_as': 'text', 'tested': 'text', 'control': 'text', 'reference': 'text', 'flagged': 'text',
        'n_drawn': 'bigint', 'drawn_without': 'text', 'mix_of': 'text', 'action': 'text', 'n_repaired': 'bigint', 'decides': 'text',
        'chance_from': 'text'}) %}
{% endmacro %}


{# A select list of those columns, from `given` SQL by name. Others keep their name if `inherits`, and are else NULL. #}
{% macro _version_row(given, inherits=false) -%}
{%- for name, type in assay._version_columns().items() -%}
    {{ assay._cast(given[name], type) ~ ' as ' if name in given else '' if inherits else assay._cast('null', type) ~ ' as ' }}{{ name }}
    {{- '' if loop.last else ',\n        ' if loop.index % 2 == 0 else ', ' }}
{%- endfor -%}
{%- endmacro %}


{# One row per version: the full table, the variants and their controls. #}
{% macro _ablation_versions(pool, flags, study) -%}
{%- set ablation = study.ablation -%}
{%- set kind = ablation.control.kind -%}
{%- set asked = [[0, 'full', 0, none, 'the whole training table', none, none, none, none, none, none]] -%}
{%- for variant in ablation.variants -%}
    {%- do asked.append([loop.index, variant.version, 1 if variant.grouping else 0, variant.strategy, variant.description, variant.check_name,
        variant.series, none if variant.setting is none else variant.setting | float, variant.action, variant.against, variant.decides]) -%}
{%- endfor -%}
{%- set names = assay._strata(ablation.control.by, study.place) | map(attribute='name') -%}
{%- set mix = {'stratified': ", in the table's mix of ", 'matched': ", in the variant's mix of "}.get(kind, '') ~ names | join(', ') -%}
{%- set sized_control = "'control_' || " ~ assay._text('n_flagged') ~ (" || '_' || flagged_as" if kind == 'matched' else '') -%}
{%- set by_name = assay._sorted_text('version') -%}
-- The variants that the strategies ask for.
with assay_asked as (
    {{ assay._constant_rows({'place': 'bigint', 'version': 'text', 'is_prefix': 'bigint', 'strategy': 'text', 'description': 'text',
        'check_name': 'text', 'series': 'text', 'setting': 'double', 'action': 'text', 'against': 'text', 'decides': 'text'}, asked) }}
),

-- The size of each set of flagged rows. Two sets with one size and the same two sums of hashes are the same set.
assay_sizes as {{ assay._materialized() }} (
    select version, count(*) as n_flagged,
        {% for stream in ['first', 'second'] -%}
        {{ assay._text('sum(' ~ assay._draw_hash('assay_number', assay._salt(stream ~ ' signature', 0)) ~ ')') }}{{ "\n        || ' ' || " if loop.first }}
        {%- endfor %} as signature
    from {{ flags }}
    group by version
),

-- The sizes against which a variant is held.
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

-- Each variant with its rows counted. One that stands for groups becomes a variant for each.
assay_sized as (
    select place, coalesce(assay_sizes.version, assay_asked.version) as version, strategy, check_name, series, setting, action, against, decides,
        description || case when is_prefix = 1 then coalesce(assay_sizes.version, '') else '' end as description,
        coalesce(n_flagged, 0) as n_flagged,
        case when action = 'remove' then coalesce(n_flagged, 0) else 0 end as n_removed,
        case place when 0 then 0
            {%- for variant in ablation.variants %}{% if variant.share %}
            when {{ loop.index }} then {{ assay._share_of(variant.share, 'n_rows') }}
            {%- endif %}{% endfor %} else 0 end as n_corrupted,
        coalesce(signature, assay_asked.version) as rows_signature,
        count(*) over (partition by place) as n_groups, assay_asked.version as asked_as,
        n_rows, n_all, n_invalid, n_joint
    from assay_asked
    left join assay_sizes on assay_sizes.version = assay_asked.version
        or (is_prefix = 1 and substr(assay_sizes.version, 1, length(assay_asked.version)) = assay_asked.version)
    cross join assay_totals
),

-- Why a variant is left out. One that is compared with nothing, and removes no row, goes without a note.
assay_noted as (
    select *, case
        when version = 'full' then null
        {%- for variant in ablation.variants if variant.left_out %}
        when version = {{ assay._literal(variant.version) }} then {{ assay._literal(variant.left_out) }}
        {%- endfor %}
        when action = 'corrupt' then case
            when n_corrupted = 0 then 'its rate comes to no row'
            when n_corrupted > n_rows - n_invalid then 'it needs more valid rows than there are' end
        when n_flagged = 0 then 'it ' || action || 's no row'
        when n_flagged = n_rows then 'it ' || action || 's every row'
        when against = 'all' and n_all = n_rows then 'it is compared with all, which removes every row' end as note,
        rows_signature || case when action = 'repair' then ' ' || version else '' end as signature
    from assay_sized
    where case
        when n_rows = 0 then {{ assay._fail([study.place ~ ': there are no training rows. Give a table with rows, or a smaller holdout.']) }}
        when n_joint = n_rows then {{ assay._fail([study.place
            ~ ': every training row fails a check, so shapley has nothing to train on. Give it fewer `names`.']) }}
        when n_groups > 50 then {{ assay._fail([study.place ~ ': drop_groups finds ', 'n_groups', ' groups in ',
            'substr(asked_as, 1, length(asked_as) - 1)', ', and takes at most 50 unless they are listed. Give `values`.']) }}
        when version <> 'full' and against is null and n_flagged = 0 then 0 else 1 end = 1
),

-- The first version that does the same to the same rows, and the first that is about the same rows.
assay_twinned as (
    select *,
        first_value(version) over (partition by n_flagged, signature, note order by place, {{ by_name }}) as scored_as,
        first_value(version) over (
            partition by n_flagged, rows_signature, note order by case when action = 'remove' then 0 else 1 end, place, {{ by_name }}) as flagged_as
    from assay_noted
),

-- What each variant is compared with.
assay_variants as {{ assay._materialized() }} (
    select *, case
        when note is not null or against is null then null
        {%- if kind == 'none' %}
        when against = 'all' then version
        else 'full' end as control,
        {{ assay._text('null') }} as chance_from
        {%- else %}
        when against = 'full' then 'full'
        when against = 'all' then case when n_all = n_removed then version else 'control_' || version end
        else {{ sized_control }} end as control,
        case when note is null and action = 'repair' then {{ sized_control }} end as chance_from
        {%- endif %}
    from assay_twinned
),

-- The controls that those comparisons name.
assay_controls as (
    select distinct coalesce(chance_from, control) as version, n_rows,
        case when against = 'all' then n_all else n_flagged end as n_removed,
        case when against = 'all' then n_all - n_flagged else n_flagged end as n_drawn,
        case when against = 'all' then version end as flagged,
        {{ "case when against = 'all' then 'all' else flagged_as end" if kind == 'matched' else assay._text('null') }} as mix_of
    from assay_variants
    where coalesce(chance_from, control) not in ('full', version)
),

-- Variants and controls in one shape.
assay_versions as (
    select {{ assay._version_row({
        'kind': "case when version = 'full' then 'baseline' else 'variant' end",
        'share_removed': assay._double('n_removed') ~ ' / n_rows',
        'evaluations': 'case when note is null and scored_as = version then 1 else 0 end',
        'tested': "case when against = 'all' then 'all' else version end",
        'reference': "case when against = 'all' then version else 'full' end",
        'flagged': 'version', 'n_drawn': 'n_corrupted', 'mix_of': 'null',
        'drawn_without': "case when action = 'corrupt' then 'assay_invalid' else '' end",
        'n_repaired': "case when action = 'repair' then n_flagged else 0 end"}, inherits=true) }}
    from assay_variants
    union all
    select {{ assay._version_row({
        'place': '1001 + n_removed', 'version': 'version', 'kind': "'control'",
        'description': "'without ' || case when flagged is null then '' else 'the rows of ' || flagged || ' and ' end\n            || "
            ~ assay._text('n_drawn') ~ " || case when n_drawn = 1 then ' random row' else ' random rows' end || " ~ assay._literal(mix),
        'n_removed': 'n_removed', 'share_removed': assay._double('n_removed') ~ ' / n_rows', 'evaluations': 1, 'n_corrupted': 0,
        'signature': 'version', 'scored_as': 'version', 'tested': 'version', 'flagged': 'flagged', 'n_drawn': 'n_drawn',
        'drawn_without': "coalesce(flagged, '')", 'mix_of': 'mix_of', 'action': "'remove'", 'n_repaired': 0}) }}
    from assay_controls
)

{% set per_version = ablation.repeats * (ablation.folds or 1) -%}
select {{ assay._version_row({'place': 'row_number() over (order by place, ' ~ by_name ~ ')', 'evaluations': 'evaluations * ' ~ per_version,
    'n_removed': 'n_removed', 'n_corrupted': 'n_corrupted'}, inherits=true) }}
from (select *, sum(evaluations) over () * {{ per_version }} as n_evaluations from assay_versions) as assay_counted
where case when n_evaluations > 100000 then {{ assay._fail([study.place ~ ': the plan has ', 'n_evaluations',
    ' evaluations, and the limit is 100000. Use fewer repeats or variants.']) }} else 1 end = 1
{%- endmacro %}
