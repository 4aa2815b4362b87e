#include "scene/scene_model.h"

#include "scene/background_logs.h"

namespace launchscope::ui {

void SceneModel::show(LaunchResult snapshot, const TimelineCache* prepared) {
    const bool isSameRun = snapshot.trace == scene_.result.trace && scene_.result.logs;
    snapshot.logs = isSameRun ? scene_.result.logs
                              : makeAsyncLogProvider(std::move(snapshot.logs), *this, [this] { showLog(); });
    scene_.show(std::move(snapshot), prepared);
    emit resultChanged();
    emit changed();
}

void SceneModel::showLog() {
    if (isValidSelection(scene_.result, scene_.state.selection))
        scene_.highlight = computeHighlight(scene_.result, scene_.state.selection, scene_.getBufferIndex());
    emit logArrived();
    emit changed();
}

void SceneModel::select(const Selection& selection) {
    scene_.select(selection);
    emit selected();
    emit changed();
}

void SceneModel::selectCall(uint32_t call) {
    scene_.state.selectedCall = call;
    emit callSelected(call);
    emit changed();
}

void SceneModel::setProgramByTime(bool isByTime) {
    scene_.state.isProgramByTime = isByTime;
    scene_.state.viewports.erase("program");
    emit changed();
}

void SceneModel::showBuffer(size_t buffer) {
    scene_.state.buffer = buffer;
    Selection selection = scene_.state.selection;
    if (auto* element = std::get_if<ElementSelection>(&selection)) element->buffer = buffer;
    scene_.select(selection);
    emit changed();
}

void SceneModel::setColourMode(ColourMode mode) {
    scene_.state.colourMode = mode;
    scene_.state.isColourModeChosen = true;
    emit changed();
}

void SceneModel::setLogTime(bool logarithmic) {
    scene_.state.logTime = logarithmic;
    emit changed();
}

void SceneModel::setByEngine(bool byEngine) {
    scene_.state.byEngine = byEngine;
    emit changed();
}

void SceneModel::setPlayHead(double fraction) {
    scene_.state.playHead = fraction < 1 ? std::optional(fraction) : std::nullopt;
    emit changed();
}

void SceneModel::setArchitecture(int architecture) {
    scene_.state.architecture = architecture;
    emit changed();
}

void SceneModel::setWarpChoice(const WarpChoice& choice) {
    scene_.state.warp = choice;
    scene_.state.barrier.reset();
    emit changed();
}

void SceneModel::setBaselinePinned(bool pinned) {
    scene_.baseline.reset();
    if (pinned) scene_.pinBaseline();
    emit changed();
}

void SceneModel::showSweep(Sweep sweep) {
    scene_.sweep = std::make_shared<Sweep>(std::move(sweep));
    emit changed();
}

void SceneModel::replace(Scene scene) {
    scene_ = std::move(scene);
    emit changed();
}

void SceneModel::setViewport(const std::string& figure, const Viewport& viewport) {
    scene_.state.viewports[figure] = viewport;
    emit viewportChanged(figure);
}

void SceneModel::markOutdated() {
    scene_.resultIsCurrent = false;
    emit changed();
}

}  // namespace launchscope::ui
