#include "support/subprocess.h"

#include <array>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/text.h"

namespace launchscope {
namespace {

/// Most replies arrive within this time, so a cancelled request waits that long before it kills the helper.
constexpr std::chrono::milliseconds kCancelGracePeriod{100};

/// Ends a helper whose parent was killed during a request.
constexpr unsigned kRequestLimitSeconds = 60;

struct PollOptions {
    int intervalMs = -1;
    std::function<void()> onInterval = [] {};  ///< Throws to abandon the wait.
};

void waitForSocket(int socket, short event, const PollOptions& options) {
    for (pollfd entry{socket, event, 0}; poll(&entry, 1, options.intervalMs) <= 0;) options.onInterval();
}

/// A closed socket is not reported here, but by the next receiveStrings().
void sendStrings(int socket, const StringList& strings, const PollOptions& options = {}) {
    std::string bytes = std::to_string(strings.size()) + '\0';
    for (const std::string& text : strings) bytes.append(text.c_str(), std::strlen(text.c_str()) + 1);
    for (size_t offset = 0; offset < bytes.size();) {
        waitForSocket(socket, POLLOUT, options);
        const ssize_t sentCount =
            send(socket, &bytes[offset], bytes.size() - offset, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sentCount < 0 && errno != EAGAIN) return;
        offset += std::max<ssize_t>(sentCount, 0);
    }
}

/// Returns nothing if the peer has closed the socket.
std::optional<StringList> receiveStrings(int socket, const PollOptions& options = {}) {
    StringList strings(1);  // The count, the complete strings, and the incomplete one.
    while (strings.size() == 1 || strings.size() - 2 < std::stoul(strings.front())) {
        waitForSocket(socket, POLLIN, options);
        std::array<char, 1 << 16> chunk;
        const ssize_t byteCount = read(socket, chunk.data(), chunk.size());
        if (byteCount <= 0) return std::nullopt;
        for (const char byte : std::string_view(chunk.data(), byteCount)) {
            if (byte == '\0') {
                strings.emplace_back();
            } else {
                strings.back() += byte;
            }
        }
    }
    return StringList(strings.begin() + 1, strings.end() - 1);
}

/// Spawns this executable with `socket` as its standard input and no output. Returns 0 or an errno value.
int spawnSelf(std::string argument, int socket, pid_t& processId) {
    std::string name = "launchscope";
    const std::array<char*, 3> arguments{name.data(), argument.data(), nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    for (const int output : {STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_addopen(&actions, output, "/dev/null", O_WRONLY, 0);
    // This path names the running executable even after an upgrade has replaced its file.
    const int error = posix_spawn(&processId, "/proc/self/exe", &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

}  // namespace

void Subprocess::ensureRunning() {
    // An idle helper sends nothing, so a readable socket means that it has exited.
    if (pollfd entry{socket_, POLLIN, 0}; processId_ > 0 && poll(&entry, 1, 0) > 0) terminate();
    if (processId_ > 0) return;
    std::array sockets{-1, -1};
    const int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0
                          ? spawnSelf(argument_, sockets[1], processId_)
                          : errno;
    close(sockets[1]);
    socket_ = sockets[0];
    if (error == 0) return;
    close(socket_);
    processId_ = -1;
    throw InputError(
        formatText("The helper process {} could not be started: {}.", argument_, std::strerror(error)));
}

void Subprocess::terminate() noexcept {
    if (processId_ <= 0) return;
    kill(processId_, SIGKILL);
    while (waitpid(processId_, nullptr, 0) < 0 && errno == EINTR) continue;
    close(socket_);
    processId_ = -1;
}

std::optional<StringList> Subprocess::sendRequest(const StringList& request, const std::stop_token& stop,
                                                  std::chrono::milliseconds timeout) {
    throwIfStopped(stop);
    ensureRunning();
    const auto start = std::chrono::steady_clock::now();
    const PollOptions options{5, [&] {
                                  const auto elapsed = std::chrono::steady_clock::now() - start;
                                  if (elapsed > kCancelGracePeriod) throwIfStopped(stop);
                                  if (elapsed >= timeout) throw SubprocessTimeout();
                              }};
    try {
        sendStrings(socket_, request, options);
        std::optional<StringList> reply = receiveStrings(socket_, options);
        if (!reply) terminate();
        return reply;
    } catch (...) {
        terminate();
        throw;
    }
}

void serveRequests(const std::function<StringList(const StringList&)>& handleRequest) noexcept try {
    const rlimit noCoreDump{};
    setrlimit(RLIMIT_CORE, &noCoreDump);
    for (int descriptor = STDERR_FILENO + 1; descriptor < FD_SETSIZE; ++descriptor) close(descriptor);
    while (const std::optional<StringList> request = receiveStrings(STDIN_FILENO)) {
        alarm(kRequestLimitSeconds);
        sendStrings(STDIN_FILENO, handleRequest(*request));
        alarm(0);
    }
    _exit(0);
} catch (...) {
    _exit(1);
}

}  // namespace launchscope
