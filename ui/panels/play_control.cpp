#include "panels/play_control.h"

#include <QHBoxLayout>
#include <QSlider>

#include "graphics/text.h"

namespace launchscope::ui {
namespace {

constexpr int kScrubSteps = 2000;

}  // namespace

PlayControl::PlayControl(SceneModel& model)
    : model_(model),
      play_(makeToolButton("Play", "Fill the index map in the order in which the blocks ran")),
      scrub_(new QSlider(Qt::Horizontal)),
      speed_(makeComboBox("speed", "How long the whole launch takes to play")),
      clock_(makeLabel({}, LabelStyle::Muted)) {
    scrub_->setObjectName("playHead");
    scrub_->setAccessibleName("Play head");
    scrub_->setRange(0, kScrubSteps);
    scrub_->setSingleStep(kScrubSteps / 200);
    scrub_->setPageStep(kScrubSteps / 10);
    speed_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    for (const int seconds : {1, 5, 20, 60}) speed_->addItem(formatQString("in {} s", seconds), seconds);
    speed_->setCurrentIndex(1);
    clock_->setWordWrap(false);
    clock_->setMinimumWidth(60);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    for (QWidget* part : std::initializer_list<QWidget*>{play_, speed_, scrub_, clock_})
        row->addWidget(part, part == scrub_ ? 1 : 0);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);

    frameTimer_.setInterval(33);
    connect(&frameTimer_, &QTimer::timeout, this, &PlayControl::advance);
    connect(play_, &QToolButton::clicked, this, [this] { setPlaying(!frameTimer_.isActive()); });
    connect(scrub_, &QSlider::sliderPressed, this, [this] { setPlaying(false); });
    connect(scrub_, &QSlider::valueChanged, this,
            [this](int step) { model_.setPlayHead(double(step) / kScrubSteps); });
    connect(&model, &SceneModel::changed, this, &PlayControl::syncWithScene);
    syncWithScene();
}

void PlayControl::setPlaying(bool playing) {
    play_->setText(playing ? "Pause" : "Play");
    if (!playing) return frameTimer_.stop();
    if (!model_.getScene().state.playHead) model_.setPlayHead(0);
    frameClock_.start();
    frameTimer_.start();
}

void PlayControl::advance() {
    const double fraction = double(frameClock_.restart()) / 1e3 / speed_->currentData().toDouble();
    model_.setPlayHead(model_.getScene().state.playHead.value_or(1) + fraction);
}

void PlayControl::syncWithScene() {
    const Scene& scene = model_.getScene();
    const std::optional<double> head = scene.state.playHead;
    setEnabled(scene.timed.blocks != nullptr);
    if (!head) setPlaying(false);
    const QSignalBlocker blocker(scrub_);
    scrub_->setValue(qRound(head.value_or(1) * kScrubSteps));
    const std::optional<double> now = scene.getPlayHeadUs();
    clock_->setText(now ? toQString(formatDuration(*now / 1e3)) : "end");
}

}  // namespace launchscope::ui
