add_library(cutoffd_config STATIC
  field_path.cc
  load.cc
  node.cc
  number.cc
  read_alerts.cc
  read_kafka.cc
  read_labels.cc
  read_monitor.cc
  read_points.cc
  read_stream.cc
  section.cc
  small_file.cc
  timestamp.cc
  values.cc
  yaml.cc)
target_link_libraries(cutoffd_config
  PUBLIC cutoffd_core absl::time
  PRIVATE absl::strings fmt::fmt PkgConfig::yaml simdjson::simdjson)
