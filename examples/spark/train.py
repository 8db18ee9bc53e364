"""Trains the flights model on each version in the plan, on Spark's executors, and saves the scores.

Run it with spark-submit, from this folder, between the two dbt builds that README.md shows.
"""

import pyarrow as pa
from model import evaluate
from pyspark.sql import SparkSession
from pyspark.sql import functions as f

SCHEMA = "flights"
STUDY_SEED = 0


def main(spark: SparkSession) -> None:
    plan = spark.table(f"{SCHEMA}.assay_plan").where("study = 'flights'")
    [[plan_id]] = plan.select("plan_id").distinct().collect()
    holdout = spark.sparkContext.broadcast(spark.table(f"{SCHEMA}.holdout").toArrow())

    def train_and_score(evaluation: tuple[pa.Scalar, ...], rows: pa.Table) -> pa.Table:
        version, repeat = (value.as_py() for value in evaluation)
        # A shuffle leaves rows in any order, and a model may depend on it.
        train = rows.drop_columns(["assay_version", "assay_repeat"]).sort_by("flight_id")
        scores = evaluate(train, seed=STUDY_SEED + repeat, holdout=holdout.value)
        return pa.table(
            {
                "version": pa.repeat(version, len(scores)),
                "repeat": pa.repeat(repeat, len(scores)),
                "flight_id": scores["flight_id"],
                "value": scores["correct"].cast(pa.float64()),
            }
        )

    (
        spark.table(f"{SCHEMA}.training")
        .groupBy("assay_version", "assay_repeat")
        .applyInArrow(train_and_score, "version string, repeat long, flight_id long, value double")
        .withColumns({"plan_id": f.lit(plan_id), "metric": f.lit("correct")})
        .write.saveAsTable(f"{SCHEMA}.results", mode="overwrite")
    )


if __name__ == "__main__":
    with SparkSession.builder.enableHiveSupport().getOrCreate() as session:
        main(session)
