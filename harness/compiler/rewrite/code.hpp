#pragma once

#include "compiler/analysis/points_to.hpp"
#include "compiler/analysis/value_ranges.hpp"

// The pieces that checked expressions are put together from.
namespace clcheck {

/// Expressions to evaluate in order, for their effects.
class Steps {
public:
    void add(std::string step);
    void add(const Steps& others);
    [[nodiscard]] bool empty() const { return steps_.empty(); }
    /// One expression that takes the steps and then gives the value.
    [[nodiscard]] std::string then(const std::string& value) const;
    [[nodiscard]] std::string asStatement() const;

private:
    std::vector<std::string> steps_;
};

/// Joins conditions with &&, leaving out the empty ones, which always hold.
std::string allOf(const std::vector<std::string>& conditions);
/// A step that is taken only when the condition, which may be empty, holds.
std::string onlyIf(const std::string& condition, const std::string& step);

/// The text of a value, with what is known about it.
struct Operand {
    std::string text;
    clang::QualType type;
    Interval range;
};

/// A distance in bytes from the start of an object. Reading its text has no effects.
struct Offset {
    struct Term {
        Operand index;
        std::int64_t scale = 1;
    };
    std::string unknown;  ///< A variable that holds a part of it.
    std::vector<Term> terms;
    std::int64_t constant = 0;

    void add(const Operand& index, std::int64_t scale);
    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::optional<Interval> range() const;
};

/// The object that a pointer came from, and how far into it the pointer is.
struct Provenance {
    Targets targets;
    std::string object;  ///< Its number, at run time.
    Offset offset;

    /// An expression that picks a property of the object, among those that have one.
    [[nodiscard]] std::string choose(const std::vector<unsigned>& among,
                                     const std::function<std::string(unsigned)>& property) const;
    /// Whether an access that passed its bounds check is to one of these; empty when that is certain.
    [[nodiscard]] std::string isAmong(const std::vector<unsigned>& among) const;
};

/// After the steps, `value` and the origin can be read without effects.
struct Pointer {
    Steps steps;
    std::string value;
    Provenance origin;
};

struct Extent {
    Operand index;
    std::uint64_t size = 0;
    const clang::Expr* array = nullptr;
};

/// An lvalue, or the memory that a built-in touches. After the steps, `text` names it without effects.
struct Place {
    Steps steps;
    std::string text;
    std::string address;  ///< Of the first byte.
    const clang::Expr* at = nullptr;
    clang::QualType type;
    AddressSpace space = AddressSpace::Private;
    Provenance origin;
    std::vector<Extent> extents;
    bool needsBounds = false;     ///< The extents alone do not keep it inside its object.
    bool isCheckedAhead = false;  ///< The entry of its loop has found it inside.
    bool isPacked = false;
    std::uint64_t size = 0;  ///< For a swizzle, that of the whole vector.
    unsigned alignment = 1;
    std::vector<unsigned> lanes;  ///< Those that a swizzle names.
    unsigned laneSize = 0;
    std::string builtin;
    std::string blockLane;  ///< For an element of a block, its lane in the call's value, as in ".s1".
    bool isAsyncCopy = false;

    [[nodiscard]] bool mayBeMisaligned() const { return needsBounds && origin.targets.alignment < alignment; }
};

}  // namespace clcheck
