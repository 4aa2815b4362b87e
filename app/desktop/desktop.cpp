#include "desktop/desktop.h"

#include <QApplication>

#include "desktop/application.h"
#include "graphics/widgets.h"
#include "support/error.h"

namespace launchscope {
namespace {

/// Throws InputError if there is no display, because Qt would abort.
void requireDisplay() {
    for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        if (!qEnvironmentVariableIsEmpty(variable)) return;
    }
    throw InputError("The window needs a display, and DISPLAY is not set. `launchscope run` needs none.");
}

}  // namespace

int runWindow(int argc, char** argv, const Request& initialRequest, const std::filesystem::path& file,
              const std::string& via, const SourceChoices& sources) {
    requireDisplay();
    const QApplication qtApplication(argc, argv);
    ui::styleApplication();
    QApplication::setWindowIcon(QIcon(":/launchscope.svg"));
    QApplication::setDesktopFileName("launchscope");
    Application application(initialRequest, file, via, sources);
    const int status = QApplication::exec();
    application.storeSettings();
    return status;
}

}  // namespace launchscope
