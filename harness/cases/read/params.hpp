#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/data/number.hpp"
#include "core/data/shape.hpp"

namespace clcheck {

struct Node;

/// What a case says about the values that a param may take.
struct LegalValues {
    std::optional<std::int64_t> low;
    std::optional<std::int64_t> high;
    std::int64_t multipleOf = 1;
    bool powerOfTwo = false;
    std::vector<std::int64_t> choices;

    [[nodiscard]] bool isStated() const { return low || multipleOf > 1 || powerOfTwo || !choices.empty(); }
    /// The rule that the value breaks, in words. Empty when it is legal.
    [[nodiscard]] std::string objectionTo(std::int64_t value) const;
};

struct Param {
    std::string name;
    std::int64_t value = 0;
    LegalValues legal;
    bool isFree = true;      ///< It neither follows other params nor comes from the matrix.
    std::string expression;  ///< Of one that follows others.
};

/// The names that a variant's expressions can use. Everything throws CaseError.
class Scope {
public:
    /// `params` is the table of that name, if any. `point` holds one value of each key of the matrix.
    Scope(const Node* params, const std::vector<Node>& point, const std::map<std::string, std::string>& settings);

    [[nodiscard]] const std::vector<Param>& params() const { return params_; }
    [[nodiscard]] std::vector<std::string> paramNames() const;
    /// With one more name, which is no param of the variant.
    [[nodiscard]] Scope with(const std::string& name, std::int64_t value) const;

    [[nodiscard]] std::int64_t integer(const Node& node) const;
    [[nodiscard]] Number number(const Node& node) const;
    [[nodiscard]] std::size_t size(const Node& node, std::int64_t least = 1) const;
    /// One size, or a list.
    [[nodiscard]] Shape sizes(const Node& node, std::int64_t least = 1) const;
    /// With each ${...} replaced.
    [[nodiscard]] std::string text(const Node& node) const;
    /// Gives the conditions of the key `constraints`, unless one does not hold.
    [[nodiscard]] std::vector<std::string> requireConstraints(const Node& list) const;

private:
    [[nodiscard]] std::int64_t valueOf(const std::string& name) const;
    [[nodiscard]] LegalValues legalValues(const Node& table) const;

    std::vector<Param> params_;
    std::map<std::string, std::int64_t> values_;
    std::map<std::string, std::string> texts_;
};

}  // namespace clcheck
