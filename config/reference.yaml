# Every setting of cutoffd. Most are optional: docs/config.md starts from the least that works.
#
# ${NAME} in a value is replaced by that environment variable; write $${ for a plain ${.
# A duration is a number and a unit, or several: ms, s, m, h, d, w, y (365 days), as in 1h30m.
# A field is a dotted path (a.b[0].c), a JSON Pointer (/a/b), kafka:key, kafka:timestamp or
# kafka:header:NAME. Wherever a list is expected, one value will do.

kafka:                              # `run` needs this and `state`; `replay` needs neither.
  brokers: [localhost:9092]
  group_id: cutoffd                 # The default. Offsets are committed to it only for lag tools.
  properties:                       # Handed to librdkafka.
    client.rack: eu-west-1a
  oauth_token_file: /run/kafka/token    # For OAUTHBEARER. Read again each minute, and before it expires.
  schema_registry:                  # Confluent-compatible; for avro and protobuf. Only `url` is required.
    url: https://registry:8081
    username: cutoffd
    password: change-me             # Better "${REGISTRY_PASSWORD}".
    token_file: /run/registry/token # A bearer token, in place of those two.
    ca_file: /etc/cutoffd/ca.pem    # Default: the system's authorities.
    certificate_file: /etc/cutoffd/client.pem   # For mutual TLS, with the next.
    key_file: /etc/cutoffd/client.key

state:
  dir: /var/lib/cutoffd             # The only copy of the pending ids. Created if missing.
  checkpoint_interval: 30s          # The default. After a crash, this much is read again.

http:
  listen: 127.0.0.1:19707           # The default. ":19707" is every interface.
  # These files are read again on a reload. /-/healthy and /-/ready need no login.
  tls: {certificate_file: /etc/cutoffd/tls.pem, key_file: /etc/cutoffd/tls.key}
  bearer_token_file: /etc/cutoffd/token     # With both of these, either will do.
  basic_auth: {username: risk, password_file: /etc/cutoffd/password}

monitors:                           # One for each model; at most 64.
  - name: card-fraud                # State is stored under this name.

    scores:
      topic: fraud.scores
      format: protobuf              # json (the default), avro or protobuf. The same wherever the topic is named.
      schema: examples/fraud.proto  # A file, relative to this one. Default: ask the registry.
      message: fraud.Score          # Of that file. Default: its first.
      where: {model: [card, card-eu]}   # Other records are skipped. Letter case is ignored.
      expect_every: 26h             # For batch scoring: scores_stalled fires after this long. Default: learned.
      fields:
        id: txn.id                  # Default: id.
        timestamp: scored_at        # Default: timestamp. If it is missing, the Kafka record's.
        score: score                # Default: score.
        amount: amount              # For per_amount costs. Missing or negative counts as 0.
        weight: holdout_weight      # How many events this one stands for. Missing counts as 1.
        version: model_version      # Gives the segments version=VALUE.
      scale: probability            # probability (the default), logit or raw. Cannot change later.
      range: [0, 1]                 # Scores outside are rejected. Default: all that the scale allows.

    labels:                         # Without this, the monitor reports traffic alone.
      sources:                      # A later source outranks an earlier one; at most 16.
        - topic: fraud.reviews      # May be the scores' topic.
          name: reviews             # In metrics and in the state. Default: the topic.
          format: protobuf
          schema: examples/fraud.proto
          message: fraud.Review
          where: {state: closed}
          fields:
            id: txn_id              # Default: id.
            timestamp: decided_at   # Default: timestamp.
            label: verdict          # Default: label.
          positive: [fraud]         # Default: 1, true. Letter case is ignored.
          negative: [legit]         # Default: 0, false. Any other value is rejected.
        - topic: fraud.chargebacks
          every_record: positive    # Or negative. These records have no label field.
          expect_every: 26h         # labels_stalled fires after this. Default: learned.
      # Required. negative: an event that is never reported was legitimate. unknown: it is left out.
      unlabeled: negative
      # Which events were stopped, and so can never be reported: never, {at_or_above: SCORE} or this.
      # Required with `unlabeled: negative`, and changes no figure without it.
      blocked: {field: decision, values: [decline]}
      maturity: 60d                 # How long labels take. Required with `unlabeled: negative`.
      horizon: 120d                 # Later labels have no effect. Default: maturity plus 30d.
      # The share of frauds reported by each age: a prior for the `estimated` basis, until it is learned.
      delay_curve: {14d: 0.41, 30d: 0.66, 60d: 0.86}

    operating_points:               # Tiers, mildest first; at most 8.
      review:
        threshold: 0.05             # Flagged means score >= threshold.
        costs:                      # Of one event: a number, or {fixed, per_amount}.
          false_positive: 3         # This action on a legitimate event.
          true_positive: 3          # This action on a fraud. Default: 0.
          false_negative: {fixed: 15, per_amount: 1}    # A missed fraud. Only on the first tier.
        limits:                     # What the recommended threshold must meet. Each is optional.
          min_recall: 0.8
          min_precision: 0.1
          max_fpr: 0.05
          max_flagged_per_day: 200  # In this tier's own band, below the next tier.
        approved_by: risk-committee # Recorded in the report's `changes`.
        approved_for: ["2027-01-*"] # The model versions that the threshold was approved for.
      decline:
        # By the value of a field, or of `version`. Letter case is ignored.
        threshold: {by: country, values: {BR: 0.7}, default: 0.85}
        costs: {false_positive: {fixed: 5, per_amount: 0.03}}

    segments: [country, channel]    # Each value of each field gets figures of its own; at most 16.
    max_segment_values: 200         # The default, for each field. Further values are __other__.
    windows:                        # The defaults. At most 8 of each, of at least 7s.
      traffic: [5m, 1h, 24h]
      quality: [1d, 7d, 30d]
    timezone: UTC                   # The default. For seasons, and for timestamps with no offset.

    baseline_from: 2027-01-02T10:00:00Z    # Accept the level from then on as normal; seasons are kept.
    special_periods:                # Not learned from, and judged with wider bands. Dates are inclusive.
      - {from: 2026-11-27, to: 2026-12-01}
    # All are on by default, with these least effects. Each must be significant too. See docs/alerts.md.
    alerts:
      flagged_rate_shift: {enabled: true, min_ratio: 1.2}     # To the baseline, either way.
      scores_stalled: {enabled: true, max_share: 0.2}         # Of the least volume expected.
      records_rejected: {enabled: true, min_share: 0.05}      # Of score records, or of label records.
      score_drift: {enabled: true, min_psi: 0.02}
      threshold_drift: {enabled: true, min_saving: 0.02}      # Of today's cost.
      threshold_stale: {enabled: true, min_ratio: 1.25}       # To the version before.
      quality_drop:
        enabled: true
        min_roc_auc_drop: 0.02
        min_roc_auc: 0.85           # Floors, with no default. The next two are for the first point.
        min_precision: 0.1
        min_recall: 0.6
      outcome_drift: {enabled: true, min_ratio: 1.25}         # To the reports expected, either way.
      scores_inverted: {enabled: true, max_roc_auc: 0.45}
      target_unreachable: {enabled: true, min_shortfall: 0.02}    # Of the limit that is missed most.
      labels_stalled: {enabled: true, min_quiet: 30h}         # For a source without expect_every.
      labels_unmatched: {enabled: true, max_share: 0.5}       # Of the share that used to match.

  - name: card-fraud-shadow         # A shadow model is a second monitor. The topics are read once.
    scores:
      topic: fraud.scores
      format: protobuf
      schema: examples/fraud.proto
      message: fraud.Score
      fields: {id: txn.id, score: shadow_score}
    labels:
      sources: [{topic: fraud.chargebacks, every_record: positive}]
      unlabeled: negative
      blocked: {at_or_above: 0.9}
      maturity: 60d
    operating_points:
      review:
        # Carried in each event. Without a `default`, an event that lacks it is rejected.
        threshold: {field: shadow_threshold, default: 0.05}
        cost_ratio: 19              # Short for costs: {false_positive: 1, false_negative: 19}.
