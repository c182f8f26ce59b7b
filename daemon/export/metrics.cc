#include "daemon/export/metrics.h"

#include <librdkafka/rdkafka.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "daemon/clocks.h"

namespace cutoffd {
namespace {

const Time kStartedAt = Now::Read().wall;

double CpuSeconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

void AddProcessMetrics(Scrape& scrape) {
  scrape.Add("cutoffd_build_info", "Always 1. The labels give the versions.",
             {{"version", CUTOFFD_VERSION}, {"librdkafka", rd_kafka_version_str()}}, 1);
  scrape.Add("process_start_time_seconds", "When the process started, in Unix seconds.", {},
             UnixSeconds(kStartedAt));
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  scrape.Add("process_cpu_seconds_total", "User and system CPU time.", {},
             CpuSeconds(usage.ru_utime) + CpuSeconds(usage.ru_stime));
  int64_t virtual_pages = 0;
  int64_t resident_pages = 0;
  if (std::ifstream("/proc/self/statm") >> virtual_pages >> resident_pages) {
    scrape.AddCount("process_virtual_memory_bytes", "Virtual memory size.", {},
                    virtual_pages * getpagesize());
    scrape.AddCount("process_resident_memory_bytes", "Resident memory size.", {},
                    resident_pages * getpagesize());
  }
  std::error_code error;
  const std::filesystem::directory_iterator open_files("/proc/self/fd", error);
  if (!error) {
    scrape.AddCount("process_open_fds", "Open file descriptors.", {},
                    std::distance(begin(open_files), end(open_files)));
  }
  scrape.AddCount("process_max_fds", "The limit on open file descriptors.", {},
                  sysconf(_SC_OPEN_MAX));
}

void AddDaemonMetrics(Scrape& scrape, const Status& status) {
  scrape.Add("cutoffd_config_last_reload_successful", "Whether the last reload was applied.", {},
             status.reload_succeeded);
  scrape.Add("cutoffd_config_last_reload_success_timestamp_seconds",
             "When the running config was loaded.", {}, UnixSeconds(status.config_loaded_at));
  scrape.Add("cutoffd_last_checkpoint_timestamp_seconds", "When the state was last stored.", {},
             UnixSeconds(status.checkpoint_at));
  constexpr std::string_view kReport =
      "How long the last report took: of all traffic, or of every segment too.";
  scrape.Add("cutoffd_report_duration_seconds", kReport, {{"scope", "all"}}, status.report_seconds);
  scrape.Add("cutoffd_report_duration_seconds", kReport, {{"scope", "segments"}},
             status.full_report_seconds);
  scrape.Add("cutoffd_segment_report_timestamp_seconds",
             "What time the segments' quality figures are of.", {},
             UnixSeconds(status.full_report_at));
  scrape.Add("cutoffd_disk_full", "Whether ingest is paused, since the state cannot be stored.", {},
             status.disk_full);
  scrape.Add("cutoffd_store_size_bytes", "The size of the state on disk.", {},
             static_cast<double>(status.store_bytes));
  // After a start on a full disk, none has been asked.
  if (!status.kafka.topics.empty()) {
    scrape.Add("cutoffd_brokers_reachable", "Whether a broker answered when last asked.", {},
               status.kafka.brokers_reachable);
  }
  for (const TopicStatus& topic : status.kafka.topics) {
    const Scrape::Labels labels{{"topic", topic.name}};
    scrape.Add("cutoffd_topic_available", "Whether the topic exists and all its leaders answer.",
               labels, topic.lag_records.has_value());
    scrape.Add("cutoffd_topic_lacks_schema", "Whether a partition waits for the schema registry.",
               labels, topic.lacks_schema);
    if (topic.lag_records) {
      scrape.AddCount("cutoffd_consumer_lag_records",
                      "Records not yet read, those behind an open transaction included.", labels,
                      *topic.lag_records);
    }
    scrape.AddCount("cutoffd_lost_records_total",
                    "Offsets that Kafka deleted before they were read.", labels,
                    topic.losses.records);
    scrape.AddCount("cutoffd_rewinds_total",
                    "Partitions that were read again, since they were cut or made anew.", labels,
                    topic.losses.rewinds);
  }
}

}  // namespace

std::string MetricsText(const Status* status) {
  Scrape scrape;
  AddProcessMetrics(scrape);
  if (status != nullptr) {
    AddDaemonMetrics(scrape, *status);
    for (const MonitorReport& monitor : status->monitors) AddMonitorMetrics(scrape, monitor);
  }
  return std::move(scrape).Text(status != nullptr ? status->segment_quality.get() : nullptr);
}

}  // namespace cutoffd
