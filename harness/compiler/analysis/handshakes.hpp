#pragma once

#include "compiler/analysis/kernel_code.hpp"

namespace clcheck {

/// Which accesses a kernel may order with the atomics and fences of OpenCL 1.x, which promise too little to be followed
/// at run time. That takes a release after the one access and an acquire before the other, so an atomic softens no
/// race that lies to one side of it, and a relaxed one none.
class Handshakes {
public:
    explicit Handshakes(const KernelCode& code);

    [[nodiscard]] bool mayBeReleased(const clang::Stmt* access) const;
    [[nodiscard]] bool mayFollowAcquire(const clang::Stmt* access) const;

private:
    /// When a node can run, in steps through the kernel with its calls expanded. All in a loop runs throughout it.
    struct Period {
        std::size_t first = 0;
        std::size_t last = SIZE_MAX;
    };

    void walk(const clang::Stmt* node, std::vector<const clang::Stmt*>* inLoop);
    void extend(const clang::Stmt* node, Period period);
    [[nodiscard]] Period periodOf(const clang::Stmt* node) const;

    std::size_t steps_ = 0;
    std::unordered_map<const clang::Stmt*, Period> periods_;
    std::size_t lastRelease_ = 0;
    std::size_t firstAcquire_ = SIZE_MAX;
};

}  // namespace clcheck
