#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace clcheck::test {

/// One statement or condition, as one work-item ran it on the host.
struct HostStep {
    unsigned launch = 0;
    unsigned item = 0;
    unsigned line = 0;
    std::string value;
    std::map<std::string, std::string> operands;
    std::vector<int> values;     ///< The earlier steps whose values it computes with.
    std::vector<int> decisions;  ///< Those that gave its indices, and the condition around it.
};

/// A random kernel with branches, loops, a private array and local memory, and all that three launches of it do. They
/// go from the buffer `a` to `b`, back, and to `b` again.
struct HostEvaluation {
    explicit HostEvaluation(unsigned seed);

    static constexpr unsigned workItems = 32;
    static constexpr unsigned launches = 3;

    /// A step and all that led to it.
    [[nodiscard]] std::set<int> behind(int step, bool withDecisions) const;

    std::string source;
    std::string caseText;
    std::vector<HostStep> steps;
    std::vector<int> lastStoreToB;  ///< -1 where there is none.
    std::map<std::string, std::string> inputs;
};

}  // namespace clcheck::test
