#pragma once

#include "core/process/shared_file.hpp"

namespace clcheck {

/// Takes orders to a process that is forked after it is made. It holds one at a time. Throws Error.
class Mailbox {
public:
    Mailbox();
    ~Mailbox();
    Mailbox(const Mailbox&) = delete;
    Mailbox& operator=(const Mailbox&) = delete;

    /// Never waits, even if the other process has died.
    void post(const std::string& order) const;
    [[nodiscard]] std::string await() const;

private:
    SharedFile order_;
    int signal_;
};

}  // namespace clcheck
