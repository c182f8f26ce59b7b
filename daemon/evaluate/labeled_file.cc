#include "daemon/evaluate/labeled_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "core/base/comparable.h"
#include "core/base/error.h"
#include "core/base/number.h"
#include "core/model/spec.h"
#include "daemon/files/progress_line.h"
#include "daemon/files/record_file.h"
#include "daemon/files/spelling.h"
#include "daemon/text/printable.h"

namespace cutoffd {
namespace {

constexpr size_t kLabelValuesListed = 10;

class RowReader {
 public:
  RowReader(const Columns& columns, FieldTable& fields) : columns_(&columns) {
    const auto add = [&](const std::string& name,
                         FieldTable::Kind kind = FieldTable::Kind::kNumber) {
      return fields.Add(FieldPath::Parse(name).value_or(FieldPath::Named(name)),
                        FieldTable::Need::kRequired, kind);
    };
    score_ = add(columns.score);
    label_ = add(columns.label, FieldTable::Kind::kText);
    if (!columns.weight.empty()) weight_ = add(columns.weight);
    if (!columns.amount.empty()) amount_ = add(columns.amount);
    if (columns.positive) classes_ = {.positive = {Comparable(*columns.positive)}};
  }

  // Adds the row, or says why not.
  std::optional<Fault> Read(const Record& record, LabeledRows& rows) {
    const std::optional<double> score = ParseNumber(record.values[score_]);
    if (!score) {
      unreadable_scores_ += record.values[score_].empty() ? 0 : 1;
      return Fault{Rejection::kBadScore, columns_->score, record.values[score_]};
    }
    const std::optional<bool> positive = ClassOf(record.values[label_]);
    if (!positive) return Fault{Rejection::kBadLabel, columns_->label, record.values[label_]};
    LabeledRow row{.score = *score + 0.0, .positive = *positive};
    if (weight_ && !record.values[*weight_].empty()) {
      row.weight = ParseNumber(record.values[*weight_]).value_or(-1);
      if (row.weight < 0 || row.weight > kMaxAmount) {
        return Fault{Rejection::kBadWeight, columns_->weight, record.values[*weight_]};
      }
    }
    if (amount_) {
      const double amount = ParseNumber(record.values[*amount_]).value_or(-1);
      const bool usable = amount >= 0 && amount <= kMaxAmount;
      row.amount = usable ? amount : 0;
      missing_amounts_ += usable ? 0 : 1;
    }
    rows.Add(row);
    return std::nullopt;
  }

  void Conclude(LabeledFile& file) const {
    const std::string seen = fmt::format("'{}'", fmt::join(labels_seen_, "', '"));
    const bool has_positive = file.rows.HasPositive();
    if (unplain_) {
      throw UsageError(
          fmt::format("the labels in {} are not plainly 0/1 or true/false; name the positive "
                      "one with --positive. The values seen are {}.",
                      file.name, seen));
    }
    if (columns_->positive && !has_positive && labels_seen_.size() > 1) {
      throw UsageError(fmt::format("--positive: no label in {} is '{}'. The values seen are {}.",
                                   file.name, *columns_->positive, seen));
    }
    if (columns_->positive && labels_seen_.size() > 2) {
      file.warnings.push_back(
          fmt::format("Every label but '{}' counts as negative. The values seen are {}.",
                      *columns_->positive, seen));
    }
    if (missing_amounts_ > 0) {
      file.warnings.push_back(
          fmt::format("{} row(s) of {} have no usable amount, which counts as 0.", missing_amounts_,
                      file.name));
    }
  }

  [[nodiscard]] int64_t UnreadableScores() const { return unreadable_scores_; }

 private:
  std::optional<bool> ClassOf(std::string_view text) {
    if (text.size() == 1 && !columns_->positive && (text[0] == '0' || text[0] == '1') &&
        labels_seen_.size() > 1)
      return text[0] == '1';
    if (const auto known = known_.find(text); known != known_.end()) return known->second;
    const std::string label = Comparable(text);
    std::optional<bool> positive = std::ranges::count(classes_.positive, label) > 0;
    if (!*positive && IsNoValue(label)) {
      positive.reset();
    } else if (labels_seen_.size() < kLabelValuesListed) {
      labels_seen_.insert(Printable(label));
    }
    unplain_ |= positive == false && !columns_->positive &&
                std::ranges::count(classes_.negative, label) == 0;
    if (known_.size() < kLabelValuesListed) known_.emplace(text, positive);
    return positive;
  }

  const Columns* columns_;
  FieldTable::Slot score_ = 0;
  FieldTable::Slot label_ = 0;
  std::optional<FieldTable::Slot> weight_;
  std::optional<FieldTable::Slot> amount_;
  SourceSpec classes_;
  std::map<std::string, std::optional<bool>, std::less<>> known_;  // Label texts, as written.
  std::set<std::string> labels_seen_;
  bool unplain_ = false;
  int64_t unreadable_scores_ = 0;
  int64_t missing_amounts_ = 0;
};

}  // namespace

LabeledFile ReadLabeledFile(const std::string& path, const Columns& columns) {
  FieldTable fields;
  RowReader reader(columns, fields);
  InputFile input(path);
  LabeledFile file{.name = input.Name()};
  std::string first_skipped;
  ProgressLine progress("reading " + file.name);
  ReadRecords(input, fields, [&](const FileRecord& read) {
    progress.Count([&] { return input.ShareRead(); });
    const std::optional<Fault> fault =
        read.fault ? read.fault : reader.Read(*read.record, file.rows);
    if (fault && file.skipped++ == 0) {
      first_skipped = fmt::format("the first is at line {}, as {}", read.line, fault->Describe());
    }
  });
  reader.Conclude(file);
  // If most scores cannot be read, the rest are no fair sample.
  if (file.rows.Size() == 0 || reader.UnreadableScores() > static_cast<int64_t>(file.rows.Size())) {
    throw std::runtime_error(
        file.skipped == 0 ? fmt::format("{} has no rows", file.name)
                          : fmt::format("{} row(s) of {} cannot be used, which leaves {}; {}",
                                        file.skipped, file.name, file.rows.Size(), first_skipped));
  }
  if (file.skipped > 0) {
    file.warnings.push_back(
        fmt::format("Skipped {} row(s) of {}; {}.", file.skipped, file.name, first_skipped));
  }
  file.rows.Sort();
  return file;
}

}  // namespace cutoffd
