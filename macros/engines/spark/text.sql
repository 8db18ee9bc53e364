{# Spark refuses a cast between unrelated types even in a branch that is never taken, so numbers
   pass through text and timestamps through JSON. #}
{% macro spark___as_text(sql) -%}
    {%- set text = 'cast(' ~ sql ~ ' as string)' -%}
    {%- set number = "if(typeof(" ~ sql ~ ") = 'float', try_cast(" ~ text ~ " as float), try_cast(" ~ text ~ " as double))" -%}
    {%- set zeros = "'([.][0-9]*[1-9])0+$|[.]0+$', '$1'" -%}
    case when typeof({{ sql }}) in ('double', 'float') then
            case when abs({{ number }}) < 9e18 and {{ number }} % 1 = 0 then cast(cast({{ number }} as bigint) as string)
                when abs(try_cast({{ text }} as double)) between 1e-4 and 9e18 then regexp_replace(cast(cast({{ text }} as decimal(38, 21)) as string), {{ zeros }})
                else nullif(regexp_replace(regexp_replace(regexp_replace(replace({{ text }}, 'Infinity', 'inf'), '([.]0)?E', 'e'), 'e([0-9])', 'e+$1'), 'e-([0-9])$', 'e-0$1'), 'NaN') end
        when typeof({{ sql }}) like 'decimal%' then regexp_replace({{ text }}, {{ zeros }})
        when typeof({{ sql }}) = 'timestamp' then nullif(regexp_replace(btrim(to_json(array({{ sql }}), map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')), '["]'), {{ zeros }}), 'null')
        else {{ text }} end
{%- endmacro %}
