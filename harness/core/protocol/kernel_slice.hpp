#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/protocol/launch_inputs.hpp"
#include "core/protocol/observations.hpp"
#include "core/protocol/program.hpp"
#include "core/protocol/residue.hpp"

// The part of a kernel on which its checks depend, in a form that the host can evaluate for a whole launch at once.
// Calls are inlined, vectors are split into lanes, and a pointer is an object's index and an offset in bytes.
namespace clcheck::slice {

/// A register, or the complement of a constant's index.
using Operand = std::int32_t;
inline constexpr Operand noOperand = INT32_MAX;
inline constexpr std::uint32_t noCheck = ~0U;

struct Constant {
    bool isReal = false;
    bool isNegative = false;
    std::uint64_t magnitude = 0;
    double real = 0;
};

/// Integer results are those of mathematics, until a Wrap fits them to a type. `a`, `b` and `c` are the operands.
enum class Op : std::uint8_t {
    Copy,
    Unknown,   ///< Any value of the type; between `a` and `b` if they are given, or NaN.
    Argument,  ///< The bytes from `a` on of argument `number`. For a pointer, the object `a` or the null object.
    Query,     ///< The Query `number` about dimension `a`.
    Extent,    ///< Of the image `a`, along coordinate `b`.
    Load,      ///< From the private or constant object `a` at offset `b`.
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Minimum,
    Maximum,
    Either,
    Absolute,
    Root,
    Round,     ///< To a whole number, in either direction.
    OrNumber,  ///< `a`, or else `b` where `a` is NaN.
    ToReal,
    Resize,  ///< From one floating type to another.

    // These leave the check `number` open unless what they say holds.

    Wrap,               ///< `a` fits the type.
    Limit,              ///< `a` lies between `b` and `c`. Its result is otherwise unknown.
    ToInteger,          ///< `a` fits the type.
    Require,            ///< `a` and `b` are in the relation, or one is NaN.
    RequireFinite,      ///< Of `a`.
    RequireOneNonZero,  ///< Of `a` and `b`.
    Fail,               ///< Never.

    Touch,    ///< Access `number` to object `a` at offset `b`.
    Keep,     ///< The private object `a` now has the value `c` at offset `b`.
    Declare,  ///< The private object `a` begins anew; it is written if `number` is 1.
    Mark,     ///< Of coverage.
    Barrier,  ///< `a` is 1 if it fences local memory, and `number` is 1 if only some work-items may reach it.
    Block,    ///< With the label `number`.
    Loop,     ///< Its body repeats until it leaves a block. `number` is the index of its LoopTraits.
    Leave,    ///< The block with the label `number`.
    LeaveIf,  ///< The same, if `a` and `b` are in the relation. Where either is NaN, it may go both ways.
    GiveUp,   ///< What follows cannot be told.
};

enum class Relation : std::uint8_t { Less, LessOrEqual, Equal, NotEqual };

enum class Query : std::uint8_t { GlobalId, GlobalSize, GlobalOffset, LocalId, LocalSize, GroupId, Groups, Dimensions };

/// A register that a block or a loop changes, and whose value is needed afterwards.
struct ChangedRegister {
    Operand index = 0;
    Scalar type = Scalar::Int;
    bool isTally = false;  ///< It is only ever added to.
};

struct Instruction {
    Op op = Op::Copy;
    Scalar type = Scalar::Long;
    Operand result = noOperand;
    Operand a = noOperand;
    Operand b = noOperand;
    Operand c = noOperand;
    std::uint32_t number = noCheck;
    Relation relation = Relation::Less;
    std::vector<Instruction> body;
    std::vector<ChangedRegister> changed;
};

struct LoopTraits {
    /// It ends only at a test at its start, which once it has failed would fail in all later rounds.
    bool isCounted = false;
    /// Its values change by factors, so its rounds are few and are best followed one by one.
    bool isGeometric = false;
};

struct Piece {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
};

struct Access {
    std::uint64_t size = 0;
    std::vector<Piece> pieces;  ///< The bytes of it that a write sets or a read needs.
    bool isWrite = false;
    bool isAtomic = false;
    bool givesValue = false;
    std::uint32_t boundsCheck = noCheck;
    Location location;
};

/// An image is an object of pixels.
struct Object {
    unsigned id = 0;  ///< As in CheckedSource.
    AddressSpace space = AddressSpace::Private;
    int parameter = -1;
    std::uint64_t size = 0;
    bool isWritten = false;
    LaunchInputs accessInputs;         ///< What decides who touches which of its bytes, and in what order.
    std::uint32_t mapCheck = noCheck;  ///< Of a private or local object: that it is written before it is read.
    Scalar tableType = Scalar::Int;
    std::vector<Operand> table;  ///< Its constant contents.
};

struct Check {
    SiteKey site = 0;
    int mapOf = -1;  ///< In place of a site, the object of a `mapCheck`.
    LaunchInputs inputs;
    unsigned line = 0;
};

}  // namespace clcheck::slice

namespace clcheck {

struct KernelSlice {
    /// Why there is no code. From `objects` on, all is known even so.
    std::string obstacle;
    std::vector<slice::Instruction> code;
    std::uint32_t registers = 0;
    std::vector<slice::Constant> constants;
    std::vector<slice::LoopTraits> loops;
    std::vector<slice::Access> accesses;

    std::vector<slice::Object> objects;
    std::vector<slice::Check> checks;
    std::vector<bool> canDropStores;  ///< By parameter: the rewriter sees every store through it.
    CoverageMap coverage;
    std::vector<LaunchInputs> markInputs;
    LaunchInputs choiceInputs;  ///< Of all branches and selections.
    LaunchInputs loopInputs;
    LaunchInputs codeInputs;  ///< The scalars that the code reads.
    /// Whether a work-item of the first group can tell how many others there are.
    bool asksLaunchSize = true;

    /// All that can bear on a launch's findings or coverage, but for the values that work-items write to one place.
    [[nodiscard]] LaunchInputs allInputs() const {
        LaunchInputs all = choiceInputs | codeInputs;
        std::ranges::for_each(checks, [&](const slice::Check& check) { all |= check.inputs; });
        std::ranges::for_each(objects, [&](const slice::Object& object) { all |= object.accessInputs; });
        return all;
    }
};

}  // namespace clcheck
