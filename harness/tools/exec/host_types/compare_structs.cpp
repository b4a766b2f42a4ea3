#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <string_view>
#include <vector>

#include "core/data/scalar_match.hpp"
#include "core/support/text.hpp"
#include "tools/exec/host_types/type_mismatch.hpp"

namespace clcheck {
namespace {

std::size_t bytesOf(const Field& field) {
    return field.count * field.type.size();
}

bool mayHoldAnything(const Field& field) {
    return field.isOverlaid || (sizeOf(field.type.scalar) == 1 && bytesOf(field) > 1);
}

/// Such as `pos.x` in `pos`.
bool isNamedWithin(const Field& part, const Field& whole) {
    return part.name.starts_with(whole.name + ".") || part.name.starts_with(whole.name + "[");
}

std::string typeOfMember(const Field& field) {
    return field.count == 1 || field.isOverlaid ? field.spelling : fmt::format("{}[{}]", field.spelling, field.count);
}

std::string_view withoutTag(std::string_view spelling) {
    return spelling.substr(spelling.rfind(' ') + 1);
}

struct MemberPair {
    const Field* host = nullptr;
    const Field* kernel = nullptr;

    [[nodiscard]] bool differsInType() const {
        return !mayHoldAnything(*host) && !mayHoldAnything(*kernel) &&
               typesDisagree(host->type.scalar, kernel->type.scalar);
    }
    [[nodiscard]] bool differs() const {
        const bool isPart = isNamedWithin(*host, *kernel) || isNamedWithin(*kernel, *host);
        return host->offset != kernel->offset || differsInType() || (!isPart && bytesOf(*host) != bytesOf(*kernel));
    }
};

class StructComparison {
public:
    StructComparison(const TypeMeeting& meeting, const HostVariable& host)
        : meeting_(meeting), variable_(host), host_(host.type.element), kernel_(meeting.parameter.type) {}

    std::optional<TypeMismatch> run() {
        const bool isByName = pairByName();
        const bool isSameSize = host_.size == kernel_.size;
        const bool isNamesake = withoutTag(host_.spelling) == withoutTag(kernel_.spelling);
        const bool isMeantAlike = isByName || isNamesake;
        const std::optional<MemberPair> clash = firstClash();
        if (!isByName && !clash && (isSameSize || host_.fields.size() != kernel_.fields.size()) && !isNamesake) {
            return std::nullopt;
        }
        if (!isByName) {
            pairByPosition();
        }
        const bool isMoved = std::ranges::any_of(pairs_, [](const MemberPair& pair) {
            return pair.kernel->use != ValueUse::None && pair.host->offset != pair.kernel->offset;
        });
        const bool isRetyped = std::ranges::any_of(pairs_, [&](const MemberPair& pair) { return spoilsValue(pair); });
        const bool stepsApart = !isSameSize && meeting_.data.size > host_.size && meeting_.bufferSize != 0;
        // Members of one type in another order may only be named otherwise.
        const bool isReordered = isMoved && isSameSize && !clash;
        if (isReordered ? !isByName : !isMoved && !isRetyped && !stepsApart && !clash) {
            return std::nullopt;
        }
        const bool isMultiple = host_.size % kernel_.size == 0 || kernel_.size % host_.size == 0;
        const bool isSpoilt = (isMoved && !isReordered) || isRetyped || (stepsApart && (isNamesake || !isMultiple));
        const bool isShownBySize = meeting_.bufferSize % kernel_.size != 0 && !pairs_.empty();
        const auto differing = std::ranges::find_if(pairs_, &MemberPair::differs);
        TypeMismatch mismatch{differing != pairs_.end() ? aboutMembers(*differing)
                                                        : (stepsApart || !clash ? aboutSizes() : aboutMembers(*clash))};
        mismatch.suspect.strength = isMeantAlike || isSpoilt ? Strength::Strong : Strength::Fair;
        mismatch.isCertain = isSpoilt && (isMeantAlike || isShownBySize) &&
                             (meeting_.coversBuffer || meeting_.data.passage == Passage::ByValue || isNamesake);
        return mismatch;
    }

private:
    /// One shared name among many is chance.
    bool pairByName() {
        for (const Field& ofKernel : kernel_.fields) {
            const auto ofHost = std::ranges::find_if(host_.fields, [&](const Field& field) {
                return field.name == ofKernel.name || isNamedWithin(field, ofKernel) || isNamedWithin(ofKernel, field);
            });
            if (ofHost != host_.fields.end() && (pairs_.empty() || pairs_.back().host != &*ofHost)) {
                pairs_.push_back({&*ofHost, &ofKernel});
            }
        }
        return 2 * pairs_.size() >= std::min(kernel_.fields.size(), host_.fields.size());
    }

    void pairByPosition() {
        pairs_.clear();
        for (std::size_t index = 0; index < host_.fields.size() && host_.fields.size() == kernel_.fields.size();
             ++index) {
            pairs_.push_back({&host_.fields[index], &kernel_.fields[index]});
        }
    }

    /// Whether one side gets another number than the other has stored, even at the same offset.
    [[nodiscard]] bool spoilsValue(const MemberPair& pair) const {
        const ValueUse use = pair.kernel->use;
        if (use == ValueUse::None || !pair.differsInType()) {
            return false;
        }
        const bool isRead = meeting_.data.passage == Passage::FromBuffer;
        const Field& stored = isRead ? *pair.kernel : *pair.host;
        const Field& loaded = isRead ? *pair.host : *pair.kernel;
        if (!isFloating(stored.type.scalar) && !isFloating(loaded.type.scalar)) {
            // The first bytes of a wider integer hold its value, and several narrow ones may be packed into one.
            const bool isSingle = bytesOf(loaded) == sizeOf(loaded.type.scalar);
            return bytesOf(stored) != bytesOf(loaded) && !(isSingle && bytesOf(stored) > bytesOf(loaded)) &&
                   !(isRead && meeting_.parameter.isRead);
        }
        if (bytesOf(stored) == bytesOf(loaded)) {
            const auto isNumber = [](Scalar scalar) { return isFloating(scalar) || isSignedInteger(scalar); };
            return use == ValueUse::Computes && isNumber(stored.type.scalar) && isNumber(loaded.type.scalar);
        }
        return true;
    }

    /// Lays the kernel's structs over the host's, and finds a member that it uses over something else.
    [[nodiscard]] std::optional<MemberPair> firstClash() const {
        constexpr std::size_t mostStructs = 16;
        const std::size_t period =
            std::min<std::size_t>({std::lcm(host_.size, kernel_.size), meeting_.data.size, mostStructs * kernel_.size});
        for (std::size_t start = 0; start < period; start += kernel_.size) {
            for (const Field& ofKernel : kernel_.fields) {
                if (ofKernel.use == ValueUse::None || mayHoldAnything(ofKernel) || start + ofKernel.offset >= period) {
                    continue;
                }
                const std::size_t offset = (start + ofKernel.offset) % host_.size;
                const auto ofHost = std::ranges::find_if(
                    host_.fields, [&](const Field& field) { return offset < field.offset + bytesOf(field); });
                const MemberPair pair{ofHost == host_.fields.end() ? &host_.fields.back() : &*ofHost, &ofKernel};
                const bool isInside = offset - pair.host->offset < bytesOf(*pair.host);
                const bool isAligned = (offset - pair.host->offset) % sizeOf(pair.host->type.scalar) == 0;
                if (!isInside || !isAligned || spoilsValue(pair) ||
                    (pair.differsInType() && ofKernel.use == ValueUse::Computes &&
                     isFloating(pair.host->type.scalar) != isFloating(ofKernel.type.scalar))) {
                    return pair;
                }
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] Location placeOf(const Field& member) const {
        const Location& place = member.location.file.empty() ? variable_.declaration : member.location;
        return place.file.empty() ? meeting_.data.call : place;
    }

    [[nodiscard]] std::string sizesInWords() const {
        return fmt::format("the host's `{}` has {}, and the kernel's `{}` has {}", host_.spelling,
                           counted(host_.size, "byte"), kernel_.spelling, grouped(kernel_.size));
    }

    static std::string helpFor(const MemberPair& pair) {
        const Field& ofKernel = *pair.kernel;
        if (ofKernel.spelling == "bool" || ofKernel.spelling == "size_t") {
            return fmt::format("the size of `{}` is the device's choice; use a type of fixed size on both sides",
                               ofKernel.spelling);
        }
        if (pair.differsInType()) {
            return fmt::format("use one type on both sides, such as `cl_{}` on the host", ofKernel.type.name());
        }
        if (ofKernel.type.lanes > 1) {
            return fmt::format("a `{0}` takes {1} bytes and is aligned to as many; use `cl_{0}` on the host",
                               ofKernel.type.name(), ofKernel.type.size());
        }
        return pair.host->offset % sizeOf(pair.host->type.scalar) != 0
                   ? "the host's struct is packed; pack both or neither"
                   : "give both structs the same members in the same order";
    }

    [[nodiscard]] Suspect aboutMembers(const MemberPair& pair) const {
        const auto inWords = [](const Field& field) {
            return fmt::format("`{} {}` takes {} at offset {}", typeOfMember(field), field.name,
                               counted(bytesOf(field), "byte"), grouped(field.offset));
        };
        Suspect suspect{
            .message = fmt::format("the host lays out `{}` otherwise than the kernel: its {}, and the kernel's {}",
                                   meeting_.parameter.name, inWords(*pair.host), inWords(*pair.kernel)),
            .location = placeOf(*pair.host),
            .help = helpFor(pair),
            .evidence = {Note::pointingAt(pair.kernel->location, "the kernel's member is declared here")}};
        if (host_.size != kernel_.size) {
            suspect.evidence.insert(suspect.evidence.begin(), {sizesInWords()});
        }
        return suspect;
    }

    [[nodiscard]] Suspect aboutSizes() const {
        const auto surplus = std::ranges::find_if(host_.fields, [&](const Field& field) {
            return std::ranges::count(pairs_, &field, &MemberPair::host) == 0 && field.offset >= kernel_.size;
        });
        return {
            .message = fmt::format("the elements of `{}` have two sizes: {}", meeting_.parameter.name, sizesInWords()),
            .location = placeOf(surplus == host_.fields.end() ? host_.fields.back() : *surplus),
            .help = "give both structs the same members and the same alignment, which pads a struct's end",
            .evidence = {
                Note::pointingAt(kernel_.fields.back().location, "the kernel's last member is declared here")}};
    }

    const TypeMeeting& meeting_;
    const HostVariable& variable_;
    const ValueType& host_;
    const ValueType& kernel_;
    std::vector<MemberPair> pairs_;
};

}  // namespace

std::optional<TypeMismatch> compareStructs(const TypeMeeting& meeting, const HostVariable& host) {
    const auto isUsed = [](const Field& field) { return field.use != ValueUse::None && !field.isOverlaid; };
    if (meeting.parameter.isCast || std::ranges::none_of(meeting.parameter.type.fields, isUsed) ||
        host.type.element.size == 0 || meeting.parameter.type.size == 0) {
        return std::nullopt;
    }
    return StructComparison(meeting, host).run();
}

}  // namespace clcheck
