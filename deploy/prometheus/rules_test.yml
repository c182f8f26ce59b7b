# promtool test rules rules_test.yml
# Each rule stays quiet while all is well, and then fires once for two replicas, a and b.
rule_files: [rules.yml]
evaluation_interval: 1m
tests:
  - name: CutoffdFlaggedRateShift
    interval: 1m
    input_series:
      - {series: 'cutoffd_alert{instance="a", monitor="m", segment="all", alert="flagged_rate_shift"}', values: 0x5 1x5}
      - {series: 'cutoffd_alert{instance="b", monitor="m", segment="all", alert="flagged_rate_shift"}', values: 0x5 1x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutoffdFlaggedRateShift, exp_alerts: []}
      - eval_time: 8m
        alertname: CutoffdFlaggedRateShift
        exp_alerts:
          - exp_labels: {monitor: m, segment: all, severity: page}
            exp_annotations:
              summary: The share flagged has left its baseline (m).
              runbook: docs/runbooks.md#flagged_rate_shift

  - name: CutoffdSegmentFlaggedRateShift
    interval: 1m
    input_series:
      - {series: 'cutoffd_alert{instance="a", monitor="m", segment="shop=1", alert="flagged_rate_shift"}', values: 0x5 1x5}
      - {series: 'cutoffd_alert{instance="b", monitor="m", segment="shop=1", alert="flagged_rate_shift"}', values: 0x5 1x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutoffdSegmentFlaggedRateShift, exp_alerts: []}
      - eval_time: 8m
        alertname: CutoffdSegmentFlaggedRateShift
        exp_alerts:
          - exp_labels: {monitor: m, segment: shop=1, severity: warning}
            exp_annotations:
              summary: The share flagged has left its baseline in one segment (m).
              runbook: docs/runbooks.md#flagged_rate_shift
      - {eval_time: 8m, alertname: CutoffdFlaggedRateShift, exp_alerts: []}

  - name: CutoffdScoresStalled
    interval: 1m
    input_series:
      - {series: 'cutoffd_alert{instance="a", monitor="m", segment="all", alert="scores_stalled"}', values: 0x5 1x5}
      - {series: 'cutoffd_alert{instance="b", monitor="m", segment="all", alert="scores_stalled"}', values: 0x5 1x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutoffdScoresStalled, exp_alerts: []}
      - eval_time: 8m
        alertname: CutoffdScoresStalled
        exp_alerts:
          - exp_labels: {monitor: m, segment: all, severity: page}
            exp_annotations:
              summary: Far fewer scores come than should (m).
              runbook: docs/runbooks.md#scores_stalled

  - name: CutoffdRecordsRejected
    interval: 1m
    input_series:
      - {series: 'cutoffd_alert{instance="a", monitor="m", segment="all", alert="records_rejected"}', values: 0x5 1x5}
      - {series: 'cutoffd_alert{instance="b", monitor="m", segment="all", alert="records_rejected"}', values: 0x5 1x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutoffdRecordsRejected, exp_alerts: []}
      - eval_time: 8m
        alertname: CutoffdRecordsRejected
        exp_alerts:
          - exp_labels: {monitor: m, segment: all, severity: page}
            exp_annotations:
              summary: A clear share of records cannot be used (m).
              runbook: docs/runbooks.md#records_rejected

  - name: CutoffdScoreDrift
    interval: 1m
    input_series:
      - {series: 'cutoffd_alert{instance="a", monitor="m", segment="all", alert="score_drift"}', values: 0x5 1x5}
      - {series: 'cutoffd_alert{instance="b", monitor="m", segment="all", alert="score_drift"}', values: 0x5 1x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutoffdScoreDrift, exp_alerts: []}
      - eval_time: 8m
        alertname: CutoffdScoreDrift
        exp_alerts:
          - exp_labels: {monitor: m, segment: all, severity: warning}
            exp_annotations:
              summary: The score distribution has left its reference (m).
              runbook: docs/runbooks.md#score_drift

  - name: CutoffdThresholdDrift
    interval: 1m
    input_series:
      - {series: 'cutoffd_alert{instance="a", monitor="m", segment="all", alert="threshold_drift"}', values: 0x5 1x5}
      - {series: 'cutoffd_alert{instance="b", monitor="m", segment="all", alert="threshold_drift"}', values: 0x5 1x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutoffdThresholdDrift, exp_alerts: []}
      - eval_time: 8m
        alertname: CutoffdThresholdDrift
        exp_alerts:
          - exp_labels: {monitor: m, segment: all, severity: warning}
            exp_annotations:
              summary: The advice is to change the threshold (m).
              runbook: docs/runbooks.md#threshold_drift

  - name: CutoffdThresholdStale
    interval: 1m
    input_series:
      - {series: 'cutoffd_alert{instance="a", monitor="m", segment="all", alert="threshold_stale"}', values: 0x5 1x5}
      - {series: 'cutoffd_alert{instance="b", monitor="m", segment="all", alert="threshold_stale"}', values: 0x5 1x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutoffdThresholdStale, exp_alerts: []}
      - eval_time: 8m
        alertname: CutoffdThresholdStale
        exp_alerts:
          - exp_labels: {monitor: m, segment: all, severity: warning}
            exp_annotations:
              summary: The threshold does not fit a new model version (m).
              runbook: docs/runbooks.md#threshold_stale

  - name: CutoffdQualityDrop
    interval: 1m
    input_series:
      - {series: 'cutoffd_alert{instance="a", monitor="m", segment="all", alert="quality_drop"}', values: 0x5 1x5}
      - {series: 'cutoffd_alert{instance="b", monitor="m", segment="all", alert="quality_drop"}', values: 0x5 1x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutoffdQualityDrop, exp_alerts: []}
      - eval_time: 8m
        alertname: CutoffdQualityDrop
        exp_alerts:
          - exp_labels: {monitor: m, segment: all, severity: warning}
            exp_annotations:
              summary: The model is clearly worse than it was (m).
              runbook: docs/runbooks.md#quality_drop

  - name: CutoffdOutcomeDrift
    interval: 1m
    input_series:
      - {series: 'cutoffd_alert{instance="a", monitor="m", segment="all", alert="outcome_drift"}', values: 0x5 1x5}
      - {series: 'cutoffd_alert{instance="b", monitor="m", segment="all", alert="outcome_drift"}', values: 0x5 1x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutoffdOutcomeDrift, exp_alerts: []}
      - eval_time: 8m
        alertname: CutoffdOutcomeDrift
        exp_alerts:
          - exp_labels: {monitor: m, segment: all, severity: warning}
            exp_annotations:
              summary: Recent events draw other reports than they should (m).
              runbook: docs/runbooks.md#outcome_drift

  - name: CutoffdScoresInverted
    interval: 1m
    input_series:
      - {series: 'cutoffd_alert{instance="a", monitor="m", segment="all", alert="scores_inverted"}', values: 0x5 1x5}
      - {series: 'cutoffd_alert{instance="b", monitor="m", segment="all", alert="scores_inverted"}', values: 0x5 1x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutoffdScoresInverted, exp_alerts: []}
      - eval_time: 8m
        alertname: CutoffdScoresInverted
        exp_alerts:
          - exp_labels: {monitor: m, segment: all, severity: warning}
            exp_annotations:
              summary: ROC AUC is clearly below 0.5 (m).
              runbook: docs/runbooks.md#scores_inverted

  - name: CutoffdTargetUnreachable
    interval: 1m
    input_series:
      - {series: 'cutoffd_alert{instance="a", monitor="m", segment="all", alert="target_unreachable"}', values: 0x5 1x5}
      - {series: 'cutoffd_alert{instance="b", monitor="m", segment="all", alert="target_unreachable"}', values: 0x5 1x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutoffdTargetUnreachable, exp_alerts: []}
      - eval_time: 8m
        alertname: CutoffdTargetUnreachable
        exp_alerts:
          - exp_labels: {monitor: m, segment: all, severity: warning}
            exp_annotations:
              summary: No threshold meets the limits (m).
              runbook: docs/runbooks.md#target_unreachable

  - name: CutoffdLabelsStalled
    interval: 1m
    input_series:
      - {series: 'cutoffd_alert{instance="a", monitor="m", segment="all", alert="labels_stalled"}', values: 0x5 1x5}
      - {series: 'cutoffd_alert{instance="b", monitor="m", segment="all", alert="labels_stalled"}', values: 0x5 1x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutoffdLabelsStalled, exp_alerts: []}
      - eval_time: 8m
        alertname: CutoffdLabelsStalled
        exp_alerts:
          - exp_labels: {monitor: m, segment: all, severity: warning}
            exp_annotations:
              summary: A label source is quiet (m).
              runbook: docs/runbooks.md#labels_stalled

  - name: CutoffdLabelsUnmatched
    interval: 1m
    input_series:
      - {series: 'cutoffd_alert{instance="a", monitor="m", segment="all", alert="labels_unmatched"}', values: 0x5 1x5}
      - {series: 'cutoffd_alert{instance="b", monitor="m", segment="all", alert="labels_unmatched"}', values: 0x5 1x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutoffdLabelsUnmatched, exp_alerts: []}
      - eval_time: 8m
        alertname: CutoffdLabelsUnmatched
        exp_alerts:
          - exp_labels: {monitor: m, segment: all, severity: warning}
            exp_annotations:
              summary: Labels have stopped matching scores (m).
              runbook: docs/runbooks.md#labels_unmatched

  - name: one replica down warns, and both down page
    interval: 1m
    input_series:
      - {series: 'up{instance="a", job="cutoffd"}', values: 1x5 0x40}
      - {series: 'up{instance="b", job="cutoffd"}', values: 1x30 0x15}
    alert_rule_test:
      - {eval_time: 5m, alertname: CutoffdReplicaImpaired, exp_alerts: []}
      - eval_time: 25m
        alertname: CutoffdReplicaImpaired
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: An instance of cutoffd is down, or cannot reach Kafka.
              runbook: docs/runbooks.md#daemon-down
      - {eval_time: 25m, alertname: CutoffdDown, exp_alerts: []}
      - eval_time: 40m
        alertname: CutoffdDown
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: No instance of cutoffd can be scraped.
              runbook: docs/runbooks.md#daemon-down

  - name: brokers are unreachable for both replicas
    interval: 1m
    input_series:
      - {series: 'cutoffd_brokers_reachable{instance="a"}', values: 0x30}
      - {series: 'cutoffd_brokers_reachable{instance="b"}', values: 1x15 0x15}
      - {series: 'cutoffd_topic_available{instance="a", topic="t"}', values: 0x30}
      - {series: 'cutoffd_topic_available{instance="b", topic="t"}', values: 1x15 0x15}
    alert_rule_test:
      - {eval_time: 10m, alertname: CutoffdBrokersUnreachable, exp_alerts: []}
      - eval_time: 25m
        alertname: CutoffdBrokersUnreachable
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: No instance of cutoffd can reach Kafka.
              runbook: docs/runbooks.md#brokers-unreachable
      - {eval_time: 32m, alertname: CutoffdTopicUnavailable, exp_alerts: []}

  - name: checkpoints stop
    interval: 1m
    input_series:
      - {series: 'cutoffd_last_checkpoint_timestamp_seconds{instance="a"}', values: 0+60x30 1800x30}
      - {series: 'cutoffd_last_checkpoint_timestamp_seconds{instance="b"}', values: 0+60x30 1800x30}
    alert_rule_test:
      - {eval_time: 35m, alertname: CutoffdCheckpointsStuck, exp_alerts: []}
      - eval_time: 55m
        alertname: CutoffdCheckpointsStuck
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: An instance of cutoffd has not stored its state for 15 minutes.
              runbook: docs/runbooks.md#checkpoints-stuck

  - name: a topic goes missing
    interval: 1m
    input_series:
      - {series: 'cutoffd_brokers_reachable{instance="a"}', values: 1x30}
      - {series: 'cutoffd_brokers_reachable{instance="b"}', values: 1x30}
      - {series: 'cutoffd_topic_available{instance="a", topic="t"}', values: 1x5 0x25}
      - {series: 'cutoffd_topic_available{instance="b", topic="t"}', values: 1x5 0x25}
    alert_rule_test:
      - {eval_time: 10m, alertname: CutoffdTopicUnavailable, exp_alerts: []}
      - eval_time: 25m
        alertname: CutoffdTopicUnavailable
        exp_alerts:
          - exp_labels: {topic: t, severity: warning}
            exp_annotations:
              summary: The topic t is missing, or has no leader.
              runbook: docs/runbooks.md#topic-unavailable

  - name: records are lost
    interval: 1m
    input_series:
      - {series: 'cutoffd_lost_records_total{instance="a", topic="t"}', values: 0x5 7x90}
      - {series: 'cutoffd_lost_records_total{instance="b", topic="t"}', values: 0x5 7x90}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutoffdRecordsLost, exp_alerts: []}
      - eval_time: 10m
        alertname: CutoffdRecordsLost
        exp_alerts:
          - exp_labels: {topic: t, severity: warning}
            exp_annotations:
              summary: Kafka deleted records of t before they were read.
              runbook: docs/runbooks.md#records-lost
      - {eval_time: 90m, alertname: CutoffdRecordsLost, exp_alerts: []}

  - name: records were lost before the first scrape
    interval: 1m
    input_series:
      - {series: 'cutoffd_lost_records_total{instance="a", topic="t"}', values: 7x90}
      - {series: 'cutoffd_lost_records_total{instance="b", topic="t"}', values: 7x90}
    alert_rule_test:
      - eval_time: 10m
        alertname: CutoffdRecordsLost
        exp_alerts:
          - exp_labels: {topic: t, severity: warning}
            exp_annotations:
              summary: Kafka deleted records of t before they were read.
              runbook: docs/runbooks.md#records-lost
      - {eval_time: 90m, alertname: CutoffdRecordsLost, exp_alerts: []}

  - name: a reload fails
    interval: 1m
    input_series:
      - {series: 'cutoffd_config_last_reload_successful{instance="a"}', values: 1x5 0x10}
      - {series: 'cutoffd_config_last_reload_successful{instance="b"}', values: 1x5 0x10}
    alert_rule_test:
      - {eval_time: 5m, alertname: CutoffdReloadFailed, exp_alerts: []}
      - eval_time: 14m
        alertname: CutoffdReloadFailed
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: An instance of cutoffd refused its new config.
              runbook: docs/runbooks.md#reload-failed

  - name: CutoffdSchemaUnavailable
    interval: 1m
    input_series:
      - {series: 'cutoffd_topic_lacks_schema{instance="a", topic="t"}', values: 0x5 1x10}
      - {series: 'cutoffd_topic_lacks_schema{instance="b", topic="t"}', values: 0x5 1x10}
    alert_rule_test:
      - {eval_time: 8m, alertname: CutoffdSchemaUnavailable, exp_alerts: []}
      - eval_time: 14m
        alertname: CutoffdSchemaUnavailable
        exp_alerts:
          - exp_labels: {topic: t, severity: page}
            exp_annotations:
              summary: The topic t waits for the schema registry.
              runbook: docs/runbooks.md#schema-unavailable

  - name: CutoffdDiskFull
    interval: 1m
    input_series:
      - {series: 'cutoffd_disk_full{instance="a"}', values: 0x5 1x5}
      - {series: 'cutoffd_disk_full{instance="b"}', values: 0x10}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutoffdDiskFull, exp_alerts: []}
      - eval_time: 9m
        alertname: CutoffdDiskFull
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations:
              summary: An instance of cutoffd has paused, since its disk is full.
              runbook: docs/runbooks.md#disk-full

  - name: the only instance of one monitor goes
    interval: 1m
    input_series:
      - {series: 'up{job="cutoffd", instance="a"}', values: 1x60}
      - {series: 'cutoffd_caught_up{instance="a", monitor="n"}', values: 1x60}
      - {series: 'cutoffd_caught_up{instance="b", monitor="m"}', values: 1x10}
    alert_rule_test:
      - {eval_time: 20m, alertname: CutoffdMonitorMissing, exp_alerts: []}
      - eval_time: 40m
        alertname: CutoffdMonitorMissing
        exp_alerts:
          - exp_labels: {monitor: m, severity: warning}
            exp_annotations:
              summary: No instance of cutoffd watches m any more.
              runbook: docs/runbooks.md#monitor-missing

  - name: both replicas stay behind
    interval: 1m
    input_series:
      - {series: 'cutoffd_brokers_reachable{instance="a"}', values: 1x90}
      - {series: 'cutoffd_caught_up{instance="a", monitor="m"}', values: 0x90}
      - {series: 'cutoffd_caught_up{instance="b", monitor="m"}', values: 1x40 0x50}
    alert_rule_test:
      - {eval_time: 60m, alertname: CutoffdBehind, exp_alerts: []}
      - eval_time: 80m
        alertname: CutoffdBehind
        exp_alerts:
          - exp_labels: {monitor: m, severity: warning}
            exp_annotations:
              summary: m has not caught up with its topics for 30 minutes.
              runbook: docs/runbooks.md#behind

  - name: a topic is made anew
    interval: 1m
    input_series:
      - {series: 'cutoffd_rewinds_total{instance="a", topic="t"}', values: 0x5 1x20}
    alert_rule_test:
      - {eval_time: 4m, alertname: CutoffdTopicReplaced, exp_alerts: []}
      - eval_time: 10m
        alertname: CutoffdTopicReplaced
        exp_alerts:
          - exp_labels: {topic: t, severity: warning}
            exp_annotations:
              summary: The topic t was cut or made anew, and its unread records are gone.
              runbook: docs/runbooks.md#topic-replaced

  - name: a full disk does not page twice
    interval: 1m
    input_series:
      - {series: 'cutoffd_last_checkpoint_timestamp_seconds{instance="a"}', values: 0x40}
      - {series: 'cutoffd_disk_full{instance="a"}', values: 1x40}
    alert_rule_test:
      - {eval_time: 35m, alertname: CutoffdCheckpointsStuck, exp_alerts: []}
