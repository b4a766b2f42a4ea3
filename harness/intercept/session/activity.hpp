#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "core/support/mapped_file.hpp"
#include "intercept/session/session.hpp"

namespace clcheck {

/// What the program is waiting for inside the layer. Of several threads or processes, it knows the latest.
class Activity {
public:
    struct Current {
        std::string kernel;
        bool isBuilding = false;
        std::chrono::duration<double> lasted{};
    };

    /// Throws Error.
    explicit Activity(const Session& session);

    void enterLaunch(std::string_view kernel) const;
    void setBuilding(bool isBuilding) const;
    /// Erases the progress line, before the program can print again.
    void leaveLaunch() const;

    [[nodiscard]] std::optional<Current> current() const;
    /// Writes at the terminal's cursor and leaves that where it is, so that the program's unfinished line stays.
    void showLine(const std::string& text) const;
    void eraseLine() const;

private:
    MappedFile file_;
};

}  // namespace clcheck
