{# Student's t, for any degrees of freedom from 1; the normal distribution is its limit.

   With y = df ln(1 + t^2 / df) and a = t^2 / (1 + t^2 / df), Craig's form of the two-sided tail is
       p = exp(-y / 2) J,   J = (2 / pi) * integral from 0 to infinity of (1 + a x^2 / df)^(-df / 2) / (1 + x^2) dx.
   J needs no gamma function and is never small, so far tails keep their relative accuracy.
   Arguments are SQL for doubles, and are repeated: pass columns. #}

{# SQL on lines of its own. The loops below nest, and would otherwise end in one very long line. #}
{% macro _set_apart(sql) %}
    {% do return('\n                ' ~ sql ~ '\n            ') %}
{% endmacro %}


{% macro _ln_1_plus(x) -%}
    case when {{ x }} < 1e-5
                then {{ x }} * (1 - {{ x }} / 2)
                else ln(1 + {{ x }}) end
{%- endmacro %}


{# J by the midpoint rule after x = sinh(u) / sqrt(1 + a), in steps of 1/5 until the terms fall under 1e-9. #}
{% macro _t_integral(a, df) -%}
    {%- set term -%}
        exp(-{{ df }} / 2 * {{ assay._ln_1_plus('assay_s / ' ~ df ~ ' / (1 + 1 / ' ~ a ~ ')') }})
                * sqrt((1 + assay_s) * (1 + {{ a }})) / (1 + {{ a }} + assay_s)
    {%- endset -%}
    {%- set terms = 'cast(floor(14 + 105 / (' ~ df ~ ' + 1) + 2.5e0 * ln(1 + 1 / ' ~ a ~ ')) as integer)' -%}
    {%- set square = 'power(sinh((' ~ assay._double('assay_i') ~ ' - 0.5e0) / 5), 2)' -%}
    {{ assay._set_apart('0.4e0 / pi() * ' ~ assay._series('assay_i', assay._set_apart(terms), assay._let('assay_s', square, assay._set_apart(term)))) }}
{%- endmacro %}


{# P(|T| > |t|). It is 0 under 1e-300, where PostgreSQL would raise an underflow. #}
{% macro _t_p_value(t, df) -%}
    {%- set df = assay._double(df) -%}
    {%- set exponent = df ~ ' / 2 * ' ~ assay._ln_1_plus('assay_q') -%}
    {%- set tail -%}
        case when {{ exponent }} > 690 then 0
                else least(1, exp(-{{ exponent }})
                * {{ assay._let('assay_a', df ~ ' / (1 + 1 / assay_q)', assay._t_integral('assay_a', df)) }}) end
    {%- endset -%}
    case when {{ df }} >= 1 and {{ t }} is not null then
            case when abs({{ t }}) < 1e-9 then 1 when abs({{ t }}) > 1e150 then 0
            else {{ assay._let('assay_q', 'power(' ~ assay._double(t) ~ ', 2) / ' ~ df, assay._set_apart(tail)) }} end end
{%- endmacro %}


{# The t with P(|T| > t) = alpha, for alpha between 0 and 1. ln p is nearly a parabola in w = sqrt(y),
   so four Newton steps from J = 1 are enough. The slope needs the density's constant only roughly. #}
{% macro _t_quantile(alpha, df) -%}
    {%- set alpha = assay._double(alpha) -%}
    {%- set df = assay._double(df) -%}
    {%- set half_y = 'assay_w * assay_w / 2' -%}
    {%- set a = assay._set_apart('2 * ' ~ df ~ ' / (1 + 1 / tanh(' ~ half_y ~ ' / ' ~ df ~ '))') -%}
    {%- set newton -%}
        assay_w + (ln(assay_j / {{ alpha }}) - {{ half_y }}) * assay_j * sqrt(assay_a * pi() / 2)
                * exp(1 / (4 * {{ df }} + 0.5e0 / {{ df }})) / assay_w
    {%- endset -%}
    {%- set step = assay._let('assay_a', a, assay._let('assay_j', assay._t_integral('assay_a', df), assay._set_apart(newton))) -%}
    {%- set solved = assay._iterate('assay_w', assay._set_apart('sqrt(-2 * ln(' ~ alpha ~ '))'), step, 4) -%}
    case
            when {{ df }} >= 1 and {{ alpha }} < 1
            then {{ assay._let('assay_w', solved, 'sqrt(' ~ a ~ ') * exp(' ~ half_y ~ ' / ' ~ df ~ ')') }} end
{%- endmacro %}


{# Degrees of freedom at which t is the normal distribution, to double precision. #}
{% macro _normal_df() %}
    {% do return('1e18') %}
{% endmacro %}


{# The rows of the CTE `source`, with assay_t: the quantile for an interval at `confidence`, on the degrees
   of freedom in its column assay_df. Many cells have few distinct sizes, so each size is solved once. #}
{% macro _with_critical_t(source, confidence) %}
    {% do return(assay._with_memoised(source, 'assay_df', 'assay_t', assay._t_quantile(assay._literal(1 - confidence), 'assay_df'))) %}
{% endmacro %}
