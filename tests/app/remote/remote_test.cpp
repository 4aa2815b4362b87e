#include <QDir>
#include <QInputDialog>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <csignal>
#include <random>

#include <netinet/in.h>
#include <unistd.h>

#include "app/cli/command_line.h"
#include "app/desktop/editing.h"
#include "gpu/source/user_kernel.h"
#include "mutation.h"
#include "remote/frames.h"
#include "remote/remote_runner.h"
#include "serialization/codec.h"
#include "support/text.h"

namespace launchscope {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Request kSmallRun{.n = Dim3{1000}, .block = Dim3{256}, .backend = BackendChoice::Cpu, .timing = false};
const Request kLongRun{
    .workload = "matmul", .n = Dim3{2048, 2048}, .backend = BackendChoice::Cpu, .timing = false};

/// Tests --via with local shell scripts in place of ssh.
class Remote : public testing::Test {
protected:
    std::string getPath(const char* name) const { return directory.filePath(name).toStdString(); }

    std::string writeFile(const char* name, const std::string& bytes) const {
        QFile file(directory.filePath(name));
        EXPECT_TRUE(file.open(QIODevice::WriteOnly) && file.write(bytes.data(), std::ssize(bytes)) >= 0);
        return getPath(name);
    }

    /// Returns a command that runs `before`, records its pid, and then execs the engine's shell.
    std::string makeViaCommand(const std::string& before) const {
        return "sh " + writeFile("via", formatText("{}\necho $$ >{}\nexec \"$@\"\n", before, getPath("pid")));
    }

    pid_t getRemotePid() const {
        QFile file(directory.filePath("pid"));
        return file.open(QIODevice::ReadOnly) ? file.readAll().trimmed().toInt()
                                              : throw std::logic_error("No pid");
    }

    /// Returns a control that calls `act` on each progress report from the remote engine.
    static TaskControl makeControlWithCallback(const std::function<void()>& act,
                                               const std::stop_token& stop = {}) {
        return {stop, [act](std::string_view, double) { act(); }};
    }

    QTemporaryDir directory;
};

void expectSameReports(const std::string& via) {
    for (const char* launch : {"run add-streams --no-timing --index 5000", "run matmul-broken --no-timing",
                               "run add --block 2000", "run add --n 0", "run add-grid-stride --no-timing",
                               "sweep add --n 1000 --over block --values 32,64"}) {
        const std::string line = formatText("{} --backend cpu --json", launch);
        const CliResult local = runCli(line);
        const CliResult remoteResult = runCli(formatText("{} --via \"{}\"", line, via));
        EXPECT_EQ(std::tie(remoteResult.status, remoteResult.out), std::tie(local.status, local.out))
            << remoteResult.errors;
        EXPECT_THAT(remoteResult.errors, testing::EndsWith(local.errors));
    }
}

TEST_F(Remote, ReportsMatchLocalOnesDespiteLoginBanners) {
    expectSameReports(makeViaCommand(R"(printf '\033[1mWelcome\033[0m\nno line end'; echo quota >&2)"));
}

TEST_F(Remote, WorksThroughACommandThatLabelsEachLine) {
    expectSameReports(makeViaCommand(R"("$@" | sed -u 's/^/0: /'; exit)"));
}

TEST_F(Remote, TheCommandMayBeginWithVariableAssignments) {
    expectSameReports("FIRST=1 SECOND='a b' " + makeViaCommand(R"([ "$FIRST$SECOND" = '1a b' ] || exit 9)"));
}

TEST_F(Remote, OneEngineServesAllRunsAndEndsWithTheRunner) {
    std::optional<Runner> runner = makeRunner({makeViaCommand("")});
    const LaunchResult first = runner->makeBlockingRun()(kSmallRun, {});
    const pid_t engine = getRemotePid();
    EXPECT_THAT(
        [&] { runner->makeBlockingRun()(makeFileRequest(replaceFirst(kCopyKernel, "in[i]", "inn[i]")), {}); },
        testing::Throws<SourceError>(testing::Field(
            &SourceError::diagnostics, testing::Contains(testing::Field(&Diagnostic::line, 4)))));
    const LaunchResult second = runner->makeBlockingRun()(kSmallRun, {});
    EXPECT_EQ(first.trace->buffers[0].values.array, second.trace->buffers[0].values.array);
    EXPECT_FALSE(second.logs(3)->events.empty());
    EXPECT_EQ(getRemotePid(), engine);
    runner.reset();
    EXPECT_NE(kill(engine, 0), 0);
}

TEST_F(Remote, RepliesReferToTheClientsDataFiles) {
    const auto makeOnes = [] {
        return std::make_shared<DataFile>(DataFile{"a", {64}, std::vector(64, 1.0)});
    };
    const Runner runner = makeRunner({makeViaCommand("")});
    Request filled = makeFileRequest(kCopyKernel, "64", "32");
    filled.file.value().arguments["in"].fill = {.kind = FillKind::File, .numbers = makeOnes()};
    EXPECT_EQ(runner.makeBlockingRun()(filled, {}).request, filled);

    Request withInputs = kSmallRun;
    withInputs.n.reset();
    withInputs.block = Dim3{32};
    withInputs.grid = GridChoice{Dim3{1}};
    withInputs.inputs = {makeOnes(), makeOnes()};
    const LaunchResult result = runner.makeBlockingRun()(withInputs, {});
    EXPECT_EQ(result.request, withInputs);
    EXPECT_EQ(result.findings.at(0).fixedRequest.value().inputs, withInputs.inputs);

    const Sweep sweep = runner.sweep({withInputs, SweepAxis::Grid, {Dim3{2}}}, {}, [](const Sweep&) {});
    EXPECT_EQ(sweep.plan.request, withInputs);
    EXPECT_EQ(sweep.points.at(0).request.inputs, withInputs.inputs);
}

TEST_F(Remote, CancellingWhileQueuedKeepsTheQueuedJob) {
    const Runner runner = makeRunner({makeViaCommand(
        formatText("echo >>{0}; echo 'job 7 queued' >&2; until [ -e {1} ]; do sleep 0.01; done",
                   getPath("starts"), getPath("free")))});
    std::stop_source stop;
    std::string output;
    const auto cancelOnProgress = [&](std::string_view line, double) {
        output = line;
        stop.request_stop();
    };
    EXPECT_THROW(runner.makeBlockingRun()(kSmallRun, {stop.get_token(), cancelOnProgress}), Cancelled);
    EXPECT_EQ(output, "job 7 queued");
    writeFile("free", "");
    EXPECT_EQ(runner.makeBlockingRun()(kSmallRun, {}).verdict, Verdict::Correct);
    EXPECT_EQ(QFileInfo(directory.filePath("starts")).size(), 1);
}

TEST_F(Remote, TheEngineIsReusedAfterCancellation) {
    const Runner runner = makeRunner({makeViaCommand("")});
    std::stop_source stop;
    EXPECT_THROW(runner.makeBlockingRun()(
                     kLongRun, makeControlWithCallback([&] { stop.request_stop(); }, stop.get_token())),
                 Cancelled);
    const pid_t engine = getRemotePid();
    EXPECT_EQ(runner.makeBlockingRun()(kSmallRun, {}).launch.n, Dim3{1000});
    EXPECT_EQ(getRemotePid(), engine);
}

TEST_F(Remote, DisconnectOrTimeoutIsReportedAndTheNextRunReconnects) {
    const Runner runner = makeRunner({makeViaCommand(""), std::chrono::seconds(2)});
    for (const auto& [signal, expectedText] :
         {std::pair{SIGKILL, "was lost"}, {SIGSTOP, "timed out: no data arrived for 2 s"}}) {
        const TaskControl control =
            makeControlWithCallback([this, sent = signal] { kill(getRemotePid(), sent); });
        EXPECT_THAT([&] { runner.makeBlockingRun()(kLongRun, control); },
                    ThrowsMessage<InputError>(HasSubstr(expectedText)));
        EXPECT_EQ(runner.makeBlockingRun()(kSmallRun, {}).verdict, Verdict::Correct);
    }
}

TEST_F(Remote, ConnectionErrorsNameTheirCause) {
    for (const auto& [script, expectedText] : {
             std::pair{"echo 'Permission denied' >&2; exit 255",
                       "status 255. Last output: Permission denied"},
             {"echo '@launchscope engine 0.0.1'; cat >/dev/null",
              "reached launchscope 0.0.1, but this is version"},
             {"sed 's/launchscope-engine /x /; s/\"launchscope;/\"x;/;q' | sh; exit",
              "was not found on the PATH"},
         }) {
        const CliResult outcome = runCli(formatText("run add --via \"{}\"", makeViaCommand(script)));
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.errors, HasSubstr(expectedText));
    }
    const std::string twice = writeFile("twice", remote::formatHandshake() + remote::formatHandshake());
    EXPECT_THAT(runCli(formatText("devices --via \"{}\"", makeViaCommand("exec cat " + twice))).errors,
                HasSubstr("several engines"));
    EXPECT_THAT(runCli("run add --via \" \"").errors, HasSubstr("--via: The command is empty."));
}

TEST_F(Remote, ADamagedStreamIsRejectedOrGivesTheSameResult) {
    record::Encoder encoder;
    const auto encodeReply = [&](const record::Message& message) {
        return remote::encodeFrame(encoder.encode(message), remote::FrameDirection::Reply);
    };
    const LaunchResult expected = Engine().run(kSmallRun);
    std::string stream = remote::formatHandshake() + "a log line that may be corrupted without harm\n";
    stream += encodeReply({.kind = record::MessageKind::Machine, .machine = Machine()});
    stream += encodeReply({.kind = record::MessageKind::Done, .taskId = 1, .result = expected});
    const auto isAccepted = [&](const std::string& bytes) {
        try {
            const std::string replay = makeViaCommand("exec cat " + writeFile("stream", bytes));
            const LaunchResult result = makeRunner({replay}).makeBlockingRun()(kSmallRun, {});
            EXPECT_EQ(std::tie(result.verdict, result.launch), std::tie(expected.verdict, expected.launch));
            EXPECT_EQ(result.trace->buffers.at(2).values.number(999),
                      expected.trace->buffers.at(2).values.number(999));
            return true;
        } catch (const InputError& error) {
            EXPECT_THAT(error.what(), testing::StartsWith("The connection through"));
            return false;
        }
    };
    EXPECT_TRUE(isAccepted(stream));
    EXPECT_TRUE(isAccepted(replaceFirst(stream, "log line", "\xff\x01~")));
    Mutator mutator(3);
    int rejectedCount = 0;
    for (int iteration = 0; iteration < getIterationCount(40); ++iteration)
        rejectedCount += isAccepted(mutator.mutate(stream)) ? 0 : 1;
    EXPECT_GT(rejectedCount, getIterationCount(40) / 2);
}

uint16_t findFreePort() {
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    EXPECT_EQ(bind(probe, reinterpret_cast<sockaddr*>(&address), length), 0);
    getsockname(probe, reinterpret_cast<sockaddr*>(&address), &length);
    close(probe);
    return ntohs(address.sin_port);
}

/// The compressed inputs contain every pair of bytes, a newline followed by `~` among them.
void expectLargeInputsArrive(const std::string& command) {
    std::mt19937 random(1);
    std::vector<double> values(200'000);
    std::ranges::generate(values, [&] { return std::generate_canonical<float, 24>(random); });
    const auto input = std::make_shared<DataFile>(DataFile{"a", {values.size()}, values});
    const Request request{.inputs = {input, input}, .backend = BackendChoice::Cpu, .timing = false};
    const LaunchResult result = makeRunner({command}).makeBlockingRun()(request, {});
    EXPECT_EQ(result.trace->buffers.at(2).values.number(values.size() - 1), 2 * values.back()) << command;
}

TEST_F(Remote, WorksThroughARealSshd) {
    const QString sshd = QStandardPaths::findExecutable("sshd", {"/usr/sbin"});
    if (sshd.isEmpty()) GTEST_SKIP() << "openssh-server is not installed.";
    if (getuid() == 0) QDir().mkpath("/run/sshd");
    ASSERT_EQ(
        QProcess::execute("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", directory.filePath("key")}),
        0);
    const uint16_t port = findFreePort();
    const std::string settings = writeFile(
        "sshd",
        formatText("ListenAddress 127.0.0.1:{0}\nHostKey {1}\nAuthorizedKeysFile {1}.pub\nBanner {2}\n"
                   "StrictModes no\nPasswordAuthentication no\nPidFile none\nUsePAM yes\n",
                   port, getPath("key"), writeFile("banner", "Authorised use only\n")));
    QProcess server;
    server.start(sshd, {"-D", "-e", "-f", settings.c_str()});
    ASSERT_TRUE(server.waitForStarted());
    server.setReadChannel(QProcess::StandardError);
    ASSERT_TRUE(server.waitForReadyRead());
    const std::string ssh = formatText(
        "ssh -F none -i {} -p {} -o BatchMode=yes -o StrictHostKeyChecking=no -o UserKnownHostsFile={} "
        "127.0.0.1",
        getPath("key"), port, getPath("hosts"));
    expectSameReports(ssh);
    expectLargeInputsArrive(ssh + " -tt");
    // The engine is behind a pipe, as under srun on a login node, so the terminal stays in canonical mode.
    expectLargeInputsArrive(ssh + " -tt sh " + writeFile("pipe", "cat | \"$@\" | cat\n"));
    server.kill();
    server.waitForFinished();
    EXPECT_THAT(runCli(formatText("run add --via \"{}\"", ssh)).errors, HasSubstr("Connection refused"));
}

TEST_F(Editing, TheDeviceMenuConnectsRemotelyAndKeepsTheLastResultOnFailure) {
    const auto connectVia = [&](const QString& command) {
        chooseItem("run on", findWidget<QComboBox>(window, "run on").findText("another machine…"));
        auto& dialog = findWidget<QInputDialog>(window);
        dialog.setTextValue(command);
        dialog.accept();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    };
    auto& devices = findWidget<QComboBox>(window, "run on");
    devices.showPopup();
    EXPECT_GE(devices.view()->viewport()->width(), devices.view()->sizeHintForColumn(0));
    devices.hidePopup();
    connectVia("env");
    enterText("n", "700");
    ASSERT_TRUE(waitForResult());
    EXPECT_THAT(getLabelText(window, "deviceFacts"), HasSubstr("Through env"));
    connectVia("false");
    EXPECT_TRUE(waitForStatus("The connection through \"false\" ended"));
    EXPECT_EQ(getResult().launch.n, Dim3{700});
    chooseItem("run on", findWidget<QComboBox>(window, "run on").findText("this machine"));
    EXPECT_TRUE(waitForStatus("Correct: 700 elements"));
}

}  // namespace
}  // namespace launchscope
