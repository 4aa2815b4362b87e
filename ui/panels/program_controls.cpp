#include "panels/program_controls.h"

#include <QDialog>
#include <QHBoxLayout>
#include <QPlainTextEdit>
#include <QSlider>

#include "graphics/text.h"
#include "graphics/widgets.h"

namespace launchscope::ui {
namespace {

// Playing takes about kPlayDurationMs, within these limits on the time for each launch.
constexpr int kPlayDurationMs = 8000;
constexpr int kMinLaunchIntervalMs = 33;
constexpr int kMaxLaunchIntervalMs = 700;

}  // namespace

ProgramControls::ProgramControls(SceneModel& model)
    : model_(model),
      play_(makeToolButton("Play", "Show the launches one after another")),
      launchSlider_(new QSlider(Qt::Horizontal)),
      position_(makeLabel({}, LabelStyle::Muted)),
      axis_(makeComboBox("program axis", "The horizontal axis of the program view")) {
    play_->setObjectName("playLaunches");
    launchSlider_->setObjectName("launch");
    launchSlider_->setAccessibleName("Launch");
    position_->setWordWrap(false);
    axis_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    axis_->addItems({"by call order", "by time"});
    QToolButton* output = makeToolButton("Output…", "Show all of the program's output as text");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    for (QWidget* part : std::initializer_list<QWidget*>{play_, launchSlider_, position_, axis_, output})
        row->addWidget(part, part == launchSlider_ ? 1 : 0);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);

    connect(&stepTimer_, &QTimer::timeout, this, &ProgramControls::advance);
    connect(play_, &QToolButton::clicked, this, [this] { setPlaying(!stepTimer_.isActive()); });
    connect(launchSlider_, &QSlider::sliderPressed, this, [this] { setPlaying(false); });
    connect(launchSlider_, &QSlider::valueChanged, this, &ProgramControls::selectLaunchCall);
    connect(axis_, &QComboBox::activated, this, [this](int item) { model_.setProgramByTime(item == 1); });
    connect(output, &QToolButton::clicked, this, &ProgramControls::showOutputDialog);
    connect(&model, &SceneModel::changed, this, &ProgramControls::syncWithScene);
    syncWithScene();
}

void ProgramControls::setPlaying(bool isPlaying) {
    play_->setText(isPlaying ? "Pause" : "Play");
    if (!isPlaying) return stepTimer_.stop();
    const LaunchResult& result = model_.getScene().result;
    const int launchCount = int(result.program->launches.size());
    stepTimer_.start(std::clamp(kPlayDurationMs / launchCount, kMinLaunchIntervalMs, kMaxLaunchIntervalMs));
    if (int(result.launchIndex.value_or(0)) + 1 == launchCount) selectLaunchCall(0);
}

void ProgramControls::selectLaunchCall(size_t index) {
    model_.selectCall(model_.getScene().result.program->launches.at(index).call);
}

void ProgramControls::advance() {
    const LaunchResult& result = model_.getScene().result;
    const std::vector<ProgramLaunch>& launches = result.program->launches;
    size_t next = result.launchIndex.value_or(0) + 1;
    while (next < launches.size() && !launches[next].result) ++next;
    if (next >= launches.size()) return setPlaying(false);
    selectLaunchCall(next);
}

void ProgramControls::syncWithScene() {
    const Scene& scene = model_.getScene();
    const LaunchResult& result = scene.result;
    const int launchCount = result.program ? int(result.program->launches.size()) : 0;
    setEnabled(result.program != nullptr);
    play_->setEnabled(launchCount > 1 && scene.resultIsCurrent);
    launchSlider_->setEnabled(launchCount > 1);
    if (!play_->isEnabled()) setPlaying(false);
    axis_->setCurrentIndex(int(scene.isProgramByTime()));
    position_->setText(
        result.launchIndex ? formatQString("launch {} ({} in all)", *result.launchIndex, launchCount) : "");
    const QSignalBlocker blocker(launchSlider_);
    launchSlider_->setRange(0, std::max(0, launchCount - 1));
    const std::optional<uint32_t> call = scene.state.selectedCall;
    const std::optional<uint32_t> requested =
        call && result.program ? result.program->calls[*call].launch : std::nullopt;
    launchSlider_->setValue(int(requested.value_or(result.launchIndex.value_or(0))));
}

void ProgramControls::showOutputDialog() {
    const Scene& scene = model_.getScene();
    auto* dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("The program's output");
    auto* column = new QVBoxLayout(dialog);
    const auto addText = [&](const char* title, const std::string& text, int stretch) {
        auto* view = new QPlainTextEdit(toQString(text));
        view->setAccessibleName(title);
        view->setReadOnly(true);
        view->setFont(scene.theme.getFont(FontRole::Code));
        column->addWidget(makeLabel(title, LabelStyle::Heading));
        column->addWidget(view, stretch);
    };
    addText("Standard output", scene.result.program->standardOutput, 3);
    addText("Standard error", scene.result.program->standardError, 1);
    dialog->resize(760, 520);
    dialog->show();
}

}  // namespace launchscope::ui
