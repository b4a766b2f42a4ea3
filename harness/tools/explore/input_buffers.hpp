#pragma once

#include <set>

#include "engine/recording/recording.hpp"
#include "tools/explore/search_space.hpp"
#include "tools/explore/trial.hpp"

namespace clcheck {

/// How far a number may go from what the case shows.
enum class Reach {
    Shown,    ///< The range and the order that the case states, or else that its data has.
    Ordered,  ///< Unless the case states a range: any number that keeps the order.
    Free,     ///< Unless the case states what is legal: any number.
};

/// The first contents of a buffer as numbers, and what a search may put in their place.
class InputBuffer {
public:
    /// `recipe` is what the case states of legal contents, if anything. `pinned` is its `put`, such as a terminator.
    InputBuffer(RecordedBuffer buffer, const Generated* recipe, ContentsPatch pinned, const Recording& recording);

    [[nodiscard]] const std::string& name() const { return buffer_.name; }
    [[nodiscard]] const ElementLayout& element() const { return buffer_.element; }
    [[nodiscard]] std::size_t count() const { return buffer_.byteCount / element().size * element().slots.size(); }
    [[nodiscard]] Scalar typeAt(std::size_t index) const {
        return element().slots[index % element().slots.size()].scalar;
    }
    [[nodiscard]] Number at(std::size_t index, const ContentsPatch& patch = {}) const;
    /// At most so many.
    [[nodiscard]] std::vector<std::byte> bytesWith(const ContentsPatch& patch, std::size_t most) const;

    /// Whether the case says what is legal. If not, its data is only a sample.
    [[nodiscard]] bool isStated() const { return isStated_; }
    [[nodiscard]] bool canChange() const;
    /// Whether its numbers stay in ascending order only because the sample's are.
    [[nodiscard]] bool keepsOrderOfSample() const;
    /// Whether a kernel may be meant to take any contents: they are bytes, or it has found a magic number in them.
    [[nodiscard]] bool isEncoded(const ContentsPatch& patch, const std::vector<Comparison>& comparisons) const;

    /// Empty for a number that must stay.
    [[nodiscard]] std::optional<NumberRange> legalAt(std::size_t index, const ContentsPatch& patch, Reach reach) const;
    /// Rounds the number to the type. False, and nothing changes, unless it is legal.
    bool put(std::size_t index, Number number, ContentsPatch& patch, Reach reach) const;
    [[nodiscard]] bool allows(const ContentsPatch& patch, Reach reach) const;

private:
    struct SlotRule {
        std::optional<NumberRange> range;  ///< Empty where the numbers stay.
        bool isSorted = false;
        bool keepsEnds = false;
    };

    [[nodiscard]] bool isPadding(std::size_t index) const;
    [[nodiscard]] SlotRule shownBy(const std::string& field) const;
    [[nodiscard]] SlotRule statedBy(const Pattern& pattern, const NumberSlot& slot, const Recording& recording) const;

    RecordedBuffer buffer_;
    bool isStated_;
    ContentsPatch pinned_;
    std::vector<SlotRule> rules_;  ///< By slot.
};

/// Those of an input that a search may change, without the search's own patches.
class InputBuffers {
public:
    /// There are none without `signatures`, or when the input does not fit the case's data.
    InputBuffers(const SearchSpace& space, const Overrides& input, const std::vector<KernelSignature>* signatures);

    [[nodiscard]] const std::vector<InputBuffer>& all() const { return buffers_; }
    [[nodiscard]] const InputBuffer* find(const std::string& name) const;
    /// For patches that were made for other sizes or contents.
    void dropIllegalPatches(Overrides& input) const;

private:
    void gather(const SearchSpace& space, Overrides unpatched, const std::vector<KernelSignature>& signatures);

    std::vector<InputBuffer> buffers_;
};

/// Empty where the input has none.
const ContentsPatch& patchOf(const Overrides& input, const InputBuffer& buffer);
/// An empty one is taken away.
Overrides withPatch(Overrides input, const InputBuffer& buffer, ContentsPatch patch);

/// Whether a number is too odd to be a count, a flag or the usual mark for "none".
bool looksLikeMagic(Number number);

}  // namespace clcheck
