add_library(cutoffd_config STATIC
  field_path.cc
  load.cc
  node.cc
  read_alerts.cc
  read_labels.cc
  read_monitor.cc
  read_points.cc
  section.cc
  timestamp.cc
  values.cc)
target_link_libraries(cutoffd_config
  PUBLIC cutoffd_core absl::time
  PRIVATE absl::strings fmt::fmt PkgConfig::yaml simdjson::simdjson)
