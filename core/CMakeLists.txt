add_library(cutoffd_core STATIC
  audit.cc
  comparable.cc
  curve/bins.cc
  curve/calibration.cc
  curve/logistic.cc
  curve/ranking.cc
  curve/sweep.cc
  decision/costs.cc
  decision/cuts.cc
  decision/estimate.cc
  decision/limits.cc
  decision/rules.cc
  decision/validation.cc
  evaluation.cc
  event.cc
  join/entry.cc
  join/sources.cc
  monitor.cc
  progress.cc
  reporter.cc
  retraining.cc
  time.cc
  what_if.cc
  window/cells.cc
  window/changes.cc
  window/excerpt.cc
  window/history.cc
  window/lineups.cc
  window/segments.cc
  window/timeline.cc
  window/traffic.cc
  window/versions.cc
  window/window.cc)
target_link_libraries(cutoffd_core
  PUBLIC absl::flat_hash_map absl::inlined_vector
  PRIVATE absl::strings Boost::headers fmt::fmt PkgConfig::xxhash)
