{# Rows are drawn in the order of (hash, number). docs/sampling.md defines both, and neither may ever
   change: users' rows would move between their training and test sets. #}

{# The bigint that stands for a row's key under every seed, or NULL where the key is missing. #}
{% macro _key_number(key, alias=none) %}
    {% if key | length > 1 %}
        {% do return(assay._md5_number(assay._key_text(key, alias))) %}
    {% endif %}
    {% do return(assay._value_number((alias ~ '.' if alias else '') ~ assay._identifier(key[0]))) %}
{% endmacro %}


{# What sets one stream of one seed apart from all others. `seed` is a whole number or SQL. #}
{% macro _salt(stream, seed) %}
    {% if seed is string %}
        {% do return(assay._md5_number(assay._literal(stream ~ ':') ~ ' || ' ~ assay._text(seed))) %}
    {% endif %}
    {# The same number as a literal, since the hash repeats it. #}
    {% set bytes = local_md5(stream ~ ':' ~ seed) | batch(2) | map('join') | list %}
    {% do return(assay._bigint((bytes | reverse | join)[:15] | int(base=16))) %}
{% endmacro %}


{# A hash in [0, 2^32). Each round folds a product's high half onto its low half and multiplies again.
   No product overflows a bigint. Both arguments are repeated, so pass columns or literals. #}
{% macro _draw_hash(number, salt) %}
    {% set salted = assay._xor(number, salt) %}
    {% set mixed = namespace(sql='((' ~ salted ~ ' & 4294967295) * 739982445 + ' ~ assay._shift_right(salted, 32) ~ ' * 2146121005)') %}
    {% for multiplier in [1935289751, 1540483477] %}
        {% set mixed.sql = '((' ~ assay._xor(mixed.sql, assay._shift_right(mixed.sql, 32)) ~ ' & 4294967295) * ' ~ multiplier ~ ')' %}
    {% endfor %}
    {% do return('(' ~ mixed.sql ~ ' & 4294967295)') %}
{% endmacro %}


{# Puts strata in a seeded order, by their column assay_stratum. #}
{% macro _stratum_order(salt) %}
    {% do return(assay._md5_number(assay._text(salt) ~ " || ':' || assay_stratum")) %}
{% endmacro %}
