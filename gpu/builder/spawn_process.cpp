#include "builder/spawn_process.h"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "builder/files.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope::builder {
namespace {

/// Everything that the child needs, because it may not allocate.
struct ChildSetup {
    std::vector<char*> arguments;
    std::vector<char*> environment;
    const char* workingDirectory;
    std::vector<int> descriptors;
    rlim_t maxFileBytes;
    rlim_t maxUserThreadCount;
};

std::vector<char*> makePointerArray(const std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

/// Returns a value of RLIMIT_NPROC that stops a fork loop between two checks of the process limit. The kernel
/// counts all threads of the user, so it is above the number of threads in the system.
rlim_t getUserThreadLimit() {
    constexpr rlim_t kExtraThreadCount = 4096;
    const std::string load = readRegularFile("/proc/loadavg").value_or("");
    const size_t slash = load.find('/');
    if (slash == std::string::npos) return RLIM_INFINITY;
    return std::strtoull(&load[slash + 1], nullptr, 10) + kExtraThreadCount;
}

void lowerResourceLimit(int resource, rlim_t value) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_cur, value);
    setrlimit(resource, &limit);
}

bool installDescriptors(std::vector<int>& descriptors) {
    const int count = static_cast<int>(descriptors.size());
    for (int& descriptor : descriptors) descriptor = fcntl(descriptor, F_DUPFD, count);
    for (int target = 0; target < count; ++target) {
        if (dup2(descriptors[target], target) < 0) return false;
    }
    if (syscall(SYS_close_range, count, ~0U, 0) == 0) return true;
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    for (rlim_t descriptor = count; descriptor < limit.rlim_cur; ++descriptor)
        close(static_cast<int>(descriptor));
    return true;
}

/// Shares the parent's memory, so it makes only system calls.
[[noreturn]] void executeChild(ChildSetup& setup) {
    for (int number = 1; number < NSIG; ++number) signal(number, SIG_DFL);
    sigset_t noSignals;
    sigemptyset(&noSignals);
    sigprocmask(SIG_SETMASK, &noSignals, nullptr);
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // The AddressSanitizer of GCC 12 crashes at start-up if the kernel randomises many address bits.
    personality(ADDR_NO_RANDOMIZE);
    lowerResourceLimit(RLIMIT_CORE, 0);
    lowerResourceLimit(RLIMIT_FSIZE, setup.maxFileBytes);
    lowerResourceLimit(RLIMIT_NPROC, setup.maxUserThreadCount);
    if (installDescriptors(setup.descriptors) && chdir(setup.workingDirectory) == 0)
        execve(setup.arguments[0], setup.arguments.data(), setup.environment.data());
    for (const char* text : {const_cast<const char*>(setup.arguments[0]), " could not be executed.\n"}) {
        if (write(STDERR_FILENO, text, std::strlen(text)) < 0) break;
    }
    _exit(127);
}

/// fork() would copy the page tables of every trace, and posix_spawn() cannot set limits.
[[gnu::noinline]] int startChild(ChildSetup& setup) {
    const int processId = vfork();  // NOLINT(bugprone-unsafe-functions)
    if (processId == 0) executeChild(setup);
    return processId;
}

}  // namespace

int spawnProcess(const SpawnOptions& options) {
    ChildSetup setup{makePointerArray(options.arguments),
                     makePointerArray(options.environment),
                     options.workingDirectory.c_str(),
                     options.descriptors,
                     options.maxFileBytes,
                     getUserThreadLimit()};
    sigset_t allSignals;
    sigset_t previousSignals;
    sigfillset(&allSignals);
    pthread_sigmask(SIG_SETMASK, &allSignals, &previousSignals);
    const int processId = startChild(setup);
    const int error = errno;
    pthread_sigmask(SIG_SETMASK, &previousSignals, nullptr);
    if (processId < 0)
        throw InputError(
            formatText("{} could not be started: {}.", options.arguments[0], std::strerror(error)));
    return processId;
}

}  // namespace launchscope::builder
