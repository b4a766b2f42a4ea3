#pragma once

#include <memory>
#include <string>

#include "core/support/error.hpp"

namespace clcheck {

/// An Error whose message starts with the file and line at fault.
class CaseError : public Error {
public:
    using Error::Error;
};

/// A line of a case file.
struct Place {
    std::shared_ptr<const std::string> file;
    unsigned line = 1;

    [[noreturn]] void fail(const std::string& cause) const {
        throw CaseError((file ? *file : "case") + ":" + std::to_string(line) + ": " + cause);
    }

    /// Runs `action`, and puts this place and `subject` in front of an Error that has no place yet.
    template <typename Action>
    auto blame(const std::string& subject, const Action& action) const {
        try {
            return action();
        } catch (const CaseError&) {
            throw;
        } catch (const Error& error) {
            fail(subject + ": " + error.what());
        }
    }
};

}  // namespace clcheck
