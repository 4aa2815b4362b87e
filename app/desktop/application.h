#pragma once

#include <QSettings>

#include "desktop/controller.h"
#include "desktop/desktop.h"
#include "desktop/document.h"
#include "desktop/lesson_player.h"

namespace launchscope {

/// The complete desktop application: the window with its worker, document, lessons, menus and settings.
class Application {
public:
    /// Shows the window and starts its first run. Throws an InputError for a lesson that cannot be read.
    explicit Application(const Request& initialRequest = getDefaultRequest(),
                         const std::filesystem::path& file = {}, const std::string& via = {},
                         const SourceChoices& sources = {});

    Controller& getController() { return controller_; }
    ui::MainWindow& getWindow() { return controller_.getWindow(); }
    Document& getDocument() { return document_; }
    /// Writes the window's settings for the next start. Throws InputError.
    void storeSettings();

private:
    void startFirstRun(const Request& launch, const std::filesystem::path& file,
                       const SourceChoices& sources);

    Controller controller_;
    Document document_;
    LessonPlayer lessons_;
    QSettings settings_{"launchscope", "launchscope"};
};

}  // namespace launchscope
