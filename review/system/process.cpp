#include "review/system/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "review/system/descriptor.hpp"
#include "review/system/error.hpp"

namespace pmu::review {
namespace {

constexpr std::size_t most_output = std::size_t{512} << 20;

struct Pipe {
  Descriptor ours;
  Descriptor theirs;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("cannot make a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

/// A file in memory: unlike a pipe, it needs no feeding while the child runs.
Descriptor file_holding(std::string_view text) {
  Descriptor file(memfd_create("input", MFD_CLOEXEC));
  if (!file || !file.write(text) || lseek(file.get(), 0, SEEK_SET) != 0) throw_system_error("cannot buffer input");
  return file;
}

std::vector<char*> pointers(std::vector<std::string>& strings) {
  std::vector<char*> result;
  result.reserve(strings.size() + 1);
  for (std::string& text : strings) result.push_back(text.data());
  result.push_back(nullptr);
  return result;
}

pid_t spawn(const Command& command, const std::array<int, 3>& streams) {
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = command.environment;
  if (const char* path = std::getenv("PATH")) environment.push_back(std::string("PATH=") + path);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int number = 0;
  for (const int stream : streams) posix_spawn_file_actions_adddup2(&actions, stream, number++);
  posix_spawn_file_actions_addclosefrom_np(&actions, number);
  if (!command.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
  pid_t child = 0;
  errno = posix_spawnp(&child, arguments.at(0).c_str(), &actions, nullptr, pointers(arguments).data(),
                       pointers(environment).data());
  const int failure = errno;
  posix_spawn_file_actions_destroy(&actions);
  if (failure == ENOENT) throw InputError(arguments[0] + " is needed, and is not installed or not on the PATH");
  if (failure != 0) throw_system_error("cannot run " + arguments[0], failure);

  const rlimit no_core{0, 0};
  prlimit(child, RLIMIT_CORE, &no_core, nullptr);
  if (command.memory_limit != 0) {
    const rlimit memory{command.memory_limit, command.memory_limit};
    prlimit(child, RLIMIT_AS, &memory, nullptr);
  }
  return child;
}

/// Reads both streams to their ends. False if the time or the room ran out first.
bool drain(int output, int errors, std::chrono::seconds limit, Outcome& outcome) {
  using namespace std::chrono;
  const auto deadline = steady_clock::now() + limit;
  std::array<pollfd, 2> streams{{{output, POLLIN, 0}, {errors, POLLIN, 0}}};
  std::string buffer(std::size_t{1} << 16, '\0');
  while (streams[0].fd >= 0 || streams[1].fd >= 0) {
    const auto left = duration_cast<milliseconds>(deadline - steady_clock::now()).count();
    outcome.timed_out = left <= 0;
    if (outcome.timed_out || outcome.output.size() + outcome.errors.size() > most_output) return false;
    if (poll(streams.data(), streams.size(), static_cast<int>(left)) <= 0) continue;
    for (pollfd& stream : streams) {
      if (stream.revents == 0) continue;
      const ssize_t size = read(stream.fd, buffer.data(), buffer.size());
      if (size > 0) {
        (stream.fd == output ? outcome.output : outcome.errors).append(buffer, 0, static_cast<std::size_t>(size));
      } else if (size == 0 || errno != EINTR) {
        stream.fd = -1;
      }
    }
  }
  return true;
}

}  // namespace

Outcome run(const Command& command) {
  const Descriptor input = file_holding(command.input);
  Pipe output = make_pipe();
  Pipe errors = make_pipe();
  const pid_t child = spawn(command, {input.get(), output.theirs.get(), errors.theirs.get()});
  output.theirs.close();
  errors.theirs.close();

  Outcome outcome;
  if (!drain(output.ours.get(), errors.ours.get(), command.time_limit, outcome)) kill(child, SIGKILL);
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw_system_error("cannot wait for " + command.arguments[0]);
  }
  outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return outcome;
}

}  // namespace pmu::review
