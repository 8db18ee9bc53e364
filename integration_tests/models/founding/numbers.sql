-- 0 to 9999. The examples are made in SQL because dbt's seed loader changes values on Spark.
with digits as (
    {% for digit in range(10) %}select {{ digit }} as d{{ ' union all ' if not loop.last }}{% endfor %}
)

select 1000 * a.d + 100 * b.d + 10 * c.d + e.d as i
from digits as a cross join digits as b cross join digits as c cross join digits as e
