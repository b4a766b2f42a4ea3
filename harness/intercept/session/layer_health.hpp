#pragma once

#include <string>
#include <vector>

#include "core/support/mapped_file.hpp"
#include "intercept/session/session.hpp"

namespace clcheck {

enum class Trouble {
    Harmless,
    LostResults,  ///< A launch ran unchecked through a fault of ours, or what was found could not be kept.
};

/// How the layer fared, in all processes of the program. `exec` sets the room aside before the program starts, so that
/// even a full disk can be reported.
class LayerHealth {
public:
    /// Throws Error.
    explicit LayerHealth(const Session& session);

    void markLoaded() const;
    [[nodiscard]] bool hasLoaded() const;

    /// Only the first few different messages are kept.
    void report(Trouble trouble, const std::string& message) const;
    [[nodiscard]] std::vector<std::string> messages(Trouble trouble) const;

private:
    MappedFile file_;
};

}  // namespace clcheck
