add_library(cutoffd_config STATIC
  field_path.cc
  load.cc
  node.cc
  read_labels.cc
  read_monitor.cc
  read_points.cc
  section.cc
  values.cc)
target_link_libraries(cutoffd_config
  PUBLIC cutoffd_core
  PRIVATE absl::strings absl::time fmt::fmt PkgConfig::yaml simdjson::simdjson)
