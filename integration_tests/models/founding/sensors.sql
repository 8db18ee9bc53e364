-- Readings near 20, of which 13 are ten times too large.
select
    i as id,
    case when i % 3 = 2 then 'b' else 'a' end as sensor,
    cast((20 + 0.6 * (37 * i % 11 - 5)) * case when i % 24 = 2 then 10 else 1 end
        as {{ 'double precision' if target.type == 'postgres' else 'double' }}) as reading
from {{ ref('numbers') }}
where i < 300
