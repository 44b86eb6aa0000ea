#pragma once

#include <cstdint>
#include <functional>

namespace vesseltubes {

/// How a stage runs. Nothing here changes its result.
struct Execution {
  /// At most this many threads; 0 takes ITK's global default.
  unsigned threads = 0;
  /// Hears the share done, 0 to 1, on the calling thread. It stops the stage by throwing.
  std::function<void(float)> progress;

  void report(float share) const {
    if (progress) {
      progress(share);
    }
  }

  /// The same execution for a step that fills the shares `from` to `to` of this one.
  Execution part(float from, float to) const {
    return {threads, [whole = *this, from, to](float share) { whole.report(from + (to - from) * share); }};
  }
};

/// Calls `task(i)` for each i below `count` on ITK's threads, in no fixed order, and rethrows a task's
/// exception. Inside another parallelFor it runs on the calling thread.
void parallelFor(const Execution& execution, std::int64_t count,
                 const std::function<void(std::int64_t)>& task);

/// Calls `task(begin, end)` for consecutive blocks of `blockSize` items. The blocks do not depend on the
/// threads.
void parallelBlocks(const Execution& execution, std::int64_t count, std::int64_t blockSize,
                    const std::function<void(std::int64_t, std::int64_t)>& task);

}  // namespace vesseltubes
