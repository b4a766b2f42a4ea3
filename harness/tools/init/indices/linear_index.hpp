#pragma once

#include <array>
#include <functional>

#include "core/protocol/index_formula.hpp"
#include "tools/init/indices/size.hpp"

namespace clcheck::init {

/// A buffer, or one field of its structs, whose contents reach an address.
struct Contents {
    int parameter = -1;
    std::string field;

    bool operator==(const Contents&) const = default;
    bool operator<(const Contents& other) const {
        return std::tie(parameter, field) < std::tie(other.parameter, other.field);
    }
};

/// In rising order of how much each asks of the contents.
enum class ContentsUse {
    Size,    ///< They are loaded from a fixed place, and serve as a scalar would.
    Length,  ///< They start or end a loop.
    Index,
    Offsets,  ///< One element starts a loop and another ends it.
};

/// One summand of an index: something that varies within the launch, times its stride.
struct Term {
    enum class Sort { GlobalId, GroupId, LocalId, Counter, Loaded, Composite };

    Sort sort = Sort::Composite;
    std::size_t axis = 0;
    Size stride = 1;
    Size low = 0;
    std::optional<Size> high;  ///< With `i <= n` read as `i < n`, so that no size grows to fit that mistake.
    Size step = 1;             ///< All its values are multiples of this.
    bool isLimited = false;    ///< `high` is a limit that the kernel states.
    bool isTested = false;     ///< By a test or a loop, and not by clamping.
    Size increase = 0;         ///< Of a counter.
    Contents contents;
    Size loadedAt = 0;  ///< The fixed part of a load's address.
    /// A composite is `(parts + partsOffset) / divisor`. A counter starts so.
    std::vector<Term> parts;
    Size partsOffset = 0;
    Size divisor = 1;

    bool operator==(const Term&) const = default;
};

struct LinearIndex {
    std::vector<Term> terms;
    Size offset;
};

/// What stands for the launch, the scalars and the contents. A name that starts with '_' is still to be guessed.
struct Symbols {
    struct Axis {
        Size local = 1;
        Size groups = 1;
        Size global = 1;
        Size ids = 1;  ///< The global ids that have work to do.
    };

    std::array<Axis, 3> axes;
    std::map<int, std::string> scalars;
    std::set<std::string> lastIndices;  ///< The scalars, such as a radius, up to which `<=` is the usual test.
    /// For a parameter and a load's offset and size. Empty unless that is an integer of the buffer's own type.
    std::function<std::optional<Contents>(int, std::int64_t, std::int64_t)> contentsAt;
    std::function<Size(const Contents&)> largestOf;
};

/// What formulas show beside their indices.
struct IndexRemarks {
    std::map<Contents, ContentsUse> uses;
    std::vector<std::pair<Size, Size>> divisions;  ///< Of sizes.
    std::set<std::string> extents;                 ///< The names in limits.
    std::set<std::string> exactLimits;             ///< Those that are a limit by themselves.
    std::set<std::string> parts;                   ///< Those that divide a local id or loaded data.
    std::set<std::string> shares;                  ///< Those by which a loop steps or a size is divided.
};

LinearIndex readIndex(const IndexFormula& formula, const Symbols& symbols, IndexRemarks& remarks);

/// Takes the terms that make up a tested sum together, as `start + x` in `row * n + start + x` under `start + x < n`.
void applyTest(const Term& tested, LinearIndex& index);

/// Empty where a term has no known end.
std::optional<Size> highestOf(const std::vector<Term>& terms);

/// The terms and all their parts, each with its stride and its divisor in the whole.
std::vector<Term> partsOf(const std::vector<Term>& terms);

}  // namespace clcheck::init
