file(GLOB sources CONFIGURE_DEPENDS */*.cc)
add_library(cutoffd_daemon STATIC ${sources} log.cc signals.cc small_file.cc)
target_link_libraries(cutoffd_daemon
  PUBLIC cutoffd_config fmt::fmt PkgConfig::rdkafka Threads::Threads
  PRIVATE absl::strings Boost::headers CLI11::CLI11 PkgConfig::prometheus PkgConfig::rapidjson
          OpenSSL::SSL PkgConfig::curl PkgConfig::protobuf simdjson::simdjson spdlog::spdlog ZLIB::ZLIB ${rocksdb_LINK_LIBRARIES})
target_include_directories(cutoffd_daemon SYSTEM
  PRIVATE ${rocksdb_INCLUDE_DIRS} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(cutoffd_daemon PRIVATE CUTOFFD_VERSION="${PROJECT_VERSION}")

set(demo_config ${PROJECT_SOURCE_DIR}/config/examples/demo.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${demo_config})
file(READ ${demo_config} demo_yaml)
file(CONFIGURE OUTPUT demo_config.inc CONTENT "R\"yaml(@demo_yaml@)yaml\"\n" @ONLY)

add_subdirectory(web)
add_dependencies(cutoffd_daemon cutoffd_page)

add_executable(cutoffd main.cc)
if(CUTOFFD_MIMALLOC)
  find_package(mimalloc REQUIRED)
  # First, so that its malloc serves every library.
  target_link_libraries(cutoffd PRIVATE mimalloc)
  target_compile_definitions(cutoffd PRIVATE CUTOFFD_MIMALLOC)
endif()
target_link_libraries(cutoffd PRIVATE cutoffd_daemon)
