add_library(cutoffd_core STATIC
  curve/bins.cc
  curve/ranking.cc
  curve/sweep.cc
  decision/costs.cc
  decision/cuts.cc
  evaluation.cc
  event.cc
  join/entry.cc
  join/sources.cc
  monitor.cc
  progress.cc
  reporter.cc
  time.cc
  window/cells.cc
  window/changes.cc
  window/figures.cc
  window/history.cc
  window/segments.cc
  window/timeline.cc
  window/window.cc)
target_link_libraries(cutoffd_core
  PUBLIC absl::flat_hash_map absl::inlined_vector
  PRIVATE fmt::fmt PkgConfig::xxhash)
