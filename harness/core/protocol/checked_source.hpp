#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "core/protocol/kernel_outline.hpp"
#include "core/protocol/kernel_slice.hpp"
#include "core/protocol/observations.hpp"
#include "core/protocol/program.hpp"
#include "core/protocol/program_variables.hpp"
#include "core/protocol/source_facts.hpp"
#include "core/protocol/survey_plan.hpp"

namespace clcheck {

/// The part that a site plays in following unwritten values, and what it records.
enum class TaintRole {
    None,
    Read,         ///< See Rule::UnwrittenRead.
    VectorRead,   ///< The same, of a whole vector. Correct code computes with vectors of which some lanes are unset.
    Move,         ///< The same, of a whole value that is only moved.
    StructStore,  ///< The same, of a struct as it is stored to global memory.
    Use,          ///< Nothing; `operation` says what the value does here.
    Copy,         ///< The origins of a value that is copied to global memory, and the parameter.
    Used,         ///< For one origin: the site of the use.
    Merged,       ///< For one origin: the origin that stands for it in memory.
};

/// A place in the source with one check.
struct Site {
    Rule rule = Rule::ObjectBounds;
    std::optional<Severity> severity;  ///< Where it is not the rule's usual one.
    Location location;
    AccessKind access = AccessKind::Read;
    std::string operation;    ///< An operator or a built-in's name.
    std::string type;         ///< The type of the result, or of the accessed value.
    std::string operandType;  ///< The type of the recorded operands.
    std::string text;         ///< The array or the comparison, as written.
    std::uint64_t limit = 0;  ///< An extent, an alignment, a width in bits or a number of operands.
    bool inEagerArm = false;  ///< Inside `select` or a vector `?:`, which evaluate both arms.
    TaintRole taintRole = TaintRole::None;
    unsigned origin = 0;          ///< The bit of a taint that it stands for.
    std::vector<unsigned> lanes;  ///< Those that it reads, of `limit` bytes each.
};

/// An access that is followed in race shadows.
struct RaceSite {
    Location location;
    AccessKind kind = AccessKind::Read;
    bool isAsyncCopy = false;
    bool isVolatile = false;
};

/// Something a pointer can point into.
struct MemoryObject {
    std::string name;
    AddressSpace space = AddressSpace::Private;
    int parameter = -1;      ///< The kernel parameter that points to it, which then gives the size.
    std::uint64_t size = 0;  ///< In bytes.
    ValueType element;
    bool isArray = false;
    Location location;

    bool isRead = false;
    bool isWritten = false;
    bool hasWrittenMap = false;
    unsigned cellWords = 0;   ///< 64-bit words of race shadow per granule; 0 for none.
    unsigned granule = 1;     ///< Bytes that are always accessed together.
    unsigned mapGranule = 1;  ///< Bytes for each entry of its map, which also tells lanes and members apart.
};

inline constexpr unsigned nullObject = 0;
inline constexpr unsigned lostObject = 1;

/// No pointer leads into an image, so images are numbered apart. Their granule is a pixel.
inline constexpr unsigned firstImageObject = 0x8000;
constexpr unsigned imageObject(unsigned argument) {
    return firstImageObject + argument;
}

/// A parameter that the checked kernel has after the user's.
struct HiddenParameter {
    enum class Role {
        Log,
        Stripes,
        WorkItemBits,
        LocalShadow,
        Size,
        Start,
        Map,
        MapOffset,
        Cells,
        CellOffset,
        SpilledCells,
        Board,
        ImageExtent,
        ImageMap,
        ImageCells,
        Footprint,
        Observations,
        ImageWidth
    };
    Role role = Role::Log;
    unsigned object = 0;  ///< For an image, which is no object, the index of its argument.

    [[nodiscard]] bool namesArgument() const {
        return role == Role::Footprint || role == Role::ImageWidth || role == Role::ImageExtent ||
               role == Role::ImageMap || role == Role::ImageCells;
    }
};

/// Flags that each work-item of a group sets for itself; see layout.h.
struct FlagRows {
    unsigned count = 0;
    unsigned length = 0;
};

struct CheckedSource {
    std::string failure;  ///< Why the kernel cannot be checked at all; empty when it can.
    Location failureLocation;
    std::string text;
    std::string options;
    std::vector<HiddenParameter> hiddenParameters;
    std::vector<Site> sites;
    std::vector<RaceSite> raceSites;
    std::vector<MemoryObject> objects;
    std::vector<MemoryObject> images;  ///< By the index of their argument; blank for other arguments.
    std::vector<Finding> unchecked;
    SourceFacts facts;  ///< Empty for the screening pass.
    unsigned raceSiteBits = 0;
    FlagRows flagRows;
    std::vector<Location> footprintSites;  ///< By their mark, less 1.
    unsigned ballotWords = 0;              ///< Of local memory, in which its groups find out whether they act together.
    bool spillsLocalCells = false;
    bool usesAtomics = false;
    bool canRunTwice = true;   ///< False when it has effects that cannot be undone, such as printf.
    bool mayNotBuild = false;  ///< Clang finds an error in its text.
    CoverageMap coverage;
    std::vector<Probe> probes;
    SurveyPlan survey;
};

/// A race site has two slots in the log, for errors and for warnings.
inline std::size_t slotCount(const CheckedSource& source) {
    return source.sites.size() + 2 * source.raceSites.size();
}

/// How much there is to check in a kernel and the functions that it calls, counted in accesses.
struct KernelWeight {
    double checks = 0;  ///< In its text, with every call inlined.
    double steps = 0;   ///< A guess of how many one work-item runs.
};

struct InstrumentResponse {
    ProgramDescription description;
    std::vector<KernelWeight> weights;  ///< For each kernel of the description.
    CheckedSource checked;
    std::optional<KernelSlice> slice;
    std::optional<KernelOutline> outline;
    VariableHome home;  ///< Comes with a description.
    /// The hash of each file that was found on disk, and nothing for each path that was tried in vain.
    std::map<std::string, std::string> dependencies;
    /// By unit, what the driver must be asked before the request can be answered; see DriverMacros.
    std::map<unsigned, std::set<std::string>> macroQuestions;
};

}  // namespace clcheck
