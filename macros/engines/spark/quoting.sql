{% macro spark___identifier(name) %}
    {% if '${' in name %}
        {% do assay._refuse('', 'Spark would read ${ in the name ' ~ assay._shown(name) ~ ' as a variable. Rename it.') %}
    {% endif %}
    {% do return('`' ~ name.replace('`', '``') ~ '`') %}
{% endmacro %}


{# Whether a backslash escapes depends on a setting, and Spark substitutes ${...} before it parses. So these, and quotes, are joined in. #}
{% macro spark___text_literal(text) %}
    {% set pieces = [] %}
    {% for piece in modules.re.split("([\\\\']|[$](?=[{]))", text) if piece or not text %}
        {% do pieces.append({'\\': 'chr(92)', "'": 'chr(39)', '$': 'chr(36)'}.get(piece, "'" ~ piece ~ "'")) %}
    {% endfor %}
    {% do return(pieces[0] if pieces | length == 1 else 'concat(' ~ pieces | join(', ') ~ ')') %}
{% endmacro %}


{% macro spark___timestamp_literal(value) %}
    {% do return(('timestamp' if value.tzinfo else 'timestamp_ntz') ~ " '" ~ value.isoformat(' ') ~ "'") %}
{% endmacro %}
