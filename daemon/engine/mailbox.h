#pragma once

#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace cutoffd {

class Engine;

// Takes errands from other threads to the engine's, which should only copy what they need.
class Mailbox {
 public:
  // Waits for the errand's result, and passes on what it throws. Gives nothing if the engine is
  // stopping or does not get to it, so the errand must own all that it uses.
  template <typename Errand>
  [[nodiscard]] auto Ask(Errand errand) {
    using Result = std::invoke_result_t<Errand, Engine&>;
    const auto result = std::make_shared<std::optional<Result>>();
    const bool done = Send(
        Task([result, errand = std::move(errand)](Engine& engine) { *result = errand(engine); }));
    return done ? std::move(*result) : std::nullopt;
  }

  // On the engine's thread.
  void Deliver(Engine& engine);
  // Gives nothing to those who wait, and Close to all who come later too.
  void Refuse();
  void Close();

 private:
  using Task = std::packaged_task<void(Engine&)>;

  [[nodiscard]] bool Send(Task task);

  std::mutex mutex_;
  std::vector<Task> tasks_;
  bool closed_ = false;
};

}  // namespace cutoffd
