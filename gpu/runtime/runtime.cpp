// The library that a user's program links to in place of NVIDIA's runtime. The user's host compiler builds
// it, so it is one C++17 file that needs only the C library and AddressSanitizer.

#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <initializer_list>

#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

#include "runtime/protocol.h"

// The names in this file are those of NVIDIA's, AddressSanitizer's and the linker's interfaces.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, performance-no-int-to-ptr)
extern "C" {
void* __asan_region_is_poisoned(void* begin, size_t bytes);
const char* __asan_locate_address(void* address, char* name, size_t nameBytes, void** object,
                                  size_t* objectBytes);
const char* __asan_get_report_description();
void* __asan_get_report_address();
void __sanitizer_set_report_fd(void* descriptor);
int __real_clock_gettime(clockid_t clock, timespec* time);
}

namespace launchscope::runtime {
namespace {

constexpr int64_t kNsPerSecond = 1'000'000'000;

struct LaunchConfiguration {
    uint64_t gridXy, gridZ, blockXy, blockZ, sharedBytes, stream;
    uint64_t returnAddresses[kMaxFrameCount];
};

pthread_mutex_t callMutex = PTHREAD_MUTEX_INITIALIZER;
int64_t startNs = 0;
int64_t realCallNs = 0;      ///< The time that calls really took.
int64_t modelledCallNs = 0;  ///< The time that they would have taken on a GPU.
bool hasCallSinceClockRead = true;
thread_local bool isInCall = false;
/// A stack, because an argument of a launch may itself launch a kernel.
thread_local LaunchConfiguration configurations[8];
thread_local unsigned configurationCount = 0;
thread_local const uint64_t* launchReturnAddresses = nullptr;

int64_t readRealClockNs(clockid_t clock = CLOCK_MONOTONIC) {
    timespec time{};
    __real_clock_gettime(clock, &time);
    return time.tv_sec * kNsPerSecond + time.tv_nsec;
}

[[noreturn]] void exitWithSignal(int number) {
    signal(number, SIG_DFL);
    raise(number);
    _exit(128 + number);
}

/// Uses the system call directly, because AddressSanitizer's wrapper would report the same overruns as the
/// engine.
void transferBytes(long systemCall, uint64_t address, uint64_t bytes) {
    while (bytes != 0) {
        const long count = syscall(systemCall, kSocketDescriptor, address, bytes);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) exitWithSignal(count < 0 && errno == EFAULT ? SIGSEGV : SIGKILL);
        address += count;
        bytes -= count;
    }
}

template <class T>
uint64_t getAddress(const T* pointer) {
    return reinterpret_cast<uint64_t>(pointer);
}

void sendHostRange(const Command& command) {
    void* const begin = reinterpret_cast<void*>(command.address);
    HostRange range{command.bytes, 0, 0};
    if (const void* invalid = __asan_region_is_poisoned(begin, command.bytes)) {
        void* object = nullptr;
        __asan_locate_address(begin, nullptr, 0, &object, &range.objectBytes);
        range.validBytes = getAddress(invalid) - command.address;
        range.objectAddress = getAddress(object);
    }
    transferBytes(SYS_write, getAddress(&range), sizeof range);
}

void printReceivedText(uint64_t bytes) {
    char chunk[4096];
    while (bytes != 0) {
        const uint64_t count = bytes < sizeof chunk ? bytes : sizeof chunk;
        transferBytes(SYS_read, getAddress(chunk), count);
        fwrite(chunk, 1, count, stdout);
        bytes -= count;
    }
    fflush(stdout);
}

Command executeCommands() {
    for (Command command{};;) {
        transferBytes(SYS_read, getAddress(&command), sizeof command);
        switch (command.kind) {
            case CommandKind::Return: return command;
            case CommandKind::Read: transferBytes(SYS_write, command.address, command.bytes); break;
            case CommandKind::Write: transferBytes(SYS_read, command.address, command.bytes); break;
            case CommandKind::Inspect: sendHostRange(command); break;
            case CommandKind::Print: printReceivedText(command.bytes); break;
            case CommandKind::ReadText:
                command.bytes = strlen(reinterpret_cast<const char*>(command.address));
                transferBytes(SYS_write, getAddress(&command.bytes), sizeof command.bytes);
                transferBytes(SYS_write, command.address, command.bytes);
                break;
            case CommandKind::Protect:
                mprotect(reinterpret_cast<void*>(command.address), command.bytes,
                         static_cast<int>(command.protection));
                break;
        }
    }
}

void captureReturnAddresses(uint64_t* addresses) {
    memset(addresses, 0, kMaxFrameCount * sizeof *addresses);
    backtrace(reinterpret_cast<void**>(addresses), kMaxFrameCount);
}

uint64_t sendCall(Call call) {
    const int savedErrorNumber = errno;
    pthread_mutex_lock(&callMutex);
    isInCall = true;
    const int64_t beginNs = readRealClockNs();
    if (launchReturnAddresses != nullptr) {
        memcpy(call.returnAddresses, launchReturnAddresses, sizeof call.returnAddresses);
        launchReturnAddresses = nullptr;
    } else {
        captureReturnAddresses(call.returnAddresses);
    }
    call.thread = pthread_self();
    call.hostNs = beginNs - startNs - realCallNs;
    transferBytes(SYS_write, getAddress(&call), sizeof call);
    const Command result = executeCommands();
    modelledCallNs = static_cast<int64_t>(result.bytes);
    realCallNs += readRealClockNs() - beginNs;
    hasCallSinceClockRead = true;
    isInCall = false;
    pthread_mutex_unlock(&callMutex);
    errno = savedErrorNumber;
    return result.address;
}

/// Returns the time of `clock` as if each call had taken its modelled time.
int64_t readProgramClockNs(clockid_t clock) {
    if (__atomic_load_n(&hasCallSinceClockRead, __ATOMIC_RELAXED)) sendCall({"launchscopeReadClock"});
    pthread_mutex_lock(&callMutex);
    hasCallSinceClockRead = false;
    // NVIDIA's runtime spins while it waits, so its calls also advance the CPU time. This one sleeps.
    const bool isCpuTime = clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
    const int64_t time = readRealClockNs(clock) + modelledCallNs - (isCpuTime ? 0 : realCallNs);
    pthread_mutex_unlock(&callMutex);
    return time;
}

void handleSignal(int number, siginfo_t* information, void* context) {
    constexpr greg_t kPageFaultWriteBit = 2;
    const greg_t error = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR];
    const Call call{"launchscopeReportSignal",
                    {static_cast<uint64_t>(number), getAddress(information->si_addr),
                     static_cast<uint64_t>(error & kPageFaultWriteBit)}};
    const bool shouldResume = !isInCall && sendCall(call) != 0;
    if (!shouldResume) exitWithSignal(number);
}

void mapInaccessibleRange(uint64_t address, uint64_t bytes, int flags, int descriptor) {
    if (syscall(SYS_mmap, address, bytes, PROT_NONE, flags | MAP_NORESERVE | MAP_FIXED_NOREPLACE, descriptor,
                0) != -1)
        return;
    perror("launchscope: The runtime could not reserve its address ranges");
    exitWithSignal(SIGKILL);
}

[[gnu::constructor(101)]] void initializeRuntime() {
    mapInaccessibleRange(kSharedMemoryAddress, kSharedMemoryBytes, MAP_SHARED, kSharedMemoryDescriptor);
    mapInaccessibleRange(kDeviceMemoryAddress, kDeviceMemoryBytes, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    close(kSharedMemoryDescriptor);
    fcntl(kSocketDescriptor, F_SETFD, FD_CLOEXEC);
    __sanitizer_set_report_fd(reinterpret_cast<void*>(intptr_t{open("/dev/null", O_WRONLY | O_CLOEXEC)}));
    setvbuf(stdout, nullptr, _IOLBF, 0);  // As in a terminal, so that a crash loses no finished line.

    static char signalStack[1 << 17];
    const stack_t stack{signalStack, 0, sizeof signalStack};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_sigaction = handleSignal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigaction(number, &action, nullptr);

    uint64_t addresses[kMaxFrameCount];
    captureReturnAddresses(addresses);  // The first call loads the unwinder, which a signal handler must not.
    startNs = readRealClockNs();
}

}  // namespace

extern "C" {

/// The builder links every CUDA function that the program uses, and that is not defined here, to this one.
uint64_t launchscopeForwardCall(const char* name, const uint64_t* arguments) {
    Call call{};
    memcpy(call.name, name, strnlen(name, sizeof call.name - 1));
    memcpy(call.arguments, arguments, sizeof call.arguments);
    return sendCall(call);
}

unsigned __cudaPushCallConfiguration(uint64_t gridXy, uint32_t gridZ, uint64_t blockXy, uint32_t blockZ,
                                     uint64_t sharedBytes, uint64_t stream) {
    if (configurationCount == sizeof configurations / sizeof *configurations) abort();
    LaunchConfiguration& configuration = configurations[configurationCount++];
    configuration = {gridXy, gridZ, blockXy, blockZ, sharedBytes, stream, {}};
    captureReturnAddresses(configuration.returnAddresses);
    return 0;
}

int __cudaPopCallConfiguration(void* grid, void* block, uint64_t* sharedBytes, uint64_t* stream) {
    constexpr int kMissingConfiguration = 52;
    constexpr size_t kDim3Bytes = 12;
    if (configurationCount == 0) return kMissingConfiguration;
    const LaunchConfiguration& configuration = configurations[--configurationCount];
    const auto* fields = reinterpret_cast<const char*>(&configuration);
    memcpy(grid, fields + offsetof(LaunchConfiguration, gridXy), kDim3Bytes);
    memcpy(block, fields + offsetof(LaunchConfiguration, blockXy), kDim3Bytes);
    *sharedBytes = configuration.sharedBytes;
    *stream = configuration.stream;
    // The frames of the launch that follows have the lines of the kernel's definition, not that of <<<>>>.
    launchReturnAddresses = configuration.returnAddresses;
    return 0;
}

int __cudaGetKernel(const void** kernel, const void* function) {
    *kernel = function;
    return 0;
}

// Operations run in issue order, so a callback is due at once.
int cudaLaunchHostFunc(uint64_t stream, void (*function)(void*), void* data) {
    const auto error = static_cast<int>(sendCall({"cudaLaunchHostFunc", {stream}}));
    if (error == 0) function(data);
    return error;
}

int cudaStreamAddCallback(uint64_t stream, void (*function)(uint64_t, int, void*), void* data,
                          unsigned /*flags*/) {
    const auto error = static_cast<int>(sendCall({"cudaStreamAddCallback", {stream}}));
    if (error == 0) function(stream, 0, data);
    return error;
}

/// wb.h calls this after it compares the program's solution with the expected one.
void launchscopeReportSolution(int isCorrect, const char* message) {
    sendCall({"launchscopeReportSolution", {static_cast<uint64_t>(isCorrect), getAddress(message)}});
}

const char* __asan_default_options() {
    return "halt_on_error=0:detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:check_printf="
           "0:"
           "detect_odr_violation=0:detect_stack_use_after_return=0:allocator_may_return_null=1:symbolize=0:"
           "max_malloc_fill_size=0:malloc_context_size=0:quarantine_size_mb=32:handle_segv=0:handle_sigbus=0:"
           "handle_sigfpe=0:use_sigaltstack=0:exitcode=134";
}

void __asan_on_error() {
    if (isInCall) return;
    sendCall({"launchscopeReportHostError",
              {getAddress(__asan_get_report_description()), getAddress(__asan_get_report_address())}});
}

// The linker's --wrap option sends the program's own clock reads here.
int __wrap_clock_gettime(clockid_t clock, timespec* time) {
    if (__real_clock_gettime(clock, time) != 0) return -1;
    const int64_t ns = readProgramClockNs(clock);
    *time = {ns / kNsPerSecond, ns % kNsPerSecond};
    return 0;
}

int __wrap_gettimeofday(timeval* time, void* /*zone*/) {
    const int64_t ns = readProgramClockNs(CLOCK_REALTIME);
    if (time != nullptr) *time = {ns / kNsPerSecond, ns % kNsPerSecond / 1000};
    return 0;
}

clock_t __wrap_clock() {
    return readProgramClockNs(CLOCK_PROCESS_CPUTIME_ID) / (kNsPerSecond / CLOCKS_PER_SEC);
}

double __wrap_omp_get_wtime() {
    return static_cast<double>(readProgramClockNs(CLOCK_MONOTONIC)) / kNsPerSecond;
}

int64_t __wrap__ZNSt6chrono3_V212steady_clock3nowEv() {
    return readProgramClockNs(CLOCK_MONOTONIC);
}

int64_t __wrap__ZNSt6chrono3_V212system_clock3nowEv() {
    return readProgramClockNs(CLOCK_REALTIME);
}
}

}  // namespace launchscope::runtime
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, performance-no-int-to-ptr)
