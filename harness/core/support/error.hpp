#pragma once

#include <stdexcept>

namespace clcheck {

/// clcheck cannot do the job it was given. The message is written for the user, and the exit status is 2.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace clcheck
