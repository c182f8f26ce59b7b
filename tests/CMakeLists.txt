find_package(Boost CONFIG REQUIRED COMPONENTS unit_test_framework)

# Each file holds one suite, named as the file is.
set(suites
  config/load
  core/alerts
  core/bins
  core/entry
  core/evaluation
  core/monitor
  core/progress
  core/timeline
  daemon/decode
  daemon/disk_ledger
  daemon/engine
  daemon/event_sorter
  daemon/soak)

add_executable(unit_tests main.cc support/naive_model.cc support/rig.cc)
target_link_libraries(unit_tests PRIVATE cutoffd_daemon Boost::unit_test_framework)
target_compile_definitions(unit_tests PRIVATE CUTOFFD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Boost.Test's macros are slow to optimise, and the time goes to the code under test.
target_compile_options(unit_tests PRIVATE $<$<CONFIG:Release>:-O0>)
foreach(suite IN LISTS suites)
  cmake_path(GET suite FILENAME name)
  target_sources(unit_tests PRIVATE ${suite}_test.cc)
  add_test(NAME ${suite} COMMAND unit_tests --run_test=${name}_test)
endforeach()

add_executable(rate_alarm bench/rate_alarm.cc)
target_link_libraries(rate_alarm PRIVATE cutoffd_core)
