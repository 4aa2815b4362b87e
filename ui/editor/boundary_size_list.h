#pragma once

#include <QWidget>

#include "data/launch_result.h"

class QVBoxLayout;

namespace launchscope::ui {

/// The button that runs boundary sizes, followed by a button that loads each size that was run.
class BoundarySizeList : public QWidget {
    Q_OBJECT

public:
    BoundarySizeList();

    /// Clears the results if the source, the kernel or the macros have changed.
    void showRequest(const Request& request);
    void addResult(const LaunchResult& result);

signals:
    void started();
    void launchChosen(const launchscope::Request& request);

private:
    void clear();

    QVBoxLayout* column_;
    Request request_;
};

}  // namespace launchscope::ui
