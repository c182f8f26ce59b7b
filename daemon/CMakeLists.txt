add_library(cutoffd_daemon STATIC
  commands/arguments.cc
  commands/backup.cc
  commands/check.cc
  commands/command_line.cc
  commands/demo.cc
  commands/evaluate.cc
  commands/init.cc
  commands/replay.cc
  commands/run.cc
  commands/simulate.cc
  decode/avro.cc
  decode/avro_schema.cc
  decode/event_decoder.cc
  decode/field_tree.cc
  decode/json.cc
  decode/protobuf.cc
  decode/protobuf_schema.cc
  decode/protobuf_value.cc
  decode/record.cc
  decode/value_text.cc
  engine/clock_guard.cc
  engine/engine.cc
  engine/intake.cc
  engine/mailbox.cc
  engine/topic_feed.cc
  evaluate/assessment.cc
  evaluate/labeled_file.cc
  evaluate/labeled_rows.cc
  export/advice_text.cc
  export/assessment_output.cc
  export/evaluation_json.cc
  export/metrics.cc
  export/monitor_metrics.cc
  export/page.cc
  export/page_json.cc
  export/quality_metrics.cc
  export/report_json.cc
  export/report_text.cc
  export/scrape.cc
  export/svg.cc
  files/csv_parser.cc
  files/csv_records.cc
  files/date_spelling.cc
  files/event_sorter.cc
  files/gzip_file.cc
  files/number_spelling.cc
  files/progress_line.cc
  files/record_file.cc
  files/spelling.cc
  http/access.cc
  http/questions.cc
  http/routes.cc
  http/server.cc
  kafka/client.cc
  kafka/oauth.cc
  kafka/partition.cc
  kafka/producer.cc
  kafka/sampler.cc
  kafka/source.cc
  kafka/watcher.cc
  log.cc
  message/message_reader.cc
  message/registry.cc
  message/registry_client.cc
  message/schema_cache.cc
  replay/file_events.cc
  replay/pictures.cc
  replay/replay.cc
  service/publisher.cc
  service/service.cc
  setup/draft.cc
  setup/guess.cc
  setup/preview.cc
  setup/sample.cc
  signals.cc
  simulate/payment.cc
  simulate/story.cc
  simulate/traffic.cc
  store/bloom.cc
  store/copy.cc
  store/database.cc
  store/disk_ledger.cc
  store/entry_map.cc
  store/generation.cc
  store/store.cc
  text/printable.cc
  text/text_table.cc)
target_link_libraries(cutoffd_daemon
  PUBLIC cutoffd_config fmt::fmt PkgConfig::rdkafka Threads::Threads
  PRIVATE absl::strings Boost::headers CLI11::CLI11 PkgConfig::prometheus PkgConfig::rapidjson
          OpenSSL::SSL PkgConfig::curl PkgConfig::protobuf simdjson::simdjson spdlog::spdlog ZLIB::ZLIB ${CSV_LIBRARY} ${rocksdb_LINK_LIBRARIES})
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
