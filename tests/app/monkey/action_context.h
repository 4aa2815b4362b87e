#pragma once

#include <QWidget>

#include "app/monkey/sandbox.h"

namespace launchscope::monkey {

/// The state that a random action operates on.
struct ActionContext {
    QWidget& window;
    RandomGenerator& random;
    const Sandbox& sandbox;
};

/// Performs one random user action. No dialog may be open.
void performRandomAction(const ActionContext& context);

/// Types a small value into the N field, if it is enabled.
void typeSmallSize(const ActionContext& context);

/// Responds at random to a dialog or a popup.
void answerDialog(QWidget& dialog, const ActionContext& context);

}  // namespace launchscope::monkey
