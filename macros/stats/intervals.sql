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
            ({{ n }} * {{ p }} + {{ z }} * ({{ z }} / 2 {{ sign }} sqrt({{ n }} * {{ p }} * (1 - {{ p }}) + power({{ z }}, 2) / 4))) / ({{ n }} + power({{ z }}, 2)) end
        {%- endset %}
        {% do limits.update({name: limit}) %}
    {% endfor %}
    {% do return(limits) %}
{% endmacro %}


{# The ABC interval for a mean of `n` values (DiCiccio and Efron 1992) at Student's `t`, as {low, high}.
   The correction is bounded, or a limit would run off to infinity in a small, skewed sample. #}
{% macro _skew_t(mean, standard_error, skewness, n, t) %}
    {% set acceleration = skewness ~ ' / (6 * sqrt(' ~ assay._double('nullif(' ~ n ~ ', 0)') ~ '))' %}
    {% set limits = {} %}
    {% for name, sign in [('low', '-'), ('high', '+')] %}
        {% set w = '(' ~ acceleration ~ ' ' ~ sign ~ ' ' ~ t ~ ')' %}
        {% set limit -%}
            {{ mean }} + {{ standard_error }} * {{ w }} / power(1 - greatest(-0.5e0, least(0.5e0, {{ acceleration }} * {{ w }})), 2)
        {%- endset %}
        {% do limits.update({name: limit}) %}
    {% endfor %}
    {% do return(limits) %}
{% endmacro %}
