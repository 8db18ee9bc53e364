{# Clopper and Pearson's exact limits of a rate, as quantiles of the beta distribution, so that counts need not be whole.
   Arguments are SQL for doubles, and are repeated: pass columns. #}

{# ln Gamma(x), by Stirling's series at x + 6. #}
{% macro _ln_gamma(x) -%}
    {%- set series -%}
        (assay_y - 0.5e0) * ln(assay_y) - assay_y + ln(2 * pi()) / 2
            + (1 - (1 - 2 / (7 * assay_y * assay_y)) / (30 * assay_y * assay_y)) / (12 * assay_y)
            - ln((assay_y - 1) * (assay_y - 2) * (assay_y - 3) * (assay_y - 4) * (assay_y - 5) * (assay_y - 6))
    {%- endset -%}
    {{ assay._let('assay_y', assay._double(x ~ ' + 6'), '\n            ' ~ series) }}
{%- endmacro %}


{# The rate at which `k` or more successes in `n` trials have the chance `tail`: the lower limit.

   In u = logit(rate) the logarithm of that chance is concave, so Newton's method converges from `start`, any rate between 0 and 1.
   The chance is the density at u times J, the integral over s > 0 of the density at u - s over that at u.
   J is a sum over s = scale * exp(t - exp(-t)), in 56 steps of 1/7.
   DuckDB takes twice as long to plan each further level of _let, so cheap values are repeated instead. #}
{% macro _exact_lower_limit(k, n, tail, start) -%}
    {%- set line = '\n            ' -%}
    {%- set t = '(' ~ assay._double('assay_i - 24') ~ ' / 7)' -%}
    {%- set term -%}
        assay_s * (1 + exp(-{{ t }}))
            * exp(greatest(-600, -{{ k }} * assay_s - ({{ n }} + 1) * ln(1 - assay_x + assay_x * exp(-least(assay_s, 300)))))
    {%- endset -%}
    {%- set distance -%}
        exp({{ t }} - exp(-{{ t }}))
            / (abs({{ k }} - ({{ n }} + 1) * assay_x) + sqrt(({{ n }} + 1) * assay_x * (1 - assay_x)))
    {%- endset -%}
    {%- set integral = assay._series('assay_i', 56, line ~ assay._let('assay_s', distance, line ~ term)) ~ ' / 7' -%}
    {%- set newton -%}
        greatest(-300, least(30, assay_u - assay_j * (ln(assay_j / {{ tail }}) + {{ k }} * assay_u - ({{ n }} + 1) * ln(1 + exp(assay_u))
            - assay_ln_beta)))
    {%- endset -%}
    {%- set step = assay._let('assay_x', '1 / (1 + exp(-assay_u))', line ~ assay._let('assay_j', integral, line ~ newton)) -%}
    {%- set ln_beta = assay._ln_gamma(k) ~ line ~ '+ ' ~ assay._ln_gamma(n ~ ' - ' ~ k ~ ' + 1') ~ line ~ '- ' ~ assay._ln_gamma(n ~ ' + 1') -%}
    case when {{ k }} < 0.1e0 then 0 when {{ tail }} > 0 then 1 / (1 + exp(-{{ assay._let('assay_ln_beta', ln_beta,
        line ~ assay._iterate('assay_u', 'ln(' ~ start ~ ' / (1 - ' ~ start ~ '))', line ~ step, 6)) }})) end
{%- endmacro %}
