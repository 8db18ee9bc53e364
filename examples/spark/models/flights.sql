{{ config(materialized='table') }}

select * from parquet.`../flights/flights.parquet`
