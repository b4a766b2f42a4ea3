#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "tools/client/json_lines.hpp"

namespace clcheck {

/// Brings the layer into the process that it is made in, and talks to `clcheck attach`; see tools/attach/serve.hpp.
/// That ends with this process, and then tells what nobody has asked for.
class SessionClient {
public:
    /// `arguments` are for `clcheck attach`. Throws Error, also when OpenCL is in use already.
    explicit SessionClient(const std::vector<std::string>& arguments);

    /// Those that it has set.
    [[nodiscard]] const nlohmann::json& variables() const { return variables_; }

    /// A `take` with `is_passing` leaves the layer alone, and may come from any thread at any time. Throws Error.
    nlohmann::json ask(const nlohmann::json& request);

private:
    [[nodiscard]] nlohmann::json receive() const;

    std::mutex mutex_;
    JsonLines server_;
    nlohmann::json variables_;
    std::string layer_;
    std::vector<std::string> findingFolders_;
};

}  // namespace clcheck
