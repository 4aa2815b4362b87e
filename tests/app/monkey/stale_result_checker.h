#pragma once

#include <QLabel>
#include <QTimer>

#include <gtest/gtest.h>

#include "lessons/launch_text.h"
#include "window/main_window.h"

namespace launchscope::monkey {

/// Fails the test if the window shows the result of an earlier request as current.
class StaleResultChecker : public QObject {
public:
    explicit StaleResultChecker(ui::MainWindow& window) : window_(window) {
        // The window's own timer is shorter, so it fires first however busy the machine is.
        staleTimer_.setInterval(400);
        staleTimer_.setSingleShot(true);
        connect(&staleTimer_, &QTimer::timeout, this,
                [this] { EXPECT_FALSE(isResultStale()) << "The views are not marked as outdated."; });
        connect(&window.getModel(), &ui::SceneModel::resultChanged, this, [this] {
            ++resultCount_;
            staleTimer_.stop();
            EXPECT_FALSE(isResultStale())
                << "The result of " << formatLaunchOptions(window_.getModel().getScene().result.request)
                << " arrived for " << formatLaunchOptions(window_.getRequest());
        });
    }

    void checkResult() {
        const ui::Scene& scene = window_.getModel().getScene();
        if (!isResultStale()) staleTimer_.stop();
        if (isResultStale() && !staleTimer_.isActive()) staleTimer_.start();
        EXPECT_TRUE(!scene.timesAreCurrent || scene.timed.request == scene.result.request);
        EXPECT_TRUE(scene.resultIsCurrent || !window_.findChild<QLabel*>("status")->text().startsWith("✓"));
    }

    int getResultCount() const { return resultCount_; }

private:
    bool isResultStale() const {
        const ui::Scene& scene = window_.getModel().getScene();
        Request shown = scene.result.request;
        if (!scene.result.recordedOn.empty()) {
            shown.backend = window_.getRequest().backend;
            shown.device = window_.getRequest().device;
            shown.profile = window_.getRequest().profile;
        }
        return scene.resultIsCurrent && !scene.result.kernel.name.empty() && shown != window_.getRequest();
    }

    ui::MainWindow& window_;
    QTimer staleTimer_;
    int resultCount_ = 0;
};

}  // namespace launchscope::monkey
