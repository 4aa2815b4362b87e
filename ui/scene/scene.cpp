#include "scene/scene.h"

#include "metrics/performance.h"

namespace launchscope::ui {
namespace {

int countTimedParts(const LaunchResult& result) {
    const Timings& times = result.timings;
    return int(times.cpuSerial.has_value()) + int(times.cpuParallel.has_value()) +
           int(times.gpuKernel.has_value()) + int(times.gpuTotal.has_value()) +
           int(result.streams != nullptr) + int(result.blocks != nullptr);
}

/// Keeps the selected call and the zoom only if `snapshot` extends the calls that `scene` has.
void showProgram(Scene& scene, const LaunchResult& snapshot) {
    const auto& previous = scene.result.program;
    const bool isSameProgram = previous && snapshot.program &&
                               previous->calls.size() <= snapshot.program->calls.size() &&
                               previous->sources.front().text == snapshot.program->sources.front().text;
    if (!isSameProgram) {
        scene.state.selectedCall.reset();
        scene.state.viewports.erase("program");
    }
    scene.programTimelines =
        snapshot.program ? std::make_shared<ProgramTimelines>(*snapshot.program) : nullptr;
}

}  // namespace

void Scene::show(LaunchResult snapshot, const TimelineCache* prepared) {
    const bool sameLaunch = snapshot.launch == result.launch && snapshot.kernel.name == result.kernel.name;
    if (snapshot.launch.n != result.launch.n)
        std::erase_if(state.viewports, [](const auto& entry) { return entry.first != "program"; });
    if (snapshot.program != result.program) showProgram(*this, snapshot);
    const bool isUserKernel = snapshot.request.file || result.request.file;
    if (isUserKernel ? snapshot.kernel.name != result.kernel.name
                     : snapshot.request.workload != result.request.workload) {
        state.buffer.reset();
        state.warp = {};
        state.barrier.reset();
        select({});
    }
    if (!sameLaunch) {
        state.viewports.erase("threads");
        state.viewports.erase("streams");
        state.viewports.erase("blocks");
        state.playHead.reset();
        // An element index keeps its meaning under another launch configuration. A thread or block index does
        // not.
        if (!std::holds_alternative<ElementSelection>(state.selection)) state.selection = {};
    }
    result = std::move(snapshot);
    if (!state.isColourModeChosen) {
        const bool streamed = std::min(result.launch.streams, result.launch.segments) > 1;
        state.colourMode = streamed ? ColourMode::Stream : ColourMode::Block;
    }
    resultIsCurrent = true;
    timesAreCurrent = result.finished || result.program || countTimedParts(result) >= countTimedParts(timed);
    if (timesAreCurrent) {
        if (prepared) timelineCache = *prepared;
        timelineCache.update(result);
        timed = result;
        timed.dropTrace();
    }
    const Selection requested =
        state.deferredSelection ? Selection(*state.deferredSelection) : state.selection;
    select(requested);
    const auto* element = std::get_if<ElementSelection>(&requested);
    if (element && state.selection != requested) state.deferredSelection = *element;
}

void Scene::select(const Selection& selection) {
    state.deferredSelection.reset();
    const bool exists = isValidSelection(result, selection);
    state.selection = exists ? selection : Selection();
    if (const auto* element = std::get_if<ElementSelection>(&state.selection)) {
        if (element->buffer != getBufferIndex()) state.buffer = element->buffer;
    }
    highlight = exists ? computeHighlight(result, selection, getBufferIndex()) : Highlight();
}

std::optional<double> Scene::getPlayHeadUs() const {
    if (!state.playHead || !result.blocks || result.blocks != timed.blocks) return std::nullopt;
    return *state.playHead * timelineCache.schedule.get().spanUs;
}

double Scene::getScheduleLegendEms() const {
    if (!state.playHead && state.colourMode != ColourMode::Multiprocessor) return 0;
    return (state.playHead ? 8 : 0) + (timed.gpu && timed.recordedOn.empty() ? 4 : 16);
}

int Scene::getArchitecture() const {
    return state.architecture.value_or(getDefaultArchitecture(result));
}

bool Scene::isProgramByTime() const {
    return state.isProgramByTime.value_or(programTimelines && programTimelines->isTimePreferred);
}

size_t Scene::getBufferIndex() const {
    const Trace& trace = *result.trace;
    return state.buffer && *state.buffer < trace.buffers.size() ? *state.buffer : trace.output;
}

Viewport Scene::getViewport(const std::string& figure) const {
    const auto found = state.viewports.find(figure);
    return found == state.viewports.end() ? Viewport() : found->second;
}

Scene makeScene(const LaunchResult& result) {
    Scene scene;
    scene.show(result);
    return scene;
}

}  // namespace launchscope::ui
