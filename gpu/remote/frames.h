#pragma once

#include <optional>
#include <string>

#include "serialization/packet.h"

// The framing between a client and an engine, over the standard streams of a command such as ssh or srun.
//
// The stream is short lines of printable ASCII, because the command is not always a transparent pipe: a
// terminal interprets control characters and echoes its input, `ssh -tt` interprets a `~` after a newline,
// and `srun --label` puts a prefix before each line. Lines of other text may appear anywhere.

namespace launchscope::remote {

/// A reader ignores the frames of the other direction, which a terminal may echo.
enum class FrameDirection { Request, Reply };

/// Returns an engine's first line. Its format is the same in all versions.
std::string formatHandshake();

std::string encodeFrame(const record::Packet& packet, FrameDirection direction);

struct StreamItem {
    enum class Kind { LogLine, Handshake, Frame };

    Kind kind = Kind::LogLine;
    std::string bytes;  ///< A log line without its newline, the engine's version, or input for `unpack`.
};

/// Splits a stream into items, however its bytes are chunked. It allocates nothing for a frame's declared
/// length.
class FrameReader {
public:
    explicit FrameReader(FrameDirection direction) : direction_(direction) {}

    void add(std::string_view bytes);

    /// Returns nothing until a complete item has arrived. Throws CorruptDataError.
    std::optional<StreamItem> next();

    /// Returns the received fraction of an incomplete frame, if there is one.
    std::optional<double> getReceivedFraction() const;

private:
    std::optional<std::string_view> readLine();
    void appendFrameLine(std::string_view fields);

    FrameDirection direction_;
    std::string input_;
    size_t inputOffset_ = 0;  ///< The first unread byte of `input_`.
    std::string frame_;
    uint64_t remainingBytes_ = 0;  ///< Bytes that `frame_` still lacks.
};

}  // namespace launchscope::remote
