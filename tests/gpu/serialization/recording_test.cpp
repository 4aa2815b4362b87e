#include "engine/runner.h"
#include "gpu/cuda/on_gpu.h"
#include "gpu/engine/random_launch.h"
#include "gpu/source/user_kernel.h"
#include "recordings.h"
#include "serialization/stored_array.h"

namespace launchscope {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

void expectSameBuffer(const TracedBuffer& read, const TracedBuffer& written) {
    EXPECT_EQ(std::tie(read.name, read.shape, read.output, read.unwritten, read.raced, read.wrong),
              std::tie(written.name, written.shape, written.output, written.unwritten, written.raced,
                       written.wrong));
    EXPECT_TRUE(haveSameBytes(read.values, written.values));
    ASSERT_EQ(read.expected.has_value(), written.expected.has_value());
    EXPECT_TRUE(!read.expected || haveSameBytes(*read.expected, *written.expected));
    EXPECT_TRUE(haveSameAccesses(read.accesses, written.accesses));
}

void expectRoundTrip(const LaunchResult& written) {
    const LaunchResult read = roundTripRecording({written}).result;
    EXPECT_EQ(std::tie(read.request, read.launch, read.verdict, read.findings, read.advice,
                       read.kernel.source, read.kernel.arguments),
              std::tie(written.request, written.launch, written.verdict, written.findings, written.advice,
                       written.kernel.source, written.kernel.arguments));
    ASSERT_EQ(read.trace == nullptr, written.trace == nullptr);
    if (!read.trace) return;
    EXPECT_EQ(std::tie(read.trace->idle, read.trace->printed, read.trace->output),
              std::tie(written.trace->idle, written.trace->printed, written.trace->output));
    ASSERT_EQ(read.trace->buffers.size(), written.trace->buffers.size());
    for (size_t i = 0; i < read.trace->buffers.size(); ++i)
        expectSameBuffer(read.trace->buffers[i], written.trace->buffers[i]);
    EXPECT_EQ(read.logs(0)->events.size(), written.logs(0)->events.size());
}

std::string makeSmallRecording() {
    return serializeRecording(
        {Engine().run({.n = Dim3{1000}, .backend = BackendChoice::Cpu, .cpuTimes = false})});
}

auto isRejectedWith(const char* expectedText) {
    return ThrowsMessage<InputError>(
        testing::AllOf(testing::StartsWith("a.lscope "), HasSubstr(expectedText)));
}

TEST(Recordings, RoundTripEveryWorkloadAndRandomLaunches) {
    Engine engine;
    for (const WorkloadInfo& workload : listWorkloads()) {
        SCOPED_TRACE(workload.name);
        Request request{.workload = workload.name, .backend = BackendChoice::Cpu, .timing = false};
        if (workload.defaults.n.volume() > 20'000) request.n = Dim3{5000};
        expectRoundTrip(engine.run(request));
    }
    RandomLaunches launches(11);
    for (int i = 0; i < 60; ++i) expectRoundTrip(engine.run(launches.next(5000)));
}

TEST(Recordings, RoundTripAUserKernelWithStructsConstantsAndData) {
    Request request = makeFileRequest(R"(struct View { const double* data; int n; };
__constant__ float weight[2];
__global__ void scale(View in, double* out, double by) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < in.n) out[i] = in.data[i] * by * weight[i % 2] / (i % 3);
})");
    request.file->arguments["out"].fill = {FillKind::Constant, -std::numeric_limits<double>::infinity()};
    Engine engine;
    expectRoundTrip(engine.run(request));

    const auto numbers = std::make_shared<DataFile>(DataFile{"in.raw", {3}, {1.5, -0.0, 1e30}});
    request = makeFileRequest(kCopyKernel);
    request.inputs = {numbers};
    const LaunchResult read = roundTripRecording({engine.run(request)}).result;
    EXPECT_EQ(read.request.inputs.at(0)->values, numbers->values);
    EXPECT_EQ(engine.run(read.request).trace->buffers.at(1).values.text(0), "1.5");
}

TEST(Recordings, MarkOnlyMeasuredTimesAsRecorded) {
    const Runner runner = makeLocalRunner();
    const Request request{.n = Dim3{3000}, .streams = 3, .backend = BackendChoice::Cpu};
    const LaunchResult run = runner.makeBlockingRun()(request, {});
    const Recording read = roundTripRecording(
        {run,
         std::make_shared<Sweep>(runner.sweep({request, SweepAxis::N, {{10}, {20}}}, {}, [](auto&) {}))});
    EXPECT_THAT(read.result.recordedOn, testing::MatchesRegex("2[0-9]{3}-[0-9]{2}-[0-9]{2}"));
    const Timings& times = read.result.timings;
    EXPECT_EQ(std::tie(times.cpuSerial->ms, times.gpuTotal->ms),
              std::tie(run.timings.cpuSerial->ms, run.timings.gpuTotal->ms));
    EXPECT_EQ(std::pair(times.cpuSerial->source, times.gpuTotal->source),
              std::pair(TimeSource::Recorded, TimeSource::Modelled));
    EXPECT_EQ(read.result.streams->operations.back().device.end, run.streams->operations.back().device.end);
    EXPECT_EQ(read.result.blocks->blocks.back().end, run.blocks->blocks.back().end);
    EXPECT_EQ(read.sweep->points.at(1).timings.cpuSerial->source, TimeSource::Recorded);
}

TEST(Recordings, StoreGeneratedSumsInAFewBytesEvenWhereHalfIsUnwritten) {
    Engine engine;
    const Request large{.n = Dim3{1 << 22}, .backend = BackendChoice::Cpu, .timing = false};
    EXPECT_LT(serializeRecording({engine.run(large)}).size(), 10'000);
    Request half = large;
    half.grid = GridChoice{Dim3{4096}};
    EXPECT_LT(serializeRecording({engine.run(half)}).size(), 10'000);
    EXPECT_LT(serializeRecording(
                  {engine.run(makeFileRequest(replaceFirst(kCopyKernel, "i < n", "i < n && i % 2"), "2^20"))})
                  .size(),
              50'000);
}

TEST(Recordings, RandomBaseValuesAreStable) {
    HostArray floats(8);
    record::restoreArray({ElementType::Float, 2, record::Base::Random, 1}, floats);
    EXPECT_THAT(floats.as<float>(), testing::ElementsAre(0.5733976F, 0.58839375F));
    HostArray ints(8);
    record::restoreArray({ElementType::Int32, 2, record::Base::Random, 1}, ints);
    EXPECT_THAT(ints.as<int32_t>(), testing::ElementsAre(54, 11));
}

TEST(Recordings, RejectEveryTruncationAndEveryChangedByte) {
    const std::string whole = makeSmallRecording();
    const std::string again = serializeRecording(readRecording(whole, "a.lscope"));
    for (size_t offset = 1; offset < whole.size(); ++offset) {
        EXPECT_THAT([&] { readRecording(whole.substr(0, offset), "a.lscope"); },
                    isRejectedWith("it is truncated"));
        std::string changed = whole;
        changed[offset] ^= 0x04;
        try {
            // A Zstandard frame has a few unused bits.
            EXPECT_EQ(serializeRecording(readRecording(changed, "a.lscope")), again) << offset;
        } catch (const InputError& error) {
            EXPECT_THAT(error.what(), testing::StartsWith("a.lscope "));
        }
    }
    EXPECT_THAT([&] { readRecording(whole + "x", "a.lscope"); }, isRejectedWith("other bytes follow"));
    EXPECT_THAT([] { readRecording("", "a.lscope"); }, isRejectedWith("is empty"));
    EXPECT_THAT([] { readRecording("__global__ void", "a.lscope"); },
                isRejectedWith("not a launchscope recording"));
}

TEST(Recordings, ANewerFileNamesBothVersions) {
    std::string bytes = makeSmallRecording();
    bytes[8] = 3;
    EXPECT_THAT([&] { readRecording(bytes, "a.lscope"); }, isRejectedWith("is version 3, and launchscope"));
}

TEST(Recordings, RejectDeclaredSizesThatExceedTheData) {
    const std::string bytes = makeSmallRecording();
    const auto makeModifiedReader = [&](const auto& change) {
        return [=] { readRecording(modifyRecordingSections(bytes, change), "a.lscope"); };
    };
    EXPECT_THAT(makeModifiedReader([](record::Packet& packet) {
                    packet[0] = replaceFirst(packet[0], "\"count\":1000", "\"count\":200000000");
                }),
                isRejectedWith("sizes of a buffer disagree"));
    EXPECT_THAT(makeModifiedReader(
                    [](record::Packet& packet) { packet.back().insert(0, "\xFF\xFF\xFF\xFF\xFF\xFF"); }),
                isRejectedWith("fewer rows than its declared count"));
    EXPECT_THAT(makeModifiedReader([](record::Packet& packet) { packet[0] = std::string(1 << 20, '['); }),
                isRejectedWith("invalid structure"));
}

}  // namespace
}  // namespace launchscope
