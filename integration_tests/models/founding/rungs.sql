select
    case when i < 3090 then 'real_gauge' else 'hybas_entry' end as rung,
    i < 242 as evidenced
from {{ ref('numbers') }}
where i < 6772
