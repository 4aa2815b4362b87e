#pragma once

#include <cerrno>
#include <cstring>
#include <optional>
#include <ostream>

#include "support/error.h"
#include "support/text.h"

namespace launchscope {

/// Forwards output to `target`, and keeps the errno of the first failed write, which a stream discards.
class CheckedOutput : public std::streambuf {
public:
    explicit CheckedOutput(std::ostream& target) : target_(target) {}

    /// Flushes the target. Throws an InputError that names the cause if any write failed.
    void finish() {
        if (sync() == 0) return;
        throw InputError(formatText("The report could not be written to standard output: {}.",
                                    std::strerror(errorNumber_.value_or(EIO))));
    }

private:
    bool checkTarget() {
        if (!target_ && !errorNumber_ && errno != 0) errorNumber_ = errno;
        return target_.good();
    }

    std::streamsize xsputn(const char* text, std::streamsize count) override {
        target_.write(text, count);
        return checkTarget() ? count : 0;
    }

    int_type overflow(int_type character) override {
        if (character != traits_type::eof()) target_.put(traits_type::to_char_type(character));
        return checkTarget() ? traits_type::not_eof(character) : traits_type::eof();
    }

    int sync() override {
        target_.flush();
        return checkTarget() ? 0 : -1;
    }

    std::ostream& target_;
    std::optional<int> errorNumber_;
};

}  // namespace launchscope
