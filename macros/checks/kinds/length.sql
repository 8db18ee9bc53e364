{% macro _check_kinds__length() %}
    {% do return({'length': {'reads_text': true}}) %}
{% endmacro %}


{% macro _check_read__length(item, kind, place) %}
    {% set least, most = assay._list([item.length] * 2 if item.length is integer else item.length, place, kind, 2, 2) %}
    {% set least = assay._whole_number(0 if least is none else least, place, 'the least length') %}
    {% do return({'length': [least, none if most is none else assay._whole_number(most, place, 'the greatest length', least)]}) %}
{% endmacro %}


{% macro _check_words__length(check) %}
    {% do return(check.column ~ ' has a length of ' ~ ('at least ' ~ check.length[0] if check.length[1] is none else check.length | unique | join(' to '))) %}
{% endmacro %}


{% macro _check_result__length(check, context) %}
    {% set column, least, most = assay._checked_column(check.column, check, context), check.length[0], check.length[1] %}
    {% do return('(' ~ assay._length(column.sql, column.type) ~ (' >= ' ~ least if most is none else ' between ' ~ least ~ ' and ' ~ most) ~ ')') %}
{% endmacro %}
