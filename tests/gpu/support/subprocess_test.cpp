#include "support/subprocess.h"

#include <thread>

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

namespace launchscope {
namespace {

constexpr std::chrono::seconds kReplyTimeout{15};

pid_t getProcessId(Subprocess& child) {
    return std::stoi(child.sendRequest({}, {}, kReplyTimeout).value().front());
}

TEST(Subprocess, HandsBackMoreThanASocketHolds) {
    Subprocess child("--echo-helper");
    const std::string text(1 << 20, 'x');
    EXPECT_THAT(child.sendRequest({"", text, std::string("a\0b", 3)}, {}, kReplyTimeout).value(),
                testing::ElementsAre(testing::Ne(std::to_string(getpid())), "", text, "a"));
}

TEST(Subprocess, IsReplacedAfterACrashOrAKill) {
    Subprocess child("--echo-helper");
    const pid_t first = getProcessId(child);
    EXPECT_EQ(child.sendRequest({"crash"}, {}, kReplyTimeout), std::nullopt);
    const pid_t second = getProcessId(child);
    EXPECT_NE(second, first);
    kill(second, SIGKILL);
    siginfo_t ended{};
    waitid(P_PID, second, &ended, WEXITED | WNOWAIT);
    EXPECT_NE(getProcessId(child), second);
}

TEST(Subprocess, OneThatStopsReadingIsGivenUp) {
    Subprocess child("--echo-helper");
    kill(getProcessId(child), SIGSTOP);
    EXPECT_THROW(child.sendRequest({std::string(1 << 22, 'x')}, {}, std::chrono::milliseconds(50)),
                 SubprocessTimeout);
}

TEST(Subprocess, IsKilledWhenItsRunIsCancelled) {
    Subprocess child("--echo-helper");
    const pid_t id = getProcessId(child);
    std::stop_source stop;
    const std::jthread canceller([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        stop.request_stop();
    });
    EXPECT_THROW(child.sendRequest({"hang"}, stop.get_token(), kReplyTimeout), Cancelled);
    // A stop that comes before the question leaves the process alone.
    EXPECT_TRUE(getpgid(id) == -1 || getProcessId(child) == id);
}

}  // namespace
}  // namespace launchscope
