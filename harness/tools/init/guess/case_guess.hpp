#pragma once

#include <deque>

#include "cases/read/variant.hpp"
#include "tools/init/guess/size_names.hpp"
#include "tools/init/indices/layout.hpp"

namespace clcheck::init {

/// What a param is to the kernel, which decides how large it is made.
enum class ParamRole { Other, Size, Entries, Length, Radius, Window, Channels, Part, Offset, Group, Groups };

struct GuessedParam {
    std::string name;
    ParamRole role = ParamRole::Other;
    std::string reason;
    std::optional<Size> follows;
    Size multipleOf = 1;        ///< What the case states.
    Size startsAtMultiple = 1;  ///< What only its first value keeps to, so that `explore` tries the others.
    Size cover = 0;             ///< How much of it one group takes.
    std::int64_t most = 0;      ///< What an array of a fixed size has room for; 0 for no limit.
};

struct GuessedBuffer {
    std::vector<Size> shape;  ///< In bytes for local memory.
    std::optional<Size> pitch;
    Role role = Role::In;
    std::vector<std::string> contents;  ///< Keys of its entry, as TOML.
    std::string reason;
    bool isBlind = false;  ///< Its size does not follow from the kernel's indices.
};

/// How a kernel is probably launched. It is only a first draft for its author to correct.
class CaseGuess {
public:
    CaseGuess(const KernelSignature& signature, const KernelOutline& accesses);
    CaseGuess(const CaseGuess&) = delete;
    CaseGuess& operator=(const CaseGuess&) = delete;
    ~CaseGuess() = default;

    /// Reads the kernel's indices again, with what has been guessed since.
    void readLayouts();
    /// Of the accesses through a parameter.
    [[nodiscard]] std::vector<const Layout*> layoutsOf(int parameter) const;
    /// Under a name like `wanted` that the kernel does not use.
    Size addParam(const std::string& wanted, ParamRole role, const std::string& reason);
    /// A scalar that no index uses and whose name is of one of these sorts, the first of them if possible.
    std::optional<Size> takeUnusedScalar(std::initializer_list<SizeName> sorts, const std::string& reason);
    /// Whether an index has it, or it stands for a size.
    [[nodiscard]] bool isUsed(const std::string& name) const { return usedScalars_.contains(name); }
    GuessedParam* param(const std::string& name);
    void requireMultiple(const Size& size, const Size& factor, bool isStated);

    const KernelSignature& kernel;
    Symbols symbols;
    IndexRemarks remarks;
    std::vector<Layout> layouts;
    std::deque<GuessedParam> params;
    Values values;

    std::size_t dimensions = 1;
    Size group = 1;  ///< The param that gives the group's size, if there is one.
    bool needsGroups = false;
    std::vector<std::string> global;
    std::vector<Size> local;    ///< Empty where the driver may choose.
    std::vector<Size> extents;  ///< What each axis of the launch covers.
    std::string globalReason;
    std::string localReason;

    std::map<Contents, Size> largest;
    std::map<std::string, Size> rowsOfPitches;
    std::map<int, GuessedBuffer> buffers;

private:
    const KernelOutline& outline_;
    std::set<std::string> usedScalars_;
};

/// Whether it has no name that is still to be guessed.
bool isSettled(const Size& size);
std::string tomlValueOf(const Size& size);

// The steps, in their order.
void guessGroup(CaseGuess& guess);
void guessLoadedValues(CaseGuess& guess);
void guessLaunch(CaseGuess& guess);
void guessLoadedIndices(CaseGuess& guess);
void guessParams(CaseGuess& guess);
void guessBuffers(CaseGuess& guess);
/// Of a buffer, once all have their shapes.
void guessContents(CaseGuess& guess, int parameter);

}  // namespace clcheck::init
