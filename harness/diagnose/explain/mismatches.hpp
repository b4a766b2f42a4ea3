#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

namespace clcheck::explain {

/// A set of an output's wrong scalars. It is whole and no sample, so what is counted on it can be printed.
class Mismatches {
public:
    explicit Mismatches(std::size_t scalars = 0) : marks_(scalars) {}

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] bool contains(std::size_t index) const { return marks_[index] != 0; }
    /// Of a set that is not empty.
    [[nodiscard]] std::size_t first() const { return nextFrom(0); }

    /// One that is not there yet.
    void add(std::size_t index) {
        marks_[index] = 1;
        ++size_;
    }

    /// In order, until `holds` gives false.
    [[nodiscard]] bool allOf(const auto& holds) const {
        std::size_t index = nextFrom(0);
        while (index < marks_.size() && holds(index)) {
            index = nextFrom(index + 1);
        }
        return index == marks_.size();
    }

    void forEach(const auto& visit) const {
        for (std::size_t index = nextFrom(0); index < marks_.size(); index = nextFrom(index + 1)) {
            visit(index);
        }
    }

    [[nodiscard]] std::size_t countIf(const auto& holds) const {
        std::size_t count = 0;
        forEach([&](std::size_t index) { count += holds(index) ? 1 : 0; });
        return count;
    }

    /// Gives their number.
    std::size_t removeIf(const auto& holds) {
        const std::size_t before = size_;
        forEach([&](std::size_t index) {
            if (holds(index)) {
                marks_[index] = 0;
                --size_;
            }
        });
        return before - size_;
    }

private:
    [[nodiscard]] std::size_t nextFrom(std::size_t index) const {
        if (index == marks_.size() || marks_[index] != 0) {
            return index;
        }
        const void* found = std::memchr(&marks_[index], 1, marks_.size() - index);
        return found == nullptr ? marks_.size() : static_cast<const std::uint8_t*>(found) - marks_.data();
    }

    std::vector<std::uint8_t> marks_;
    std::size_t size_ = 0;
};

}  // namespace clcheck::explain
