{{ assay._fault_alarm('table_faults') }}
