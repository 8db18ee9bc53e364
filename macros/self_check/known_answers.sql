{# Each expression of macros/engines/interface with its answer, as (macro, SQL over assay_one, the result as text). #}

{% macro _known_values() %}
    {% set moment, hours = modules.datetime.datetime.fromisoformat, '2024-02-29 01:02:03.25' %}
    {% set awkward = "a\\'b${x}\\\\é" %}
    {% set midnight = "timestamp '2024-02-29 00:00:00.000000'" %}
    {% set answers = [] %}
    {% for sql, kind, text in [
        ('whole', 'integer', '-7'), ('tenth', 'float', '0.1'), ('single', 'float', '0.1'), ('nan', 'float', 'NULL'),
        ('(tenth + 2 * tenth)', 'float', '0.30000000000000004'), (assay._literal(1e7), 'float', '10000000'),
        (assay._literal(-1e-5), 'float', '-1e-05'), (assay._literal(2e23), 'float', '2e+23'), (assay._double("'Infinity'"), 'float', 'inf'),
        ('price', 'decimal', '1.5'), ('(price - price)', 'decimal', '0'), ('(whole < 0)', 'boolean', 'true'), ('city', 'text', 'Oslo'),
        ('leap_day', 'date', '2024-02-29'), (assay._literal(moment(hours ~ '0')), 'timestamp', hours),
        (assay._literal(moment('2024-02-29 03:02:03.250+02:00')), 'timestamptz', hours)] %}
        {% do answers.extend([('_as_text', assay._as_text(sql), text), ('_as_text', assay._as_text(sql, {'kind': kind}), text)]) %}
    {% endfor %}
    {% do return(answers + [
        ('_text_literal', assay._md5(assay._literal(awkward)), local_md5(awkward)),
        ('_spelled_literal', assay._spelled_literal('city'), "'Oslo'"),
        ('_is_nan', assay._is_missing('nan') ~ ' and not ' ~ assay._is_missing('tenth') ~ ' and not ' ~ assay._is_missing('city'), 'true'),
        ('_is_nan', assay._unless_nan('nan', '1', {'kind': 'float'}), 'NULL'),
        ('_by_bytes', assay._compare('city', '<', "'a'") ~ ' and ' ~ assay._compare('city', '<>', "'oslo'", {'kind': 'text'}), 'true'),
        ('_sorted_text', assay._sorted_text('city') ~ " < 'a'", 'true'),
        ('_is_single_precision', 'single = ' ~ assay._value_for('single', 0.1) ~ ' and tenth = ' ~ assay._value_for('tenth', 0.1), 'true'),
        ('_is_among', assay._is_among('city', ['Bergen', 'Oslo']) ~ ' and not ' ~ assay._is_among('city', ['oslo', 'O.lo']), 'true'),
        ('_matches', assay._matches('city', '(?i)o\\w+', true, '') ~ ' and not ' ~ assay._matches(assay._literal('7\n'), '\\d$', false, ''), 'true'),
        ('_text_for_type', 'leap_day < ' ~ assay._value_for('', '2024-03-01', {'kind': 'date', 'type': 'date'}), 'true'),
        ('_time_since_1970', assay._position('leap_day', {'kind': 'date'}) ~ ' < '
            ~ assay._position(assay._literal(moment(hours ~ '0')), {'kind': 'timestamp'}), 'true'),
        ('_is_dated', assay._position('leap_day') ~ ' > 0 and ' ~ assay._position('price') ~ ' = 1.5', 'true'),
        ('_next_moment', assay._as_text(assay._next_moment(midnight, -1, {'type': 'timestamp(6)'}), {'kind': 'timestamp'}),
            '2024-02-28 23:59:59.999999'),
        ('_item_count_if_list', assay._length('city'), '4'),
        ('_item_at', assay._item_at(["'a'", "'b'"], 'whole + 9'), 'b'),
        ('_as_bit', assay._as_bit('(whole < 0)') ~ ' + ' ~ assay._as_bit('(tenth / tenth)') ~ ' + ' ~ assay._as_bit("'No'"), '2'),
        ('_as_bit', assay._as_bit('whole'), 'NULL'),
        ('_raise', 'case when whole = 0 then ' ~ assay._fail(['never']) ~ ' else 1 end', '1'),
    ]) %}
{% endmacro %}


{% macro _known_arithmetic() %}
    {% set big = 2 ** 62 + 1 %}
    {% set digest = (local_md5('Oslo') | batch(2) | map('join') | reverse | join)[:15] | int(base=16) %}
    {% do return([
        ('_xor', assay._xor('whole', 12), '-11'),
        ('_bit_and', assay._bit_and('whole', 4294967295), '4294967289'),
        ('_shift_right', assay._shift_right('whole', 1), '-4'),
        ('_md5_number', assay._md5_number('city'), digest | string),
        ('_spelled_bigint', assay._value_number('city'), digest | string),
        ('_spelled_bigint', assay._value_number(assay._text('whole')), '-7'),
        ('_spelled_bigint', assay._value_number(assay._text("'007'")) ~ ' = ' ~ assay._md5_number("'007'"), 'true'),
        ('_integer_as_bigint', assay._value_number('whole'), '-7'),
        ('_whole_division_operator', assay._whole_division('-whole', 2), '3'),
        ('_wide_division', assay._scaled(big, big, big + 2), (big * big // (big + 2)) | string),
        ('_wide_division', assay._scaled('-whole', 2, 3), '4'),
        ('_extreme', assay._least(['whole', 'absent', '3']) ~ ' + ' ~ assay._greatest(['whole', 'absent', '3']), '-4'),
        ('_as_number', assay._as_number('price') ~ ' = 1.5', 'true'),
        ('_spelled_number', assay._spelled_number("'1e+20'") ~ ' = 1e20 and ' ~ assay._spelled_number('city') ~ ' is null', 'true'),
        ('_power', assay._power('whole', 3) ~ ' = -343 and ' ~ assay._power(assay._literal(1e-200), 2) ~ ' = 0', 'true'),
        ('_let', assay._let('assay_x', assay._double('whole'), 'assay_x * assay_x') ~ ' = 49', 'true'),
        ('_series', assay._series('assay_i', 4, assay._double('assay_i * whole')) ~ ' = -70', 'true'),
        ('_iterate', assay._iterate('assay_x', assay._double('whole'), 'assay_x * 2', 3) ~ ' = -56', 'true'),
    ]) %}
{% endmacro %}


{% macro _known_rows() %}
    {% set answers = [] %}
    {% for macro, value, rows, text in [
        ('_rows_of', 'sum(item)', 'assay_few ' ~ assay._for_each(['id', '10 * id'], 'item'), '110'),
        ('_equal_or_null', 'count(*)', 'assay_few as a join assay_few as b on ' ~ assay._equal_or_null('a.part', 'b.part'), '8'),
        ('_before_join', 'sum(id)', '(select * from assay_few' ~ assay._before_join('id', 'select 2') ~ ') as a where id = 2', '2'),
        ('_unless_empty', 'count(*)', 'assay_few cross join assay_one' ~ assay._unless_empty('assay_one'), '4'),
        ('_resolved_apart', 'sum(id)', '(' ~ assay._resolved_apart('select id from assay_few') ~ ') as a', '10'),
        ('_with_group_values', 'sum(top)', '(' ~ assay._with_group_values('assay_few', ['part'], {'top': 'max(id)'}) ~ ') as a', '12'),
        ('_with_memoised', 'sum(twice)', '(' ~ assay._with_memoised('assay_few', 'part', 'twice', '2 * part') ~ ') as a', '4'),
        ('_percentiles', 'max(' ~ assay._percentile('edges', 2) ~ ') = 3',
            '(select ' ~ assay._percentiles(assay._double('id'), [0.25, 0.6]) ~ ' as edges from assay_few) as a', 'true'),
        ('_unpivoted', 'sum(assay_column * assay_value)', '(' ~ assay._unpivoted('assay_few', ['id', '10 * id']) ~ ') as a', '210'),
        ('_joined_text', assay._joined_text('name', ', ', '-id'), 'assay_few where id < 4', 'a, B, b'),
        ('_sorted_array', 'max(' ~ assay._percentile('sorted', 1) ~ ')',
            '(select ' ~ assay._sorted_array('-id', 'id < 4') ~ ' as sorted from assay_few) as a', '-3'),
        ('_item_count', 'max(' ~ assay._length('sorted', {'kind': 'list'}) ~ ')',
            '(select ' ~ assay._sorted_array('id', 'id < 4') ~ ' as sorted from assay_few) as a', '3'),
        ('_chain', 'sum(id)', '(with ' ~ assay._chain('assay_a as (select id from assay_few)', 'The end.', 'assay_b', 'select id from assay_a')
            ~ ' select id from assay_b) as a', '10'),
        ('_by_bytes', 'sum(id * place)',
            '(select id, row_number() over (order by ' ~ assay._sort_term('name', true) ~ ') as place from assay_few) as a', '29'),
        ('_packed_row', 'sum(id)', '(select ' ~ assay._unpacked_row('packed')
            ~ ' from (select ' ~ assay._packed_row('assay_few') ~ ' as packed from assay_few) as a) as b', '10'),
        ('_fingerprint', 'count(distinct fingerprint)', '(' ~ assay._fingerprint('assay_few') ~ ' union all '
            ~ assay._fingerprint('(select id, part, upper(name) as name from assay_few)') ~ ') as a', '2'),
        ('_row_as_json', 'min(spelled)', '(select ' ~ assay._row_as_json('assay_few') ~ ' as spelled from assay_few) as a', '{"id":1,"part":1,"name":"b"}'),
        ('_columns_beside', 'sum(id)', '(select ' ~ assay._columns_beside(['fold'], 'folds') ~ ' from assay_few) as a', '10'),
        ('_identifier', 'max(' ~ assay._identifier('select') ~ ')', '(select id as ' ~ assay._identifier('select') ~ ' from assay_few) as a', '4')] %}
        {% do answers.append((macro, '(select ' ~ value ~ ' from ' ~ rows ~ ')', text)) %}
    {% endfor %}
    {% if assay._can_stack() %}
        {% set stacked = assay._stacking('assay_few', 'id', ['times'], [['2'], ['3']]) %}
        {% do answers.append(('_stacking', '(select sum(id * times) from (' ~ stacked ~ ') as a)', '50')) %}
    {% endif %}
    {% do return(answers) %}
{% endmacro %}


{# A whole draw, which also rests on the engine's windows, joins and order of NULL. The sum has a bit for each row drawn. #}
{% macro _known_draw() -%}
with assay_twelve as (
    {%- for id in range(12) %}
    select {{ assay._bigint(2 ** id) }} as id, {{ assay._text(assay._literal(['a', 'B', none][id % 3])) }} as part{{ ' union all' if not loop.last }}
    {%- endfor %}
)

select case when coalesce(sum(id), 0) <> 482 then 'sample drew other rows' end as fault
from ({{ assay.sample('assay_twelve', n=5, by='part', key='id', seed=7) }}) as assay_drawn
{%- endmacro %}
