select i as id, i < 34 as big_spender
from {{ ref('numbers') }}
where i < {{ var('customers', 300) }}
