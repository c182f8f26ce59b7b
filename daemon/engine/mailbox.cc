#include "daemon/engine/mailbox.h"

#include <chrono>

namespace cutoffd {

bool Mailbox::Send(Letter letter) {
  std::future<void> reply = letter.get_future();
  {
    const std::scoped_lock lock(mutex_);
    if (closed_) return false;
    letters_.push_back(std::move(letter));
  }
  if (reply.wait_for(std::chrono::seconds(20)) != std::future_status::ready) return false;
  try {
    reply.get();
    return true;
  } catch (const std::future_error&) {
    return false;  // The letter was dropped.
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

void Mailbox::Refuse() {
  const std::scoped_lock lock(mutex_);
  letters_.clear();
}

void Mailbox::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  letters_.clear();
}

}  // namespace cutoffd
