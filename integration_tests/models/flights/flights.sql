{{ config(enabled=target.type == 'duckdb') }}

select * from read_parquet('../examples/flights/flights.parquet')
