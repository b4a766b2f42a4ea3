#pragma once

#include <map>
#include <optional>
#include <set>

#include "intercept/session/seen_calls.hpp"

// What `fix` asks the layer to change in one run of a program.
namespace clcheck::fix {

/// Names the folder that holds the plan, and that takes what the layer has to tell.
inline constexpr const char* editFolderVariable = "CLCHECK_SESSION_EDITS";

/// A new value of a field, from the old ones. So it also suits a call that is made with other numbers each time.
struct Formula {
    std::vector<CallField> factors;
    std::uint64_t times = 1;
    std::uint64_t divisor = 1;  ///< The quotient is rounded up.
    std::int64_t plus = 0;
};

using FieldFormulas = std::map<CallField, Formula>;

CallFields applied(const FieldFormulas& formulas, const CallFields& old);

struct CallEdit {
    std::set<std::pair<CallKind, std::string>> sites;
    FieldFormulas formulas;
};

enum class ArgumentAction {
    Take,       ///< What the program has given for the parameter `other`.
    Bind,       ///< The memory with the number `other`.
    Compute,    ///< From a number, or from the size of local memory.
    Clear,      ///< Fills the buffer with zeros before each launch.
    Spoil,      ///< Fills it with nonsense after each, which a program's check should notice.
    CountNans,  ///< In it, after each of the first launches.
};

struct ArgumentEdit {
    std::string kernel;
    std::set<std::string> sites;  ///< Where it was set, or if it was not, where it is launched. Empty for anywhere.
    std::size_t index = 0;
    ArgumentAction action = ArgumentAction::Take;
    std::uint64_t other = 0;
    Scalar givenType = Scalar::Int;
    Scalar wantedType = Scalar::Int;
    double times = 1;
    double plus = 0;
};

/// The arguments of a launch with those edits that replace one. For `Bind`, only the memory's number is filled in.
std::vector<SeenArgument> applied(const std::vector<ArgumentEdit>& edits, const SeenCall& launch);
bool concerns(const ArgumentEdit& edit, const SeenCall& launch);

/// Its kernels are launched in place of those of a program, which stays as it is, and so do the binaries that it gives.
struct Substitute {
    std::string text;
    std::string options;
};

struct EditPlan {
    bool checks = false;  ///< Whether the hooks behind those that edit are installed.
    bool records = false;
    std::vector<CallEdit> calls;
    std::vector<ArgumentEdit> arguments;
    std::map<std::string, Substitute> substitutes;  ///< By the key of the source.
    /// Not empty when the substitutes are guarded. See `table` in edit_request.hpp.
    std::vector<std::uint32_t> table;
};

void writePlan(const std::filesystem::path& folder, const EditPlan& plan);
EditPlan readPlan(const std::filesystem::path& folder);
/// Holds the words of the table that guarded kernels write, as the last launch left them.
std::filesystem::path tableFileIn(const std::filesystem::path& folder);
/// Holds two words: the NaNs that were counted, and the buffers that were looked at.
std::filesystem::path nanFileIn(const std::filesystem::path& folder);

}  // namespace clcheck::fix
