{% macro postgres___packed_row(alias, types) %}{% do return(alias) %}{% endmacro %}


{% macro postgres___unpacked_row(column) %}{% do return('(' ~ column ~ ').*') %}{% endmacro %}


{% macro postgres___row_text(alias) %}{% do return(assay._text(alias)) %}{% endmacro %}


{% macro postgres___row_as_json(alias, types) %}row_to_json({{ alias }})::text collate "C"{% endmacro %}
