file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(cutoffd_config STATIC ${sources})
target_link_libraries(cutoffd_config
  PUBLIC cutoffd_core
  PRIVATE absl::strings fmt::fmt PkgConfig::yaml simdjson::simdjson)
