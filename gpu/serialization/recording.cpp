#include "serialization/recording.h"

#include <cstring>
#include <ctime>
#include <utility>

#include "data/program_run.h"
#include "metrics/verdict.h"
#include "serialization/codec.h"
#include "support/text.h"
#include "support/version.h"

namespace launchscope {
namespace {

/// The line ending detects a text-mode transfer, which would change it.
constexpr std::string_view kMagic = "LSCOPE\r\n";

/// Returns today's date in the local time zone, as 2027-01-31.
std::string formatLocalDate() {
    const std::time_t now = std::time(nullptr);
    std::tm date{};
    localtime_r(&now, &date);
    return formatText("{}-{:02}-{:02}", 1900 + date.tm_year, 1 + date.tm_mon, date.tm_mday);
}

void markRecorded(TimeSource& source) {
    if (source == TimeSource::Measured) source = TimeSource::Recorded;
}

void markRecorded(Timings& timings) {
    for (const TimingKind& kind : kTimingKinds) {
        if (auto& timing = timings.*kind.field) markRecorded(timing->source);
    }
}

template <class Timeline>
void markRecorded(std::shared_ptr<const Timeline>& timeline) {
    if (!timeline) return;
    auto marked = std::make_shared<Timeline>(*timeline);
    markRecorded(marked->source);
    timeline = std::move(marked);
}

void markRecorded(LaunchResult& result, const std::string& date);

void markRecorded(std::shared_ptr<const ProgramRun>& run, const std::string& date) {
    auto marked = std::make_shared<ProgramRun>(*run);
    if (!std::exchange(marked->finished, true))
        marked->uncheckedParts.emplace_back("The recording was saved before the program ended.");
    for (ProgramLaunch& launch : marked->launches) {
        if (!launch.result) continue;
        auto result = std::make_shared<LaunchResult>(*launch.result);
        result->finished = true;
        markRecorded(*result, date);
        launch.result = std::move(result);
    }
    run = std::move(marked);
}

void markRecorded(LaunchResult& result, const std::string& date) {
    if (result.program) markRecorded(result.program, result.recordedOn.empty() ? date : result.recordedOn);
    if (result.recordedOn.empty()) result.recordedOn = date;
    GpuTimingStatus& status = result.gpuTimingStatus;
    // Recordings of version 0.2 have the message without its reason.
    if (!status.isUnavailable() && !status.detail.empty()) status.reason = NoGpuTimesReason::Other;
    if (!std::exchange(result.finished, true) && !status.isUnavailable() && !result.timings.gpuTotal)
        status.reason = NoGpuTimesReason::SavedBeforeTiming;
    markRecorded(result.timings);
    markRecorded(result.streams);
    markRecorded(result.blocks);
}

void markRecorded(Sweep& sweep, const std::string& date) {
    sweep.finished = true;
    markRecorded(sweep.base, date);
    markRecorded(sweep.current.timings);
    for (SweepPoint& point : sweep.points) markRecorded(point.timings);
}

}  // namespace

void writeRecording(const Recording& recording, const std::function<void(std::string_view)>& sink) {
    record::Message message{
        .program = std::string(getProgramVersion()), .date = formatLocalDate(), .result = recording.result};
    if (recording.sweep) message.sweep = *recording.sweep;
    const record::Packet packet = record::Encoder().encode(message);
    if (packet.front().size() > record::kMaxSummaryBytes)
        throw InputError("The run is too long for a recording, whose summary is limited to 64 MiB.");
    const uint32_t version = recording.result.program ? record::kFormatVersion : record::kKernelFormatVersion;
    sink(kMagic);
    sink({reinterpret_cast<const char*>(&version), sizeof version});
    record::pack(packet, sink);
}

Recording readRecording(std::string_view bytes, std::string_view name) {
    if (bytes.empty()) throw InputError(formatText("{} is empty.", name));
    if (!kMagic.starts_with(bytes.substr(0, kMagic.size())))
        throw InputError(formatText("{} is not a launchscope recording.", name));
    try {
        uint32_t version = 0;
        record::require(bytes.size() > kMagic.size() + sizeof version, "it is truncated");
        std::memcpy(&version, &bytes[kMagic.size()], sizeof version);
        record::require(version != 0, "it has no version");
        if (version > record::kFormatVersion) {
            throw InputError(
                formatText("Its format is version {}, and launchscope {} reads up to version {}. "
                           "Open it with a newer launchscope.",
                           version, getProgramVersion(), record::kFormatVersion));
        }
        record::Message message =
            record::Decoder().decode(record::unpack(bytes.substr(kMagic.size() + sizeof version)));
        record::require(
            message.kind == record::MessageKind::Recording && message.result && !message.date.empty(),
            "it contains no run");
        reconcileVerdict(*message.result);  // A stored verdict may reflect the values only.
        markRecorded(*message.result, message.date);
        if (message.sweep) markRecorded(*message.sweep, message.date);
        return {std::move(*message.result),
                message.sweep ? std::make_shared<Sweep>(std::move(*message.sweep)) : nullptr};
    } catch (const record::CorruptDataError& error) {
        throw InputError(formatText("{} is damaged: {}.", name, error.what()));
    } catch (const InputError& error) {
        throw InputError(formatText("{} cannot be opened. {}", name, error.what()));
    }
}

}  // namespace launchscope
