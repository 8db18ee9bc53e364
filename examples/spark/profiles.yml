flights_on_spark:
  target: session
  outputs:
    session:
      type: spark
      method: session
      host: localhost
      schema: flights
      server_side_parameters:
        spark.master: local[2]
        spark.driver.host: 127.0.0.1
        spark.driver.bindAddress: 127.0.0.1
        spark.driver.memory: 2g
        spark.ui.enabled: "false"
        spark.sql.shuffle.partitions: "2"
