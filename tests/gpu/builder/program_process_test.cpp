#include "builder/program_process.h"

#include <thread>

#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "builder/sandbox.h"
#include "gpu/builder/builder_fixture.h"
#include "support/error.h"
#include "support/stopwatch.h"
#include "support/text.h"

namespace launchscope::builder {
namespace {

using testing::HasSubstr;

/// The shell stands in for a compiled program.
BuiltProgram getShellProgram() {
    return {std::filesystem::canonical("/bin/bash")};
}

ProgramOutcome runShellScript(const std::string& script, ProgramOptions options = {}) {
    options.arguments = {"-c", script};
    return ProgramProcess(getShellProgram(), options, {}).finish(false, {});
}

std::string findExceededLimit(const std::string& script, const ProcessLimits& limits) {
    const Sandbox sandbox(false, {});
    return LimitedProcess(sandbox.makeSpawnOptions({"/bin/bash", "-c", script}), "/dev/null",
                          sandbox.getScratchDirectory(), limits)
        .finish(false, {})
        .exceededLimit;
}

struct SocketPair {
    SocketPair() {
        std::array ends{-1, -1};
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
        engineEnd = FileDescriptor(ends[0]);
        programEnd = FileDescriptor(ends[1]);
    }

    FileDescriptor engineEnd;
    FileDescriptor programEnd;
};

TEST(ProgramSandbox, ReturnsOutputExitStatusAndChangedFiles) {
    const ProgramOutcome outcome = runShellScript(
        "cat - data/a; echo error >&2; echo new >data/c; echo more >>b; ln -s /usr/bin/env link; ln -s /usr "
        "d; exit 7",
        {.inputFiles = {makeInputFile("data/a", "A"), makeInputFile("b", "B")},
         .standardInput = makeInputFile("input", "in")});
    EXPECT_EQ(outcome.exitStatus, 7);
    EXPECT_EQ(outcome.standardOutput, "inA");
    EXPECT_EQ(outcome.standardError, "error\n");
    ASSERT_EQ(outcome.outputFiles.size(), 2);
    EXPECT_EQ(outcome.outputFiles[0]->bytes, "Bmore\n");
    EXPECT_EQ(outcome.outputFiles[1]->name, "data/c");
    EXPECT_EQ(runShellScript("kill -SEGV $$").exitStatus, 139);
}

TEST(ProgramSandbox, HidesFilesEnvironmentAndDescriptors) {
    const ScratchDirectory outside;
    const std::string path = outside.getPath() / "private";
    writeFile(path, "private text");
    EXPECT_EQ(runShellScript("cat " + path, {.isSandboxDisabled = true}).standardOutput, "private text");
    EXPECT_EQ(runShellScript("cat " + path).standardOutput, "");

    const ScopedEnvironmentVariable variable("LAUNCHSCOPE_TEST_VALUE", "1");
    const FileDescriptor file(open(path.c_str(), O_RDONLY));
    const FileDescriptor inheritable(fcntl(file.get(), F_DUPFD, 50));
    const std::string script = formatText("echo -n $LAUNCHSCOPE_TEST_VALUE; cat <&{}", inheritable.get());
    for (const bool isSandboxDisabled : {false, true})
        EXPECT_EQ(runShellScript(script, {.isSandboxDisabled = isSandboxDisabled}).standardOutput, "");
}

TEST(ProgramSandbox, OnlyScratchDirectoriesAreWritable) {
    EXPECT_EQ(runShellScript("for p in / /usr /dev $0 /tmp /dev/shm .; do [ -w $p ] && echo -n $p,; done")
                  .standardOutput,
              "/tmp,/dev/shm,.,");
}

TEST(ProgramSandbox, CannotReachAListener) {
    const FileDescriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t addressBytes = sizeof address;
    ASSERT_EQ(bind(listener.get(), reinterpret_cast<sockaddr*>(&address), addressBytes), 0);
    ASSERT_EQ(listen(listener.get(), 4), 0);
    ASSERT_EQ(getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &addressBytes), 0);
    const std::string script = formatText("exec 5<>/dev/tcp/127.0.0.1/{}", ntohs(address.sin_port));
    EXPECT_EQ(runShellScript(script, {.isSandboxDisabled = true}).exitStatus, 0);
    EXPECT_NE(runShellScript(script).exitStatus, 0);
}

TEST(ProgramSandbox, RejectsInputNamesOutsideTheWorkingDirectory) {
    const ScratchDirectory outside;
    for (const std::string& name :
         {std::string("a/../../b"), (outside.getPath() / "c").string(), std::string()})
        EXPECT_THROW(runShellScript("true", {.inputFiles = {makeInputFile(name, "")}}), InputError) << name;
}

TEST(ProgramSandbox, EnforcesTimeoutAndOutputLimit) {
    for (const bool isSandboxDisabled : {false, true}) {
        EXPECT_THAT(runShellScript("sleep 30", {.isSandboxDisabled = isSandboxDisabled, .timeoutSeconds = 1})
                        .exceededLimit,
                    HasSubstr("timeout of 1 s"));
        const ProgramOutcome outcome = runShellScript("yes", {.isSandboxDisabled = isSandboxDisabled});
        EXPECT_THAT(outcome.exceededLimit, HasSubstr("printed more than the limit of 16 MiB"));
        EXPECT_EQ(outcome.standardOutput.size(), 16 << 20);
    }
}

TEST(ProgramSandbox, EnforcesMemoryFileAndProcessLimits) {
    EXPECT_THAT(findExceededLimit("dd if=/dev/zero bs=64M count=1 | sleep 30", {.residentBytes = 32 << 20}),
                HasSubstr("32 MiB of host memory"));
    for (const char* script :
         {"head -c 2M /dev/zero >a", "head -c 600K /dev/zero | tee /tmp/a >/dev/shm/b",
          "exec 5>a 6>b; rm a b; head -c 600K /dev/zero >&5; head -c 600K /dev/zero >&6; sleep 30"})
        EXPECT_THAT(findExceededLimit(script, {.writtenBytes = 1 << 20}), HasSubstr("1 MiB to files"))
            << script;
    EXPECT_THAT(findExceededLimit("touch {1..9}", {.fileCount = 8}), HasSubstr("8 files"));
    EXPECT_THAT(findExceededLimit("for i in {1..9}; do sleep 30 & done; wait", {.processCount = 8}),
                HasSubstr("8 processes"));
}

TEST(ProgramSandbox, TimeBetweenWaitsDoesNotCount) {
    SocketPair sockets;
    ProgramProcess process(getShellProgram(),
                           {.arguments = {"-c", "echo >&3; read <&3; sleep 0.1"}, .timeoutSeconds = 1},
                           std::array{sockets.programEnd.get()});
    sockets.programEnd = FileDescriptor();
    ASSERT_TRUE(process.waitUntilReadable(sockets.engineEnd.get(), {}));
    char byte = 0;
    ASSERT_EQ(read(sockets.engineEnd.get(), &byte, 1), 1);
    std::this_thread::sleep_for(std::chrono::milliseconds(1100));
    ASSERT_EQ(write(sockets.engineEnd.get(), &byte, 1), 1);
    EXPECT_FALSE(process.waitUntilReadable(sockets.engineEnd.get(), {}));
    const ProgramOutcome outcome = process.finish(false, {});
    EXPECT_EQ(outcome.exceededLimit, "");
    EXPECT_EQ(outcome.exitStatus, 0);
}

TEST(ProgramSandbox, OutputIsCollectedOutsideWaits) {
    SocketPair sockets;
    ProgramProcess process(getShellProgram(), {.arguments = {"-c", "head -c 1M /dev/zero; echo >&3"}},
                           std::array{sockets.programEnd.get()});
    pollfd entry{sockets.engineEnd.get(), POLLIN, 0};
    EXPECT_EQ(poll(&entry, 1, 10'000), 1);
    EXPECT_EQ(process.finish(false, {}).standardOutput.size(), 1 << 20);
}

TEST(ProgramSandbox, CancelKillsEveryProcess) {
    for (const bool isSandboxDisabled : {false, true}) {
        SocketPair sockets;
        ProgramProcess process(
            getShellProgram(),
            {.arguments = {"-c", "(sleep 30 &); echo >&3; sleep 30"}, .isSandboxDisabled = isSandboxDisabled},
            std::array{sockets.programEnd.get()});
        sockets.programEnd = FileDescriptor();
        char byte = 0;
        ASSERT_EQ(read(sockets.engineEnd.get(), &byte, 1), 1);
        const Stopwatch stopwatch;
        std::stop_source stop;
        stop.request_stop();
        EXPECT_THROW(process.finish(false, stop.get_token()), Cancelled);
        // The socket reaches its end once no process holds it.
        EXPECT_EQ(read(sockets.engineEnd.get(), &byte, 1), 0);
        EXPECT_LT(stopwatch.ms(), 10'000);
    }
}

TEST(ProgramSandbox, MissingOrFailingBubblewrapNamesTheAlternatives) {
    const ScratchDirectory directory;
    const ScopedEnvironmentVariable path("PATH", directory.getPath());
    const auto expectError = [](const char* cause) {
        EXPECT_THAT([] { runShellScript("true"); },
                    testing::ThrowsMessage<InputError>(testing::AllOf(
                        HasSubstr(cause), HasSubstr("--no-sandbox"), HasSubstr("--mode kernel"))));
    };
    expectError("bwrap is not in PATH");
    writeFile(directory.getPath() / "bwrap", "#!/bin/sh\necho 'bwrap: no user namespaces' >&2; exit 1\n");
    chmod((directory.getPath() / "bwrap").c_str(), S_IRWXU);
    expectError("no user namespaces");
    EXPECT_EQ(runShellScript("echo ok", {.isSandboxDisabled = true}).standardOutput, "ok\n");
}

}  // namespace
}  // namespace launchscope::builder
