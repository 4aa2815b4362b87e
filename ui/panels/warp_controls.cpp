#include "panels/warp_controls.h"

#include <QHBoxLayout>
#include <QSlider>
#include <QSpinBox>

#include "graphics/widgets.h"
#include "views/warp/warp_focus.h"

namespace launchscope::ui {
namespace {

/// Updates only while it is visible, so that no block log is computed for a hidden view.
class LogControl : public QWidget {
public:
    explicit LogControl(SceneModel& model) : model_(model), row_(new QHBoxLayout(this)) {
        row_->setContentsMargins({});
        connect(&model, &SceneModel::changed, this, &LogControl::refresh);
    }

protected:
    virtual void syncWithScene(const WarpFocus& focus) = 0;
    SceneModel& getModel() const { return model_; }
    void add(QWidget* part) { row_->addWidget(part); }

    /// Calls `action` if the log is ready. The control stays enabled meanwhile, so that it keeps the focus.
    void runIfLogReady(const std::function<void(const WarpFocus&)>& action) const {
        if (!model_.getScene().result.logs) return;
        if (const WarpFocus focus(model_.getScene()); focus.log) action(focus);
    }

private:
    void showEvent(QShowEvent*) override { refresh(); }

    void refresh() {
        if (!isVisible()) return;
        setEnabled(model_.getScene().result.logs != nullptr);
        runIfLogReady([this](const WarpFocus& focus) { syncWithScene(focus); });
    }

    SceneModel& model_;
    QHBoxLayout* row_;
};

QSpinBox* makeSpinBox(const QString& name, const QString& toolTip) {
    auto* box = new QSpinBox;
    box->setObjectName(name + "Number");
    box->setPrefix(name + " ");
    box->setAccessibleName(toolTip);
    box->setToolTip(toolTip);
    box->setKeyboardTracking(false);
    return box;
}

class WarpControl : public LogControl {
public:
    explicit WarpControl(SceneModel& shown) : LogControl(shown) {
        lines_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        for (QWidget* part : std::initializer_list<QWidget*>{warp_, lines_, request_}) add(part);
        connect(warp_, &QSpinBox::valueChanged, this, [this](int warp) {
            getModel().select(
                ThreadSelection{ThreadId(WarpFocus(getModel().getScene()).threads.begin) + warp * kWarpSize});
        });
        connect(lines_, &QComboBox::activated, this, [this](int index) {
            runIfLogReady([&](const WarpFocus& focus) {
                getModel().setWarpChoice({focus.getLines().at(index), {}, focus.choice.step});
            });
        });
        connect(request_, &QSpinBox::valueChanged, this, [this](int number) {
            runIfLogReady([&](const WarpFocus& focus) {
                getModel().setWarpChoice({focus.getLine(), size_t(number) - 1, focus.choice.step});
            });
        });
    }

private:
    void syncWithScene(const WarpFocus& focus) override {
        const QSignalBlocker warpBlocker(warp_);
        const QSignalBlocker requestBlocker(request_);
        warp_->setRange(0, int((focus.threads.end - focus.threads.begin - 1) / kWarpSize));
        warp_->setValue(int(focus.coordinates.warp));
        QStringList names;
        for (const int line : focus.getLines()) names << formatQString("line {}", line);
        setComboBoxItems(*lines_, names);
        lines_->setCurrentText(formatQString("line {}", focus.getLine()));
        const std::vector<const WarpEvent*> events = focus.getEvents();
        request_->setRange(1, std::max(1, int(events.size())));
        request_->setValue(int(focus.getEventIndex(events)) + 1);
        request_->setEnabled(events.size() > 1);
    }

    QSpinBox* warp_ = makeSpinBox("warp", "The warp, within the selected block");
    QComboBox* lines_ = makeComboBox("warpLine", "The source line");
    QSpinBox* request_ = makeSpinBox("instruction", "Which of the line's requests and branches is shown");
};

class StepControl : public LogControl {
public:
    explicit StepControl(SceneModel& shown) : LogControl(shown) {
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        slider_->setObjectName("step");
        slider_->setAccessibleName("Completed steps");
        addButton("« Barrier", "Go to the previous barrier", false, true);
        addButton("‹ Line", "Go to the previous line", false, false);
        addButton("Line ›", "Go to the next line", true, false);
        addButton("Barrier »", "Go to the next barrier", true, true);
        add(slider_);
        connect(slider_, &QSlider::valueChanged, this, [this](int completedSteps) {
            WarpChoice choice = getModel().getScene().state.warp;
            choice.step =
                completedSteps < slider_->maximum() ? std::optional<size_t>(completedSteps) : std::nullopt;
            getModel().setWarpChoice(choice);
        });
    }

private:
    void addButton(const QString& text, const QString& toolTip, bool forwards, bool toBarrier) {
        QToolButton* button = makeToolButton(text, toolTip);
        button->setAutoRepeat(true);
        add(button);
        connect(button, &QToolButton::clicked, this, [this, forwards, toBarrier] {
            runIfLogReady([&](const WarpFocus& focus) {
                slider_->setValue(
                    toBarrier ? int(findAdjacentBarrier(*focus.log, focus.getCompletedStepCount(), forwards))
                              : slider_->value() + (forwards ? 1 : -1));
            });
        });
    }

    void syncWithScene(const WarpFocus& focus) override {
        const QSignalBlocker blocker(slider_);
        slider_->setRange(0, int(focus.log->steps.size()));
        slider_->setValue(int(focus.getCompletedStepCount()));
    }

    QSlider* slider_ = new QSlider(Qt::Horizontal);
};

}  // namespace

QWidget* makeWarpControl(SceneModel& model) {
    return new WarpControl(model);
}

QWidget* makeStepControl(SceneModel& model) {
    return new StepControl(model);
}

}  // namespace launchscope::ui
