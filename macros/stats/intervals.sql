{# Interval formulas. Arguments are SQL, and are repeated: pass columns. #}

{# The normal quantile of a two-sided interval. At 95% it is the customary 1.96, exactly. #}
{% macro _z(confidence) %}
    {% if confidence == 0.95 %}
        {% do return(assay._literal(1.96)) %}
    {% endif %}
    {% do return('(select ' ~ assay._t_quantile(assay._literal(1 - confidence), assay._normal_df()) ~ ')') %}
{% endmacro %}


{# Wilson's score interval for the rate `p` (a double) in `n` trials, as {low, high}. #}
{% macro _wilson(p, n, z) %}
    {% set limits = {} %}
    {% for name, sign, edge in [('low', '-', 0), ('high', '+', 1)] %}
        {% set limit -%}
            case when {{ p }} = {{ edge }} then {{ edge }} when {{ n }} > 0 then
            ({{ n }} * {{ p }} + {{ z }} * ({{ z }} / 2 {{ sign }} sqrt({{ n }} * {{ p }} * (1 - {{ p }}) + {{ z }} * {{ z }} / 4)))
            / ({{ n }} + {{ z }} * {{ z }}) end
        {%- endset %}
        {% do limits.update({name: limit}) %}
    {% endfor %}
    {% do return(limits) %}
{% endmacro %}


{# Wilson's interval with a continuity correction, which does not fall short of its level near 0 and 1. #}
{% macro _corrected_wilson(p, n, z) %}
    {% set limits = {} %}
    {% for name, sign, bound in [('low', '-', 'greatest(0, '), ('high', '+', 'least(1, ')] %}
        {% set moved = assay._let('assay_p', bound ~ p ~ ' ' ~ sign ~ ' 0.5e0 / ' ~ n ~ ')', '\n            ' ~ assay._wilson('assay_p', n, z)[name]) %}
        {% do limits.update({name: 'case when ' ~ n ~ ' > 0 then ' ~ moved ~ ' end'}) %}
    {% endfor %}
    {% do return(limits) %}
{% endmacro %}


{# The trials behind a rate as uncertain as `p`, a metric from 0 to 1 that one row moves by at most `step`. One row that scores 0
   and one that scores 1 are added to `variance`, since a sample near either end shows too little of it. A plain rate gives its n. #}
{% macro _size_as_rate(p, variance, step) -%}
    {%- set ends = '(1 - 2 * ' ~ p ~ ' * (1 - ' ~ p ~ '))' -%}
    ({{ p }} * (1 - {{ p }}) + {{ step }} * {{ ends }})
            / nullif({{ variance }} + {{ step }} * {{ step }} * {{ ends }}, 0)
{%- endmacro %}


{# How many equal rows some weighted ones are worth. `kish` is (sum of w)^2 / (sum of w^2), which holds where the weights say nothing
   of the values. It is cut where the `spread` of the values, by weight, is clearly less than `heavy_spread`, by squared weight. That
   excess is itself underestimated in a small sample, so it counts for more there. A mean's interval needs a size of 2. #}
{% macro _weighted_size(kish, spread, heavy_spread) -%}
    case when {{ spread }} > 0 and {{ heavy_spread }} > 1.1e0 * {{ spread }}
        then greatest(least({{ kish }}, 2), {{ kish }} / (1 + ({{ heavy_spread }} / {{ spread }} - 1.1e0) * (1 + 10 / sqrt({{ kish }}))))
        else coalesce({{ kish }}, 0) end
{%- endmacro %}


{# How many independent trials a rate is worth (Kish 1965), where `p` and `variance` are the mean and
   the sample variance of the rates of `units` that hold `rows` between them. #}
{% macro _effective_n(p, variance, units, rows) -%}
    case when {{ units }} < 2 or {{ p }} in (0, 1) then {{ units }}
        when {{ variance }} > 0 then greatest({{ units }}, least({{ rows }},
            {{ p }} * (1 - {{ p }}) * {{ units }} / {{ variance }}))
        else {{ rows }} end
{%- endmacro %}


{# Bonett and Price's (2012) interval for a difference of paired rates, as {low, high}, from the sum
   and the sum of squares of `n` differences (doubles). It adds one gain and one loss to the data. #}
{% macro _bonett_price(total, squares, n, z) %}
    {% set size = '(' ~ n ~ ' + 2)' %}
    {% set centre = total ~ ' / ' ~ size %}
    {% set margin = '\n        ' ~ z ~ ' * sqrt((' ~ squares ~ ' + 2 - power(' ~ total ~ ', 2) / ' ~ size ~ ')) / ' ~ size %}
    {% do return({'low': 'greatest(-1, ' ~ centre ~ ' -' ~ margin ~ ')', 'high': 'least(1, ' ~ centre ~ ' +' ~ margin ~ ')'}) %}
{% endmacro %}


{# The ABC interval for a mean of `n` values (DiCiccio and Efron 1992) at Student's `t`, as {low, high}.
   The correction is bounded, or a limit would run off to infinity in a small, skewed sample. #}
{% macro _skew_t(mean, standard_error, skewness, n, t) %}
    {% set acceleration = skewness ~ ' / (6 * sqrt(' ~ assay._double('nullif(' ~ n ~ ', 0)') ~ '))' %}
    {% set limits = {} %}
    {% for name, sign in [('low', '-'), ('high', '+')] %}
        {% set w = '(' ~ acceleration ~ ' ' ~ sign ~ ' ' ~ t ~ ')' %}
        {% set limit -%}
            {{ mean }} + {{ standard_error }} * {{ w }}
            / power(1 - greatest(-0.5e0, least(0.5e0, {{ acceleration }}
                * {{ w }})), 2)
        {%- endset %}
        {% do limits.update({name: limit}) %}
    {% endfor %}
    {% do return(limits) %}
{% endmacro %}
