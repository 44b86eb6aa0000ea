// libvips hands its work to threads that it believes to be waiting. A forked child has lost them, so in a
// multiprocessing.Pool it would wait for ever. If all are busy at the fork, the child starts new ones.
#include <pthread.h>
#include <vips/vips.h>

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>

#include "bindings.h"

namespace vesseltubes::python {
namespace {

/// libvips keeps 8 threads, and more only for half a second after their work.
constexpr int kThreadsToHold = 32;
/// With VIPS_MAX_THREADS set, fewer threads may ever come.
constexpr std::chrono::seconds kPatience{1};

struct Hold {
  std::mutex mutex;
  std::condition_variable changed;
  int threads = 0;
  bool over = false;
};

thread_local std::shared_ptr<Hold> holdOfThisFork;

void waitOutHold(void* data, void* /*unused*/) {
  const std::unique_ptr<std::shared_ptr<Hold>> share(static_cast<std::shared_ptr<Hold>*>(data));
  Hold& hold = **share;
  std::unique_lock lock(hold.mutex);
  if (++hold.threads == kThreadsToHold) {
    hold.changed.notify_all();
  }
  hold.changed.wait(lock, [&] { return hold.over; });
}

void beforeFork() {
  holdOfThisFork = nullptr;
  const bool vipsHasStarted = vips_get_argv0() != nullptr;
  if (!vipsHasStarted) {
    return;
  }
  const auto hold = holdOfThisFork = std::make_shared<Hold>();
  for (int i = 0; i < kThreadsToHold; ++i) {
    vips_thread_execute("fork", waitOutHold, new std::shared_ptr<Hold>(hold));
  }
  std::unique_lock lock(hold->mutex);
  hold->changed.wait_for(lock, kPatience, [&] { return hold->threads == kThreadsToHold; });
}

void afterForkInParent() {
  if (holdOfThisFork) {
    const std::scoped_lock lock(holdOfThisFork->mutex);
    holdOfThisFork->over = true;
    holdOfThisFork->changed.notify_all();
  }
}

}  // namespace

void prepareForForks() {
  pthread_atfork(beforeFork, afterForkInParent, nullptr);
}

}  // namespace vesseltubes::python
