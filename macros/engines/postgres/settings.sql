{# Compiling assay's long expressions takes longer than running them. With fewer digits, a float's text would not tell it
   from its neighbours. The statement opens the transaction in which dbt goes on to run the model, and ends with it. #}
{% macro postgres___set_up_session() %}
    {% call statement(auto_begin=true) %}set local jit = off; set local extra_float_digits = 1{% endcall %}
{% endmacro %}


{# `text`, which is made from the value `sql`, or a failure where a setting does not meet `condition`. #}
{% macro _postgres_under(setting, condition, wanted, sql, text) -%}
    case when current_setting('{{ setting }}'){{ condition }} then
        {{ text }}
        else {{ assay._postgres_refusal(sql, "'assay: set " ~ setting ~ ' to ' ~ wanted ~ "'") }}::text end
{%- endmacro %}
