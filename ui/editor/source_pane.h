#pragma once

#include <QTimer>

#include "data/launch_result.h"
#include "graphics/theme.h"
#include "graphics/widgets.h"

class QListWidget;

namespace launchscope::ui {

class SourceEditor;

/// The editor, above the compiler's messages. It shows a user's file as requested, and a built-in kernel as
/// it ran.
class SourcePane : public Card {
    Q_OBJECT

public:
    explicit SourcePane(const Theme& theme);

    void showRequest(const Request& request);
    void showResult(const LaunchResult& result);
    void showDiagnostics(const std::vector<Diagnostic>& diagnostics);
    void goToLine(int number);
    void hideComments(bool hidden);
    void applyTheme();
    /// Marks line `number`, which a view shows. 0 clears the mark.
    void setCurrentLine(int number);
    /// Returns the minimum width at which built-in kernels do not wrap at the full font size.
    int getUnwrappedWidth() const;
    /// Emits `edited` immediately if an edit is waiting for the debounce timer.
    void flushEdits();

signals:
    void edited(const std::string& text);
    void rejected(const QString& reason);

private:
    void setSource(const std::string& text);
    void listDiagnostics(const std::vector<Diagnostic>& diagnostics);
    void scrollToLine(int line);

    const Theme& theme_;
    QLabel* heading_;
    QLabel* hint_;
    SourceEditor* editor_;
    QListWidget* messages_;
    std::vector<Diagnostic> diagnostics_;
    QTimer debounceTimer_;
    std::string source_;  ///< As last set or emitted.
    std::string kernel_;  ///< As last requested.
    int currentLine_ = 0;
    bool isUserFile_ = false;
    bool needsScroll_ = false;  ///< The source or the kernel changed, and the editor has not scrolled to it.
};

}  // namespace launchscope::ui
