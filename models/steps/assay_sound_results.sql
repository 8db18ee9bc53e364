{{ assay._fault_alarm('scores') }}
