#include "daemon/evaluate/labeled_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "core/base/comparable.h"
#include "core/base/error.h"
#include "core/model/spec.h"
#include "daemon/decode/validator.h"
#include "daemon/files/progress_line.h"
#include "daemon/files/record_file.h"
#include "daemon/files/spelling.h"
#include "daemon/text/printable.h"

namespace cutoffd {
namespace {

constexpr size_t kLabelValuesListed = 10;
// Weights are summed as doubles here, so they need not fit a monitor's fixed point.
constexpr double kMaxFileWeight = 1e12;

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
    if (columns.positive) classes_ = {.positive = {Comparable(*columns.positive)}, .negative = {}};
  }

  // Adds the row, or says why not.
  std::optional<Fault> Read(const Record& record, LabeledRows& rows) {
    const auto refuse = [&](Rejection reason, const std::string& column, FieldTable::Slot slot) {
      return Fault{reason, column, record.values[slot].AsText(fault_text_)};
    };
    const std::optional<double> score = ValidScore(record.values[score_], ScoreRange());
    if (!score) {
      unreadable_scores_ += record.values[score_].IsMissing() ? 0 : 1;
      return refuse(Rejection::kBadScore, columns_->score, score_);
    }
    const std::optional<bool> positive = ClassOf(record.values[label_]);
    if (!positive) return refuse(Rejection::kBadLabel, columns_->label, label_);
    LabeledRow row{.score = *score, .positive = *positive};
    if (weight_) {
      const std::optional<double> weight = ValidWeight(record.values[*weight_], kMaxFileWeight);
      if (!weight) return refuse(Rejection::kBadWeight, columns_->weight, *weight_);
      row.weight = *weight;
    }
    if (amount_) {
      const std::optional<double> amount = ValidAmount(record.values[*amount_]);
      row.amount = amount.value_or(0);
      missing_amounts_ += amount ? 0 : 1;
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
  // A file has few distinct labels, so each is judged once.
  std::optional<bool> ClassOf(const FieldValue& value) {
    TextBuffer buffer;
    const std::string_view text = value.AsText(buffer);
    for (const auto& [written, positive] : known_) {
      // The first byte mostly settles it, without a call to compare the rest.
      if (written.size() == text.size() && (text.empty() || written[0] == text[0]) &&
          (text.size() <= 1 || written == text))
        return positive;
    }
    const std::optional<bool> positive = ClassOfNew(value, Comparable(text));
    if (known_.size() < kLabelValuesListed) known_.emplace_back(text, positive);
    return positive;
  }

  // A label in neither class is negative with --positive. Without, Conclude refuses the file.
  std::optional<bool> ClassOfNew(const FieldValue& value, const std::string& comparable) {
    const std::optional<bool> positive = ValidLabel(value, classes_);
    if (!positive && IsNoValue(comparable)) return std::nullopt;
    if (labels_seen_.size() < kLabelValuesListed) labels_seen_.insert(Printable(comparable));
    unplain_ |= !positive && !columns_->positive;
    return positive.value_or(false);
  }

  const Columns* columns_;
  FieldTable::Slot score_ = 0;
  FieldTable::Slot label_ = 0;
  std::optional<FieldTable::Slot> weight_;
  std::optional<FieldTable::Slot> amount_;
  SourceSpec classes_;
  std::vector<std::pair<std::string, std::optional<bool>>> known_;  // Labels as written.
  std::set<std::string> labels_seen_;
  TextBuffer fault_text_{};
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
