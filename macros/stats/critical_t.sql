{# The rows of the CTE `source`, with assay_t: Student's t for an interval at `confidence`, on the
   whole degrees of freedom in its column assay_df.

   Few degrees are looked up in a small table, and many take Fisher's expansion (Abramowitz and Stegun
   26.7.5, with one more term). At 95% the table is written out, since planning the general
   quantile takes longer than a small rollup does. #}
{% macro _with_critical_t(source, confidence) -%}
{%- set at_95 = [
        12.706204736175, 4.302652729749, 3.182446305284, 2.776445105198, 2.570581835636, 2.446911851145,
        2.364624251593, 2.306004135204, 2.262157162798, 2.228138851986, 2.200985160092, 2.178812829667,
        2.160368656463, 2.144786687918, 2.131449545560, 2.119905299221, 2.109815577833, 2.100922040241,
        2.093024054408, 2.085963447266, 2.079613844728, 2.073873067904, 2.068657610419, 2.063898561628,
        2.059538552753, 2.055529438643, 2.051830516480, 2.048407141795, 2.045229642133, 2.042272456301] -%}
{%- set expansion = [
    ([1, 1], 4), ([3, 16, 5], 96), ([-15, 17, 19, 3], 384), ([-945, -1920, 1482, 776, 79], 92160),
    ([17955, -765, -1782, 930, 339, 27], 368640)] -%}
{%- set is_95 = confidence == 0.95 -%}
{%- set z = 1.959963984540054 -%}
{%- set series = namespace(sql='0') -%}
{%- for coefficients, divisor in expansion | reverse -%}
    {%- set terms = [] -%}
    {%- for coefficient in coefficients -%}
        {%- set exponent = 2 * loop.index - 1 -%}
        {%- do terms.append(coefficient * z ** exponent if is_95 else coefficient ~ ' * power(assay_normal, ' ~ exponent ~ ')') -%}
    {%- endfor -%}
    {%- set term = (terms | sum / divisor) ~ 'e0' if is_95 else '(' ~ terms | join(' + ') ~ ') / ' ~ divisor -%}
    {%- set series.sql = '(' ~ term ~ ' + ' ~ series.sql ~ ') / assay_df' -%}
{%- endfor -%}
    select {{ source }}.*,
        coalesce(assay_tabled_t, case when assay_df >= 1 then {{ z ~ 'e0' if is_95 else 'assay_normal' }} + {{ series.sql }} end) as assay_t
    from {{ source }}
    {%- if is_95 %}
    left join (values {% for t in at_95 %}({{ loop.index }}, {{ t }}e0){{ ', ' if not loop.last }}{% endfor %})
        as assay_t_table (assay_tabled_df, assay_tabled_t) on assay_tabled_df = assay_df
    {%- else %}
    cross join (select {{ assay._z(confidence) }} as assay_normal) as assay_limit
    left join (
        select assay_tabled_df, {{ assay._t_quantile(assay._literal(1 - confidence), 'assay_tabled_df') }} as assay_tabled_t
        from (values ({{ range(1, 201) | join('), (') }})) as assay_degrees (assay_tabled_df)
    ) as assay_t_table on assay_tabled_df = assay_df
    {%- endif %}
{%- endmacro %}
