#pragma once

#include <cstdint>
#include <map>

#include "core/protocol/edit_candidate.hpp"
#include "core/protocol/request.hpp"
#include "core/results/finding.hpp"

// What `clcheck fix` and `clcheck mutate` ask of the instrumenter, which they start with `editsOption`.
namespace clcheck::fix {

inline constexpr std::string_view editsOption = "--edits";

/// As much of an error as it takes to propose a remedy.
struct Symptom {
    Rule rule = Rule::Mismatch;
    Location location;
    std::string object;
    unsigned otherLine = 0;  ///< Of a race's other side.

    [[nodiscard]] Kind kind() const { return infoOf(rule).kind; }
};

/// An expression over a case's integers, in OpenCL C.
struct Bound {
    std::string text;
    std::vector<std::string> names;
    std::vector<std::string> factors;  ///< Two, if it is a product.
    std::vector<std::string> assumed;  ///< The names for which only an equal value speaks.
};

/// A size of a buffer or of a launch.
struct Size {
    std::size_t value = 0;
    bool isLiteral = false;     ///< No param changes it, so only its value says what it stands for.
    std::vector<Bound> bounds;  ///< They stay equal to it when the params change.
};

struct BufferSizes {
    std::vector<Size> dimensions;
    Size elements;
};

/// What the case gives a kernel at its first launch.
struct LaunchFacts {
    std::string kernel;
    std::vector<std::size_t> global;
    std::map<std::string, std::int64_t> integers;  ///< Also those of the case that the kernel does not take.
    std::map<std::string, std::string> hostTypes;
    std::map<std::string, BufferSizes> buffers;
    std::vector<Size> unrounded;  ///< By axis, what the launch was rounded up from. Without bounds if it was not.
    std::vector<std::string> literalIntegers;  ///< Those that no param changes.
};

enum class Wanted { Repairs, Mutants, Guards, Effects };

/// What an edit does to the launched kernels.
enum class Effect {
    None,  ///< They provably compute the same, whatever the input.
    Unknown,
    DoesNotCompile,
};

struct EditRequest {
    InstrumentRequest program;
    Wanted wanted = Wanted::Repairs;
    std::vector<ProgramSource> edited;  ///< Versions of the program, whose effects are wanted.
    std::vector<Symptom> symptoms;
    std::vector<LaunchFacts> launches;
    std::vector<std::string> explanations;  ///< The ids of those that hold for a wrong output.
};

struct EditResponse {
    std::vector<Candidate> candidates;
    std::string guardedText;  ///< All units as one, to be built with `options`. Empty when there are errors.
    std::string options;
    std::vector<Location> errors;
    std::vector<Effect> effects;
    bool isCutShort = false;  ///< The code is too long for all its candidates to be listed.
};

/// A guarded kernel has two more parameters. The first is the table, of `uint`. The second, of `ulong`, has the
/// number of other parameters, and for each its size in bytes and room for its address.
namespace table {
inline constexpr std::string_view name = "clc_table";
inline constexpr unsigned outsideWord = 0;      ///< Set when a guard had to change an index.
inline constexpr unsigned zeroDivisorWord = 1;  ///< The same for a divisor.
inline constexpr unsigned stepLimitWord = 2;    ///< For the loops of one call. It becomes 0 once that is reached.
inline constexpr unsigned firstArmWord = 3;     ///< A word is set for each arm of a branch that is taken.
inline constexpr unsigned armWords = 1024;
inline constexpr unsigned firstFreeWord = firstArmWord + armWords;
}  // namespace table

}  // namespace clcheck::fix
