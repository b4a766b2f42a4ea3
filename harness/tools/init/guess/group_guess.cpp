#include <algorithm>
#include <bit>

#include "tools/init/guess/case_guess.hpp"

namespace clcheck::init {
namespace {

constexpr std::int64_t smallestSide = 2;
constexpr std::int64_t largestUsualGroup = 256;

/// The side of the group that a kernel's tiles and arrays are made for.
class SideFinder {
public:
    SideFinder(CaseGuess& guess, std::size_t axis) : guess_(guess), axis_(axis) {
        for (const Layout& layout : guess.layouts) {
            for (const Dimension& dimension : layout.dimensions) {
                noteTerms(dimension.terms, dimension, layout.access->parameter < 0 ? &layout : nullptr);
            }
        }
    }

    /// 0 where any would do.
    [[nodiscard]] std::int64_t side() const {
        // An array that is also indexed off the id has a halo or padding.
        const bool isPadded = hasHalo_ || room_ % 2 != 0;
        const auto room = static_cast<std::int64_t>(isPadded ? std::bit_floor(static_cast<std::uint64_t>(room_))
                                                             : static_cast<std::uint64_t>(room_));
        if (tile_ != 0) {
            return room_ == 0 || tile_ <= room_ ? tile_ : room;
        }
        return std::min(room != 0 ? room : tested_, largestUsualGroup);
    }

    /// The scalar that takes the place of a tile's size, as in `get_group_id(0) * block + get_local_id(0)`.
    std::string scalar;

private:
    static void lower(std::int64_t& known, std::int64_t side) {
        known = side >= smallestSide && (known == 0 || side < known) ? side : known;
    }

    [[nodiscard]] bool isOwnId(const Term& term) const {
        return term.sort == Term::Sort::LocalId && term.axis == axis_;
    }

    /// `array` is set where the terms index one of a fixed size.
    void noteTerms(const std::vector<Term>& terms, const Dimension& dimension, const Layout* array) {
        for (const Term& term : terms) {
            const bool isOfId = term.parts.size() == 1 && isOwnId(term.parts.front()) && term.divisor == 1;
            if (isOwnId(term) && term.stride.number()) {
                noteId(*term.stride.number(), terms, dimension, array);
            } else if (term.sort == Term::Sort::Counter && isOfId) {
                lower(tile_, term.increase.over(term.parts.front().stride).value_or(0).number().value_or(0));
            } else if (isOfId && array != nullptr && term.isLimited) {
                tested_ = std::max(tested_, (*term.high + 1).number().value_or(0) > 64 ? term.high->addend() + 1 : 0);
            } else if (term.divisor == 1 && term.sort == Term::Sort::Composite) {
                noteTerms(term.parts, {.offset = term.partsOffset}, nullptr);
            }
        }
    }

    void noteId(std::int64_t stride, const std::vector<Term>& terms, const Dimension& dimension, const Layout* array) {
        const std::int64_t offset = dimension.offset.number().value_or(1);
        std::int64_t left = array == nullptr ? 0
                                             : static_cast<std::int64_t>(array->access->objectSize) / array->granule /
                                                   dimension.stride.number().value_or(INT64_MAX);
        hasHalo_ = hasHalo_ || (array != nullptr && offset != 0);
        for (const Term& other : terms) {
            const bool isCounter = other.sort == Term::Sort::Counter;
            const std::int64_t step = (isCounter ? other.stride * other.increase : other.stride).number().value_or(0);
            if (other.sort == Term::Sort::GroupId && other.axis == axis_) {
                lower(tile_, step / stride);
                // As in a reduction that adds two elements as it loads them.
                lower(tile_, offset > 0 && step % offset == 0 && step / offset <= 4 && offset / stride > 8
                                 ? offset / stride
                                 : 0);
            } else if (step > 2 * stride && step % stride == 0 && (isCounter || other.sort == Term::Sort::LocalId)) {
                lower(room_, step / stride);
            } else if (isCounter && step == stride && array != nullptr) {
                hasHalo_ = true;
                left -= step * other.high.value_or(0).number().value_or(0);
            }
        }
        lower(room_, (left - (2 * offset >= left ? offset : 0)) / stride);
        if (dimension.length != 0 && dimension.stride == 1 && stride == 1 && terms.size() == 1) {
            noteScalar(dimension.length);
        }
    }

    void noteScalar(const Size& length) {
        const std::string name = length.name();
        if (guess_.param(name) != nullptr && !guess_.remarks.exactLimits.contains(name) &&
            classifyName(name) != SizeName::Pitch) {
            scalar = name;
        }
    }

    CaseGuess& guess_;
    std::size_t axis_;
    std::int64_t tile_ = 0;    ///< How far a step of the group, or of a loop that it shares, moves an index.
    std::int64_t room_ = 0;    ///< How many ids an array or a row has room for.
    std::int64_t tested_ = 0;  ///< How many ids fill an array, where a test keeps further ones out.
    bool hasHalo_ = false;
};

}  // namespace

void guessGroup(CaseGuess& guess) {
    const KernelSignature& kernel = guess.kernel;
    const auto& required = kernel.requiredGroupSize;
    guess.readLayouts();
    for (std::size_t axis = 1; axis < 3; ++axis) {
        const AxisUse use = axis < kernel.ids.axes.size() ? kernel.ids.axes[axis] : AxisUse{};
        if (use.tellsGroupsApart || use.asksLocalId || (!required.empty() && required[axis] > 1)) {
            guess.dimensions = axis + 1;
        }
    }
    guess.needsGroups = !required.empty() || kernel.effects.dependsOnGroupSize;
    std::array<std::int64_t, 3> sides{};
    std::vector<std::pair<std::string, std::size_t>> scalars;
    for (std::size_t axis = 0; axis < guess.dimensions; ++axis) {
        const SideFinder finder(guess, axis);
        sides.at(axis) = required.empty() ? finder.side() : static_cast<std::int64_t>(required[axis]);
        scalars.emplace_back(finder.scalar, axis);
    }
    const std::int64_t fixed = std::ranges::max(sides);
    guess.localReason =
        !required.empty() ? "as the kernel requires" : (fixed != 0 ? "from the kernel's tiles and arrays" : "");
    guess.group = fixed != 0 ? Size(1) : guess.addParam("group", ParamRole::Group, "");
    for (std::size_t axis = 0; axis < sides.size(); ++axis) {
        const bool asksId = axis < kernel.ids.axes.size() && kernel.ids.axes[axis].asksLocalId;
        const Size usual =
            fixed == 0 ? guess.group : Size(asksId && axis < 2 && fixed * fixed <= largestUsualGroup ? fixed : 1);
        guess.symbols.axes.at(axis).local =
            sides.at(axis) != 0 ? sides.at(axis) : (axis < guess.dimensions ? usual : 1);
    }
    for (const auto& [name, axis] : scalars) {
        if (GuessedParam* scalar = guess.param(name)) {
            scalar->follows = guess.symbols.axes.at(axis).local;
            scalar->reason = "the local id runs along it";
        }
    }
}

}  // namespace clcheck::init
