# tests/lint/rooms.py says which folders each folder may include.
file(GLOB sources CONFIGURE_DEPENDS */*.cc)
add_library(cutoffd_core STATIC ${sources})
target_link_libraries(cutoffd_core
  PUBLIC absl::flat_hash_map absl::inlined_vector absl::time
  PRIVATE absl::strings Boost::headers fmt::fmt PkgConfig::xxhash)
