#include <fmt/core.h>

#include <algorithm>

#include "cases/read/image_format.hpp"
#include "tools/init/guess/case_guess.hpp"
#include "tools/init/skeleton.hpp"

namespace clcheck::init {
namespace {

Size volumeOf(const GuessedBuffer& buffer) {
    Size volume = buffer.pitch.value_or(buffer.shape.back());
    for (std::size_t index = 0; index + 1 < buffer.shape.size(); ++index) {
        volume = volume * buffer.shape[index];
    }
    return volume;
}

bool hasOpenEnd(const Term& term) {
    return !term.high;
}

class BufferGuess {
public:
    BufferGuess(CaseGuess& guess, int number) : guess_(guess), number_(number), layouts_(guess.layoutsOf(number)) {}

    /// The largest that an access asks for. It has no shape when none tells.
    [[nodiscard]] GuessedBuffer largest() const {
        GuessedBuffer best;
        bool isBlind = false;
        const auto rank = [&](const GuessedBuffer& buffer) {
            const std::int64_t volume = valueOf(volumeOf(buffer));
            return std::tuple(volume, buffer.shape.size() > 1, valueOf(buffer.shape.front()), buffer.shape.size());
        };
        for (const Layout* layout : layouts_) {
            const GuessedBuffer own = shapeFor(*layout);
            isBlind = isBlind || own.isBlind || own.shape.empty();
            const bool isSound = !own.shape.empty() && std::ranges::all_of(own.shape, [&](const Size& size) {
                return isSettled(size) && valueOf(size) > 0;
            });
            best = isSound && (best.shape.empty() || rank(own) > rank(best)) ? own : best;
        }
        const Parameter& parameter = guess_.kernel.parameters.at(static_cast<std::size_t>(number_));
        best.reason = isBlind ? "" : best.reason;
        best.isBlind = isBlind || (best.shape.empty() && (parameter.isRead || parameter.isWritten));
        if (!best.isBlind && !best.shape.empty() && passesInventedSize(volumeOf(best))) {
            best.isBlind = true;
            best.reason = "the kernel goes further, but states no size";
        }
        return best;
    }

private:
    [[nodiscard]] std::int64_t valueOf(const Size& size) const { return size.at(guess_.values); }

    /// Where no scalar gives the size, a host that passes a longer buffer is as likely as a mistake.
    [[nodiscard]] bool passesInventedSize(const Size& volume) const {
        const auto isScalar = [&](const auto& scalar) { return volume.names().contains(scalar.second); };
        return std::ranges::none_of(guess_.symbols.scalars, isScalar) &&
               std::ranges::any_of(layouts_, [&](const Layout* layout) {
                   return !layout->access->isLocal && std::cmp_equal(layout->granule, layout->access->elementSize) &&
                          std::ranges::none_of(layout->flat.terms, &Term::isLimited) &&
                          valueOf(layout->flat.reach().value_or(0)) > valueOf(volume);
               });
    }

    /// Three neighbours in a row from the index itself upwards are a window, for which the host pads the buffer.
    [[nodiscard]] bool hasHalo() const {
        std::set<std::int64_t> offsets;
        for (const Layout* layout : layouts_) {
            offsets.insert(layout->dimensions.size() == 1 && layout->flat.terms.size() == 1 &&
                                   layout->flat.terms[0].stride == 1 && layout->flat.terms[0].step == 1 &&
                                   (layout->flat.terms[0].high.value_or(0) + 1).isProduct()
                               ? layout->flat.offset.number().value_or(-1)
                               : -1);
        }
        return *offsets.begin() == 0 && offsets.contains(1) && offsets.contains(2);
    }

    [[nodiscard]] bool holdsOffsets() const {
        return std::ranges::any_of(guess_.remarks.uses, [&](const auto& use) {
            return use.first.parameter == number_ && use.second == ContentsUse::Offsets;
        });
    }

    /// Rows that the kernel itself makes longer or shorter than what its ids cover show that the other sizes are too.
    [[nodiscard]] bool isPadded(const Dimension& dimension) const {
        const auto row = guess_.rowsOfPitches.find(dimension.length.name());
        return dimension.length.summands().size() > 1 ||
               (row != guess_.rowsOfPitches.end() && row->second.summands().size() > 1);
    }

    /// Whether it leaves its row for a reason that is no mistake: a base, or a tile that is wider than the guessed row.
    [[nodiscard]] bool passesRow(const Dimension& dimension) const {
        const auto size = dimension.naturalSize(guess_.group);
        const auto isBase = [&](const std::string& name) {
            return guess_.param(name) != nullptr && guess_.param(name)->role == ParamRole::Offset;
        };
        return dimension.length != 0 && size && valueOf(*size) > valueOf(dimension.length) &&
               (std::ranges::any_of(dimension.offset.names(), isBase) ||
                ((size->number() || size->names() == guess_.group.names()) && !dimension.length.number()));
    }

    /// Where the kernel keeps an index below `n`, one that reaches `n`, as `n - i` and `min(i, n)` do, is a mistake.
    [[nodiscard]] Size withoutExcess(const Size& size) const {
        const Size counted = size - 1;
        const auto isCount = [&](const std::string& name) { return guess_.remarks.exactLimits.contains(name); };
        return counted.isProduct() && std::ranges::all_of(counted.names(), isCount) ? counted : size;
    }

    [[nodiscard]] GuessedBuffer shapeFor(const Layout& layout) const {
        const auto& dimensions = layout.dimensions;
        const auto isSo = [&](auto test) {
            return std::ranges::any_of(dimensions, [&](const Dimension& one) { return (this->*test)(one); });
        };
        const bool isFlat = layout.access->isLocal || isSo(&BufferGuess::passesRow);
        const bool isExact = isFlat || isSo(&BufferGuess::isPadded) || holdsOffsets() || hasHalo();
        const Dimension& slowest = isFlat && layout.flat.reach() ? layout.flat : dimensions.front();
        const auto size = isExact ? slowest.reach() : slowest.naturalSize(guess_.group);
        if (!size) {
            return {};
        }
        GuessedBuffer buffer{.shape = {isExact || slowest.terms.empty() ? *size : withoutExcess(*size)},
                             .reason = hasHalo() ? "with room for the neighbours that are read" : ""};
        for (std::size_t index = 1; index < dimensions.size() && &slowest != &layout.flat; ++index) {
            addDimension(dimensions[index], index + 1 == dimensions.size(), buffer);
        }
        const auto elementSize = static_cast<std::int64_t>(layout.access->elementSize);
        if (layout.access->isLocal || layout.granule != elementSize) {
            buffer.shape = {
                Size::quotient(volumeOf(buffer) * layout.granule, layout.access->isLocal ? 1 : elementSize, true)};
            buffer.pitch.reset();
        }
        return buffer;
    }

    void addDimension(const Dimension& dimension, bool isLast, GuessedBuffer& buffer) const {
        buffer.isBlind =
            buffer.isBlind || (dimension.terms.size() > 1 && std::ranges::any_of(dimension.terms, hasOpenEnd));
        const std::string stride = dimension.length.name();
        const Size covered = dimension.naturalSize(guess_.group).value_or(dimension.length);
        const auto row = guess_.rowsOfPitches.find(stride);
        buffer.shape.push_back(dimension.length);
        if (isLast && row != guess_.rowsOfPitches.end() && classifyName(stride) == SizeName::Pitch) {
            buffer.pitch = std::exchange(buffer.shape.back(), row->second);
        } else if (row == guess_.rowsOfPitches.end() && !stride.empty() && !covered.name().empty() &&
                   covered != dimension.length) {
            // Of two sizes that cannot both be right, the smaller lets the mistake show.
            buffer.shape.back() = valueOf(covered) < valueOf(dimension.length) ? covered : dimension.length;
            buffer.reason =
                fmt::format("its rows are {} apart, but the index along them goes up to {}", stride, covered.text());
        }
    }

    CaseGuess& guess_;
    int number_;
    std::vector<const Layout*> layouts_;
};

std::vector<Size> shapeOfImage(CaseGuess& guess, const Parameter& image) {
    std::vector<Size> shape(imageRank(image.type.spelling), 2);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (axis < guess.extents.size() && !guess.extents[axis].number()) {
            shape[shape.size() - 1 - axis] = guess.extents[axis];
        } else if (axis < 2) {
            shape[shape.size() - 1 - axis] = std::array{64, 48}.at(axis);
        }
    }
    return shape;
}

}  // namespace

void guessBuffers(CaseGuess& guess) {
    Size usual = 1;
    Size groupVolume = 1;
    for (const Symbols::Axis& axis : guess.symbols.axes) {
        usual = usual * axis.ids;
        groupVolume = groupVolume * axis.local;
    }
    const Size items = usual;
    const auto& parameters = guess.kernel.parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const Parameter& parameter = parameters[index];
        const auto number = static_cast<int>(index);
        if (parameter.kind == ParameterKind::Image) {
            guess.buffers[number] = {.shape = shapeOfImage(guess, parameter),
                                     .role = guessRole(parameter),
                                     .reason = "as large as the launch",
                                     .isBlind = true};
        } else if (parameter.kind == ParameterKind::Buffer || parameter.kind == ParameterKind::Local) {
            GuessedBuffer& buffer = guess.buffers[number] = BufferGuess(guess, number).largest();
            buffer.role = guessRole(parameter);
            if (parameter.kind == ParameterKind::Buffer && !buffer.shape.empty() &&
                volumeOf(buffer).at(guess.values) > usual.at(guess.values)) {
                usual = volumeOf(buffer);
            }
        }
    }
    for (auto& [number, buffer] : guess.buffers) {
        const Parameter& parameter = parameters.at(static_cast<std::size_t>(number));
        const bool isLocal = parameter.kind == ParameterKind::Local;
        const Size fallback =
            isLocal ? groupVolume * static_cast<std::int64_t>(std::max<std::size_t>(parameter.type.size, 1))
                    : (buffer.isBlind ? usual : items);
        const bool isOpen = buffer.isBlind && buffer.reason.empty();
        if (buffer.shape.empty() || (isOpen && volumeOf(buffer).at(guess.values) < fallback.at(guess.values))) {
            buffer.shape = {fallback};
            buffer.pitch.reset();
        }
        buffer.reason = isOpen ? "its index could not be followed" : buffer.reason;
    }
    for (const auto& [number, buffer] : guess.buffers) {
        if (parameters.at(static_cast<std::size_t>(number)).kind == ParameterKind::Buffer) {
            guessContents(guess, number);
        }
    }
}

}  // namespace clcheck::init
