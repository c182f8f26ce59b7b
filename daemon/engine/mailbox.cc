#include "daemon/engine/mailbox.h"

#include "daemon/engine/engine.h"

namespace cutoffd {

std::optional<Inquiry> Mailbox::Ask(std::string monitor, Question question) {
  Letter letter([monitor = std::move(monitor), question = std::move(question)](Engine& engine) {
    const bool only = monitor.empty() && engine.Intakes().size() == 1;
    Intake* intake = only ? engine.Intakes()[0].get() : engine.Find(monitor);
    if (intake == nullptr) throw BadQuestion("`monitor` must name one of the monitors");
    return intake->Ask(question);
  });
  std::future<Inquiry> reply = letter.get_future();
  {
    const std::scoped_lock lock(mutex_);
    if (closed_) return std::nullopt;
    letters_.push_back(std::move(letter));
  }
  if (reply.wait_for(std::chrono::seconds(20)) != std::future_status::ready) return std::nullopt;
  try {
    return reply.get();
  } catch (const std::future_error&) {
    return std::nullopt;  // Close dropped the letter.
  }
}

void Mailbox::Deliver(Engine& engine) {
  std::vector<Letter> letters;
  {
    const std::scoped_lock lock(mutex_);
    letters.swap(letters_);
  }
  for (Letter& letter : letters) letter(engine);
}

void Mailbox::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  letters_.clear();
}

}  // namespace cutoffd
