#include "daemon/engine/mailbox.h"

#include <chrono>

namespace cutoffd {

bool Mailbox::Send(Task task) {
  std::future<void> reply = task.get_future();
  {
    const std::scoped_lock lock(mutex_);
    if (closed_) return false;
    tasks_.push_back(std::move(task));
  }
  if (reply.wait_for(std::chrono::seconds(20)) != std::future_status::ready) return false;
  try {
    reply.get();
    return true;
  } catch (const std::future_error&) {
    return false;  // The task was dropped.
  }
}

void Mailbox::Deliver(Engine& engine) {
  std::vector<Task> tasks;
  {
    const std::scoped_lock lock(mutex_);
    tasks.swap(tasks_);
  }
  for (Task& task : tasks) task(engine);
}

void Mailbox::Refuse() {
  const std::scoped_lock lock(mutex_);
  tasks_.clear();
}

void Mailbox::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  tasks_.clear();
}

}  // namespace cutoffd
