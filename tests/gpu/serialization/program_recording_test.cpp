#include <gmock/gmock.h>

#include "metrics/program_summary.h"
#include "program_samples.h"
#include "recordings.h"

namespace launchscope {
namespace {

ProgramOptions makeOptionsWithInputs() {
    return {.otherSources = {{"util.cpp", "int f();"}},
            .arguments = {"-i", "a.raw"},
            .inputFiles = {std::make_shared<ProgramFile>(
                ProgramFile{"a.raw", std::string("\0\xff", 2), "/data/a.raw"})},
            .standardInput = std::make_shared<ProgramFile>(ProgramFile{"stdin", "5\n"}),
            .isSandboxDisabled = true,
            .timeoutSeconds = 7,
            .selectedLaunch = 1};
}

TEST(ProgramRecordings, KeepEveryLaunchButNoFilesAndNoConsent) {
    const ProgramRun run = samples::makeLoopProgram(3);
    const LaunchResult read =
        roundTripRecording({samples::makeProgramResult(run, makeOptionsWithInputs())}).result;
    const ProgramOptions& options = read.request.program.value();
    EXPECT_FALSE(options.isSandboxDisabled);
    EXPECT_TRUE(options.inputFiles.empty() && read.program->outputFiles.empty());
    EXPECT_EQ(options.standardInput->bytes, "5\n");
    EXPECT_EQ(options.otherSources.at(0).text, "int f();");
    EXPECT_EQ(read.launchIndex, 1U);
    EXPECT_EQ(read.program->standardOutput, run.standardOutput);
    EXPECT_EQ(read.program->findings, run.findings);
    EXPECT_EQ(read.program->exitStatus, 3);
    EXPECT_EQ(describeCall(*read.program, read.program->calls.at(1)), describeCall(run, run.calls[1]));
    const LaunchResult last = selectStoredLaunch(read, 2);
    EXPECT_EQ(last.trace->buffers.at(2).values.text(10), "30");
    EXPECT_EQ(last.timings.cpuSerial->source, TimeSource::Recorded);
}

TEST(ProgramRecordings, AProgramWithoutALaunchHasNoTrace) {
    const LaunchResult read =
        roundTripRecording({samples::makeProgramResult(samples::makeLoopProgram(0))}).result;
    EXPECT_FALSE(read.trace || read.launchIndex);
    EXPECT_EQ(read.program->calls.size(), 3U);
}

TEST(ProgramRecordings, LaunchesPastTheLimitAreDroppedExceptTheSelectedOne) {
    const LaunchResult written =
        samples::makeProgramResult(samples::makeLoopProgram(record::kMaxStoredLaunchCount + 2));
    const LaunchResult read = roundTripRecording({written}).result;
    EXPECT_TRUE(read.trace && read.program->launches.at(record::kMaxStoredLaunchCount - 1).result);
    EXPECT_FALSE(read.program->launches.at(record::kMaxStoredLaunchCount).result);
}

TEST(ProgramRecordings, ARequestCarriesItsFilesAndKeepsTheirIdentity) {
    const record::Message message{
        .kind = record::MessageKind::Run,
        .request = Request{.file = KernelFile{}, .program = makeOptionsWithInputs()}};
    record::Encoder encoder;
    record::Decoder decoder;
    const Request first = decoder.decode(encoder.encode(message)).request.value();
    EXPECT_TRUE(first.program->isSandboxDisabled);
    EXPECT_EQ(first.program->inputFiles.at(0)->bytes, std::string("\0\xff", 2));
    EXPECT_EQ(first.program->inputFiles.at(0)->path, "");
    EXPECT_EQ(decoder.decode(encoder.encode(message)).request, first);
}

TEST(ProgramRecordings, EveryInvalidReferenceIsRejected) {
    const std::vector<void (*)(ProgramRun&)> changes{
        [](ProgramRun& run) { run.calls[0].allocation = 1; },
        [](ProgramRun& run) { run.calls[0].launch = 2; },
        [](ProgramRun& run) { run.calls[0].location.file = 1; },
        [](ProgramRun& run) { run.calls[0].host = {5, 1}; },
        [](ProgramRun& run) { run.launches[0].call = 99; },
        [](ProgramRun& run) { run.launches[0].kernelFile = 1; },
        [](ProgramRun& run) { run.launches.pop_back(); },
        [](ProgramRun& run) { run.findings[0].file = 1; },
        [](ProgramRun& run) { run.findings[0].hostFile = 1; },
        [](ProgramRun& run) { run.findings[0].launchIndex = 2; },
        [](ProgramRun& run) { run.findings[0].thread = 5 * 256; },
        [](ProgramRun& run) { run.sources.clear(); },
        [](ProgramRun& run) {
            run.launches[0].result = std::make_shared<LaunchResult>(samples::makeProgramResult(run));
        }};
    for (size_t index = 0; index < changes.size(); ++index) {
        LaunchResult result = samples::makeProgramResult(samples::makeLoopProgram(2));
        const auto run = std::make_shared<ProgramRun>(*result.program);
        changes[index](*run);
        result.program = run;
        EXPECT_THAT([&] { roundTripRecording({result}); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr("is damaged")))
            << index;
    }
}

}  // namespace
}  // namespace launchscope
