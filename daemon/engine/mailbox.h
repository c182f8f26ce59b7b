#pragma once

#include <future>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/what_if.h"

namespace cutoffd {

class Engine;

// Takes questions from other threads to the engine's, which only copies what they need.
class Mailbox {
 public:
  // Waits for the engine. An empty `monitor` means the only one. Gives nothing if the engine is
  // stopping or does not get to it. Throws BadQuestion.
  [[nodiscard]] std::optional<Inquiry> Ask(std::string monitor, Question question);

  // On the engine's thread.
  void Deliver(Engine& engine);
  void Close();

 private:
  using Letter = std::packaged_task<Inquiry(Engine&)>;

  std::mutex mutex_;
  std::vector<Letter> letters_;
  bool closed_ = false;
};

}  // namespace cutoffd
