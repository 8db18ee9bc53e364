{# Rows are drawn in the order of (hash, number). docs/sampling.md defines both, and neither may ever
   change: users' rows would move between their training and test sets. #}

{# The bigint that stands for a row's key under every seed, or NULL where the key is missing. #}
{% macro _key_number(key, alias=none, types=none) %}
    {% if key | length > 1 %}
        {% do return(assay._md5_number(assay._key_text(key, alias, types))) %}
    {% endif %}
    {% do return(assay._value_number(assay._column(key[0], types, alias), assay._find_column(key[0], types))) %}
{% endmacro %}


{# The same number as assay_number, from the _key_columns of `relation`, in steps that end in `prefix`_numbered. #}
{% macro _number_steps(prefix, relation, key, types) -%}
{%- set type = assay._find_column(key[0], types) -%}
{%- if key | length == 1 and (not type or type.kind in ['integer', 'text']) -%}
    {%- set number = assay._value_number('assay_id_1', type) -%}
{%- else -%}
    {%- set texts = [] -%}
-- The key as text that is the same on every engine.
{{ prefix }}_spelled as {{ assay._not_materialized() }} (
    select *
        {%- for name in key %}{% do texts.append('assay_text_' ~ loop.index) %},
        {{ assay._as_text('assay_id_' ~ loop.index, assay._find_column(name, types)) }} as {{ texts[-1] }}
        {%- endfor %}
    from {{ relation }}{{ assay._computed_once() }}
),

{% set number = assay._md5_number(assay._joined_key(texts)) if texts[1:] else assay._value_number(texts[0], {'kind': 'text', 'type': 'text'}) -%}
    {%- set relation = prefix ~ '_spelled' -%}
{%- endif -%}
-- The number that stands for the key.
{{ prefix }}_numbered as {{ assay._not_materialized() }} (
    select *,
        {{ number }} as assay_number
    from {{ relation }}{{ assay._computed_once() }}
)
{%- endmacro %}


{# What sets one stream of one seed apart from all others. `seed` is a whole number or SQL. #}
{% macro _salt(stream, seed) %}
    {% if seed is string %}
        {% do return(assay._md5_number(assay._literal(stream ~ ':') ~ ' || ' ~ assay._text(seed))) %}
    {% endif %}
    {# The same number as a literal, since the hash repeats it. #}
    {% set bytes = local_md5(stream ~ ':' ~ seed) | batch(2) | map('join') | list %}
    {% do return(assay._bigint((bytes | reverse | join)[:15] | int(base=16))) %}
{% endmacro %}


{# One of the hash's three rounds. Each folds the high half of a value onto its low half, and multiplies. No
   product overflows a bigint. #}
{% macro _hash_round(round, value) %}
    {% set high = assay._shift_right(value, 32) %}
    {% if round == 1 %}
        {% do return('(' ~ assay._bit_and(value, 4294967295) ~ ' * 739982445 + ' ~ high ~ ' * 2146121005)') %}
    {% endif %}
    {% set product = '(' ~ assay._bit_and(assay._xor(value, high), 4294967295) ~ ' * ' ~ (1935289751 if round == 2 else 1540483477) ~ ')' %}
    {% do return(product if round == 2 else assay._bit_and(product, 4294967295)) %}
{% endmacro %}


{# A hash in [0, 2^32), as one expression. Both arguments are repeated, so pass columns or literals. #}
{% macro _draw_hash(number, salt) %}
    {% do return(assay._hash_round(3, assay._hash_round(2, assay._hash_round(1, assay._xor(number, salt))))) %}
{% endmacro %}


{# The same hash of the assay_number of `relation`, as assay_hash, in steps that end in `name`. #}
{% macro _hash_steps(relation, salt, name, held) -%}
-- The number, mixed with the seed.
{{ name }}_0 as {{ assay._not_materialized() }} (
    select *, {{ assay._xor('assay_number', salt) }} as assay_mixed_0 from {{ relation }}
),
{%- for round in [1, 2] %}

-- Round {{ round }} of the hash.
{{ name }}_{{ round }} as {{ assay._not_materialized() }} (
    select *, {{ assay._hash_round(round, 'assay_mixed_' ~ (round - 1)) }} as assay_mixed_{{ round }}
    from {{ name }}_{{ round - 1 }}
),
{%- endfor %}

-- The hash, which sets the order of the draw.
{{ name }} as {{ held }} (
    select *,
        {{ assay._hash_round(3, 'assay_mixed_2') }}
            as assay_hash
    from {{ name }}_2
)
{%- endmacro %}


{# A row's place in the draw order of its partition, from 1. #}
{% macro _draw_rank(partition) %}
    {% do return('row_number() over (partition by ' ~ assay._wrapped(partition | list) ~ ' order by assay_hash, assay_number)') %}
{% endmacro %}


{# Puts strata in a seeded order, by their column assay_stratum. #}
{% macro _stratum_order(salt) %}
    {% set known = modules.re.fullmatch('cast\\((\\d+) as bigint\\)', salt) %}
    {% do return(assay._md5_number(("'" ~ known[1] ~ ":'" if known else assay._text(salt) ~ " || ':'") ~ ' || assay_stratum')) %}
{% endmacro %}
