#include "cli/commands.h"

#include <algorithm>
#include <iostream>

#include "cli/workers.h"
#include "io/text.h"

namespace vesseltubes::cli {

decltype(io::SearchOptions::probe) probeInWorkers(unsigned threads) {
  return [threads](const std::vector<std::string>& paths) {
    std::vector<std::string> probes(paths.size());
    Work work;
    work.tasks = paths.size();
    work.threads = threads;
    work.run = [&](std::size_t task, const WorkerLink&) { return io::probeFile(paths[task]); };
    work.finished = [&](std::size_t task, const std::string& result) {
      probes[task] = result;
      return true;
    };
    work.crashed = [](std::size_t, const std::string&) { return true; };
    runInWorkers(work);
    return probes;
  };
}

std::string printable(const std::string& text) {
  std::string result = io::asUtf8(text);
  std::replace_if(result.begin(), result.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return result;
}

void complain(const std::string& message) {
  std::cerr << "vesseltubes: " + printable(message) + "\n";
}

}  // namespace vesseltubes::cli
