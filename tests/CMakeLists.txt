find_package(Boost CONFIG REQUIRED COMPONENTS unit_test_framework)

# Each file holds one suite, named as the file is.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cc)
list(TRANSFORM suites REPLACE "_test.cc$" "")
file(GLOB support CONFIGURE_DEPENDS support/*.cc)
list(FILTER support EXCLUDE REGEX c11_threads)

add_executable(unit_tests main.cc fuzz/targets.cc ${support})
target_link_libraries(unit_tests PRIVATE cutoffd_daemon Boost::unit_test_framework)
target_compile_definitions(unit_tests PRIVATE CUTOFFD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Boost.Test's macros are slow to optimise, and the time goes to the code under test.
target_compile_options(unit_tests PRIVATE $<$<CONFIG:Release>:-O0>)
foreach(suite IN LISTS suites)
  cmake_path(GET suite FILENAME name)
  target_sources(unit_tests PRIVATE ${suite}_test.cc)
  add_test(NAME ${suite} COMMAND unit_tests --run_test=${name}_test)
endforeach()

add_executable(make_mid_run EXCLUDE_FROM_ALL states/make_mid_run.cc support/failing_disk.cc
  support/mid_run.cc support/rig.cc)
target_link_libraries(make_mid_run PRIVATE cutoffd_daemon)

add_executable(rate_alarm bench/rate_alarm.cc)
target_link_libraries(rate_alarm PRIVATE cutoffd_core)

add_library(c11_threads SHARED support/c11_threads.cc)
set_target_properties(c11_threads PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  target_sources(cutoffd PRIVATE support/c11_threads.cc)
endif()

# Of the daemon, only the code that reads input, since an instrumented build of all would take long.
file(GLOB fuzzed ../config/*.cc ../daemon/decode/*.cc ../daemon/files/csv_*.cc ../daemon/files/gzip_file.cc
  ../daemon/files/record_file.cc ../daemon/files/*spelling.cc ../daemon/log.cc ../daemon/small_file.cc
  ../daemon/text/printable.cc)
if(CUTOFFD_FUZZER)
  add_executable(fuzzer fuzz/fuzzer.cc fuzz/targets.cc ${fuzzed})
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer -Wl,--gc-sections)
  target_compile_options(fuzzer PRIVATE -ffunction-sections)
  target_link_libraries(fuzzer PRIVATE cutoffd_core absl::strings fmt::fmt PkgConfig::protobuf PkgConfig::yaml
    simdjson::simdjson spdlog::spdlog ZLIB::ZLIB)
endif()
