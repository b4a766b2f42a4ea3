#pragma once

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace clcheck {

/// Bytes that are not UTF-8, as a kernel's source may have, are replaced.
inline std::string asLine(const nlohmann::json& message) {
    return message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

/// One end of the socket between a program and its `clcheck attach`. Each side waits for the other's message.
class JsonLines {
public:
    explicit JsonLines(int socket) : socket_(socket) {}

    /// If the other side is gone, `receive` tells.
    void send(const nlohmann::json& message) const {
        const std::string line = asLine(message);
        for (std::string_view rest = line; !rest.empty();) {
            const auto sent = TEMP_FAILURE_RETRY(::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL));
            rest.remove_prefix(sent < 0 ? rest.size() : sent);
        }
    }

    /// Empty when the other side is gone.
    [[nodiscard]] std::optional<nlohmann::json> receive() const {
        std::string line;
        std::array<char, 4096> block{};
        while (!line.ends_with('\n')) {
            const auto size = TEMP_FAILURE_RETRY(recv(socket_, block.data(), block.size(), 0));
            if (size <= 0) {
                return std::nullopt;
            }
            line.append(block.data(), size);
        }
        return std::make_optional(nlohmann::json::parse(line));
    }

private:
    int socket_;
};

}  // namespace clcheck
