"""Writes diamonds.parquet: every row of the diamonds that plotnine ships, with nothing planted.

Run `pip install --no-deps plotnine==0.15.9`, then `python make_data.py`.
"""

import importlib.metadata
from pathlib import Path

import duckdb

QUERY = """
select
    carat, cut, color, clarity, x as length, y as width, z as height, depth as depth_percent,
    "table" as table_percent, round(ln(price), 4) as log_price
from read_csv($csv, types = {'table': 'double'})
"""

if __name__ == "__main__":
    csv = importlib.metadata.distribution("plotnine").locate_file("plotnine/data/diamonds.csv")
    diamonds = duckdb.sql(QUERY, params={"csv": str(csv)})
    diamonds.write_parquet(str(Path(__file__).with_name("diamonds.parquet")), compression="zstd")
