# Each rule aggregates `instance` away, so that a pair of replicas fires once. The scrape job must be
# named cutoffd. The daemon latches its own alerts, so their rules need no `for`.
groups:
  - name: cutoffd-models
    rules:
      - alert: CutoffdFlaggedRateShift
        expr: max by (monitor, segment, point) (cutoffd_alert{alert="flagged_rate_shift", segment="all"}) == 1
        labels: {severity: page}
        annotations:
          summary: "The share flagged has left its baseline ({{ $labels.monitor }})."
          runbook: docs/runbooks.md#flagged_rate_shift
      - alert: CutoffdSegmentFlaggedRateShift
        expr: max by (monitor, segment, point) (cutoffd_alert{alert="flagged_rate_shift", segment!="all"}) == 1
        labels: {severity: warning}
        annotations:
          summary: "The share flagged has left its baseline in one segment ({{ $labels.monitor }})."
          runbook: docs/runbooks.md#flagged_rate_shift
      - alert: CutoffdScoresStalled
        expr: max by (monitor, segment, point) (cutoffd_alert{alert="scores_stalled"}) == 1
        labels: {severity: page}
        annotations:
          summary: "Far fewer scores come than should ({{ $labels.monitor }})."
          runbook: docs/runbooks.md#scores_stalled
      - alert: CutoffdRecordsRejected
        expr: max by (monitor, segment, point) (cutoffd_alert{alert="records_rejected"}) == 1
        labels: {severity: page}
        annotations:
          summary: "A clear share of records cannot be used ({{ $labels.monitor }})."
          runbook: docs/runbooks.md#records_rejected
      - alert: CutoffdScoreDrift
        expr: max by (monitor, segment, point) (cutoffd_alert{alert="score_drift"}) == 1
        labels: {severity: warning}
        annotations:
          summary: "The score distribution has left its reference ({{ $labels.monitor }})."
          runbook: docs/runbooks.md#score_drift
      - alert: CutoffdThresholdDrift
        expr: max by (monitor, segment, point) (cutoffd_alert{alert="threshold_drift"}) == 1
        labels: {severity: warning}
        annotations:
          summary: "The advice is to change the threshold ({{ $labels.monitor }})."
          runbook: docs/runbooks.md#threshold_drift
      - alert: CutoffdThresholdStale
        expr: max by (monitor, segment, point) (cutoffd_alert{alert="threshold_stale"}) == 1
        labels: {severity: warning}
        annotations:
          summary: "The threshold does not fit a new model version ({{ $labels.monitor }})."
          runbook: docs/runbooks.md#threshold_stale
      - alert: CutoffdQualityDrop
        expr: max by (monitor, segment, point) (cutoffd_alert{alert="quality_drop"}) == 1
        labels: {severity: warning}
        annotations:
          summary: "The model is clearly worse than it was ({{ $labels.monitor }})."
          runbook: docs/runbooks.md#quality_drop
      - alert: CutoffdOutcomeDrift
        expr: max by (monitor, segment, point) (cutoffd_alert{alert="outcome_drift"}) == 1
        labels: {severity: warning}
        annotations:
          summary: "Recent events draw other reports than they should ({{ $labels.monitor }})."
          runbook: docs/runbooks.md#outcome_drift
      - alert: CutoffdScoresInverted
        expr: max by (monitor, segment, point) (cutoffd_alert{alert="scores_inverted"}) == 1
        labels: {severity: warning}
        annotations:
          summary: "ROC AUC is clearly below 0.5 ({{ $labels.monitor }})."
          runbook: docs/runbooks.md#scores_inverted
      - alert: CutoffdTargetUnreachable
        expr: max by (monitor, segment, point) (cutoffd_alert{alert="target_unreachable"}) == 1
        labels: {severity: warning}
        annotations:
          summary: "No threshold meets the limits ({{ $labels.monitor }})."
          runbook: docs/runbooks.md#target_unreachable
      - alert: CutoffdLabelsStalled
        expr: max by (monitor, segment, point) (cutoffd_alert{alert="labels_stalled"}) == 1
        labels: {severity: warning}
        annotations:
          summary: "A label source is quiet ({{ $labels.monitor }})."
          runbook: docs/runbooks.md#labels_stalled
      - alert: CutoffdLabelsUnmatched
        expr: max by (monitor, segment, point) (cutoffd_alert{alert="labels_unmatched"}) == 1
        labels: {severity: warning}
        annotations:
          summary: "Labels have stopped matching scores ({{ $labels.monitor }})."
          runbook: docs/runbooks.md#labels_unmatched

  - name: cutoffd-daemon
    rules:
      - alert: CutoffdDown
        expr: max(up{job="cutoffd"}) == 0 or absent(up{job="cutoffd"})
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "No instance of cutoffd can be scraped."
          runbook: docs/runbooks.md#daemon-down
      - alert: CutoffdMonitorMissing
        expr: |
          (max by (monitor) (max_over_time(cutoffd_caught_up[6h])) unless max by (monitor) (cutoffd_caught_up))
          and on () max(up{job="cutoffd"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "No instance of cutoffd watches {{ $labels.monitor }} any more."
          runbook: docs/runbooks.md#monitor-missing
      - alert: CutoffdBehind
        expr: max by (monitor) (cutoffd_caught_up) == 0 and on () max(cutoffd_brokers_reachable) == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.monitor }} has not caught up with its topics for 30 minutes."
          runbook: docs/runbooks.md#behind
      - alert: CutoffdBrokersUnreachable
        expr: max(cutoffd_brokers_reachable) == 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "No instance of cutoffd can reach Kafka."
          runbook: docs/runbooks.md#brokers-unreachable
      - alert: CutoffdCheckpointsStuck
        expr: time() - min(cutoffd_last_checkpoint_timestamp_seconds unless cutoffd_disk_full == 1) > 900
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "An instance of cutoffd has not stored its state for 15 minutes."
          runbook: docs/runbooks.md#checkpoints-stuck
      - alert: CutoffdReplicaImpaired
        expr: min(up{job="cutoffd"}) == 0 or min(cutoffd_brokers_reachable) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "An instance of cutoffd is down, or cannot reach Kafka."
          runbook: docs/runbooks.md#daemon-down
      - alert: CutoffdTopicUnavailable
        expr: max by (topic) (cutoffd_topic_available) == 0 and on () max(cutoffd_brokers_reachable) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The topic {{ $labels.topic }} is missing, or has no leader."
          runbook: docs/runbooks.md#topic-unavailable
      - alert: CutoffdSchemaUnavailable
        expr: max by (topic) (cutoffd_topic_lacks_schema) == 1
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "The topic {{ $labels.topic }} waits for the schema registry."
          runbook: docs/runbooks.md#schema-unavailable
      - alert: CutoffdDiskFull
        expr: max(cutoffd_disk_full) == 1
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "An instance of cutoffd has paused, since its disk is full."
          runbook: docs/runbooks.md#disk-full
      - alert: CutoffdRecordsLost
        expr: |
          max by (topic) (
            increase(cutoffd_lost_records_total[1h]) > 0
            or (cutoffd_lost_records_total > 0 unless cutoffd_lost_records_total offset 1h)
          )
        labels: {severity: warning}
        annotations:
          summary: "Kafka deleted records of {{ $labels.topic }} before they were read."
          runbook: docs/runbooks.md#records-lost
      - alert: CutoffdTopicReplaced
        expr: |
          max by (topic) (
            increase(cutoffd_rewinds_total[1h]) > 0
            or (cutoffd_rewinds_total > 0 unless cutoffd_rewinds_total offset 1h)
          )
        labels: {severity: warning}
        annotations:
          summary: "The topic {{ $labels.topic }} was cut or made anew, and its unread records are gone."
          runbook: docs/runbooks.md#topic-replaced
      - alert: CutoffdReloadFailed
        expr: min(cutoffd_config_last_reload_successful) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "An instance of cutoffd refused its new config."
          runbook: docs/runbooks.md#reload-failed
