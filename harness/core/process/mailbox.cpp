#include "core/process/mailbox.hpp"

#include <fmt/core.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/support/error.hpp"

namespace clcheck {

Mailbox::Mailbox() : signal_(eventfd(0, EFD_CLOEXEC)) {
    if (signal_ < 0) {
        throw Error(fmt::format("cannot signal to another process: {}", std::strerror(errno)));
    }
}

Mailbox::~Mailbox() {
    close(signal_);
}

void Mailbox::post(const std::string& order) const {
    order_.clear();
    order_.append(std::as_bytes(std::span(order)));
    eventfd_write(signal_, 1);
}

std::string Mailbox::await() const {
    eventfd_t posted = 0;
    TEMP_FAILURE_RETRY(eventfd_read(signal_, &posted));
    return order_.text();
}

}  // namespace clcheck
