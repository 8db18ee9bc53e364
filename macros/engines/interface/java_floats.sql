{# _as_text of a float, for engines that run on Java. `number` is the float as a double, `printed` is Java's text for it,
   and `is_single` says whether it has 32 bits. `format` is the engine's function for Java's String.format. #}
{% macro _java_float_text(number, printed, is_single, format) -%}
    {%- set number = assay._on_own_lines(number) -%}
    {%- set read = 'try_cast(' ~ printed ~ ' as double)' -%}
    {%- set shortest -%}
        element_at(filter(transform(sequence(0, 16),
                assay_digits -> {{ format }}('%.' || {{ assay._text('assay_digits') }} || 'e', {{ read }})),
                assay_tried -> if({{ is_single }}, cast(assay_tried as real), cast(assay_tried as double))
                    = {{ number }}), 1)
    {%- endset -%}
    {#- Before Java 19 a very large or very small float may be printed with a digit too many, as 2e23 is. -#}
    case when abs({{ number }}) < 9e18 and {{ number }} % 1 = 0
                then {{ assay._text(assay._bigint(number)) }}
            when abs({{ read }}) between 1e-4 and 9e18
                then {{ assay._without_last_zeros(assay._text('cast(' ~ printed ~ ' as decimal(38, 21))'), '$1') }}
            when {{ printed }} in ('NaN', 'Infinity', '-Infinity')
                then nullif(replace({{ printed }}, 'Infinity', 'inf'), 'NaN')
            when {{ number }} is not null
                then {{ shortest }} end
{%- endmacro %}
