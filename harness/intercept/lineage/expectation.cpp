#include "intercept/lineage/expectation.hpp"

#include <fmt/core.h>

#include <cstring>

#include "cases/write/infer/stored_shape.hpp"
#include "core/support/error.hpp"
#include "core/support/text.hpp"
#include "intercept/capture/capture_expectation.hpp"
#include "intercept/layer/settings.hpp"
#include "intercept/layer/shared_model.hpp"
#include "intercept/lineage/expected_values.hpp"
#include "intercept/lineage/record_lineage.hpp"
#include "intercept/lineage/traced_data.hpp"
#include "intercept/non_finite/sightings.hpp"
#include "intercept/process/call_stack.hpp"

namespace clcheck::layer {
namespace {

Span readableSpan(const void* pointer, std::size_t bytes, std::string_view name) {
    const Span span{host::addressOf(pointer), saturatingSum(host::addressOf(pointer), bytes)};
    if (pointer == nullptr) {
        throw Error(fmt::format("`{}` is a null pointer", name));
    }
    const Model model;
    if (!model->memory.isReadable(span)) {
        throw Error(fmt::format("the {} of `{}` are not all memory that can be read", counted(bytes, "byte"), name));
    }
    const auto block = model->memory.blockAt(span.begin);
    if (block && span.end > block->span.end + (block->mayOwnSlack ? block->slack : 0)) {
        throw Error(fmt::format("`{}` has only {}, and not {}", name, counted(block->span.end - span.begin, "byte"),
                                grouped(bytes)));
    }
    return span;
}

/// Empty when the type is known.
std::string whyTypeIsUnknown(const DataOrigin& origin, const Parameter* parameter) {
    if (origin.pieces.empty()) {
        return origin.overwritten ? "the host has changed them after the read"
                                  : "they have not come from a buffer as they are";
    }
    if (origin.main()->lineage.hasSeveralTypes) {
        return "kernels have stored several types in their buffer";
    }
    if (parameter == nullptr) {
        return "no checked kernel has had their buffer";
    }
    const bool isUntyped = parameter->kind == ParameterKind::Buffer &&
                           (parameter->type.size == 0 || (parameter->type.size == 1 && parameter->isCast));
    return isUntyped ? fmt::format("the kernel casts `{}` to other types", parameter->name) : "";
}

/// Elements count from the start of the data, so a part must not pass for the buffer.
std::string suffixOfPart(const DataOrigin& origin, const RecordedBuffer& data) {
    const auto isInPlace = [](const DeliveredPiece& piece) {
        return piece.bytes.begin == piece.offset + piece.delivery->lineage.argumentStart;
    };
    if (std::ranges::all_of(origin.pieces, isInPlace)) {
        return {};
    }
    const DeliveredPiece& first = origin.pieces.front();
    const std::size_t start = first.offset + first.delivery->lineage.argumentStart;
    const bool isOneRun =
        origin.pieces.size() == 1 && first.bytes.begin > start && (first.bytes.begin - start) % data.element.size == 0;
    return isOneRun ? fmt::format("-from-{}", (first.bytes.begin - start) / data.element.size) : "-part";
}

void noteOrigin(Finding& mismatch, const DataOrigin& origin, std::size_t bytes) {
    const Delivery* delivery = origin.main();
    if (origin.isPartlyForgotten) {
        mismatch.notes.push_back({"it cannot be traced, since only the latest reads and maps are remembered"});
        return;
    }
    if (delivery == nullptr) {
        mismatch.notes.push_back(
            {"no read or map of a buffer is known to have given this data as it is, so it cannot be traced"});
        return;
    }
    std::size_t delivered = 0;
    for (const DeliveredPiece& piece : origin.pieces) {
        delivered += piece.bytes.size();
    }
    if (delivered == bytes && delivery->lineage.isComputed) {
        return;
    }
    const std::string words =
        origin.pieces.empty() ? "the data has changed since it came from {}, so it cannot be traced"
        : delivered == bytes
            ? "the data comes from {}"
            : fmt::format("only {} of its {} come from {{}}", grouped(delivered), counted(bytes, "byte"));
    mismatch.notes.push_back({fmt::format(fmt::runtime(words), delivery->function), delivery->site});
}

/// Without the model, nothing is known of the memory, and the layer has not joined the session yet.
int checkBeforeOpenCl(const clcheck_expectation& expectation) {
    const auto session = inheritedSession();
    if (session && (expectation.flags & CLCHECK_ONLY_BUFFERS) == 0) {
        const Location site =
            host::placeholderOfLine(expectation.file == nullptr ? "" : expectation.file, expectation.line);
        saveUnmetExpectation(
            *session,
            {.site = site,
             .finding = findingOf(Rule::UncomparedExpectation, site,
                                  "this expectation is not compared: it comes before the first OpenCL call")});
    }
    return CLCHECK_NOT_COMPARED;
}

class ExpectationCheck {
public:
    explicit ExpectationCheck(const clcheck_expectation& expectation) : expectation_(expectation) {}

    /// Throws Error for one that cannot be read.
    int run() {
        if (expectation_.bytes == 0) {
            return leaveUncompared("it names no bytes");
        }
        const DataOrigin origin =
            originOfData(readableSpan(expectation_.actual, expectation_.bytes, "actual"), isOnlyForBuffers());
        if (origin.pieces.empty() && isOnlyForBuffers()) {
            return CLCHECK_NOT_COMPARED;
        }
        if (expectation_.dimensions != 0) {
            readableSpan(expectation_.shape, saturatingProduct(expectation_.dimensions, sizeof(std::size_t)), "shape");
        }
        const auto parameter = typedParameterOf(origin.main());
        const std::string unknown =
            expectation_.type != nullptr ? "" : whyTypeIsUnknown(origin, parameter ? &*parameter : nullptr);
        if (!unknown.empty()) {
            requireExpected(expectation_.bytes);
            return std::memcmp(expectation_.actual, expectation_.expected, expectation_.bytes) == 0
                       ? countAsMet()
                       : leaveUncompared("the bytes differ, but their type is not known, since " + unknown);
        }
        RecordedBuffer data = describeExpected(expectation_, parameter ? &*parameter : nullptr);
        data.name += suffixOfPart(origin, data);
        requireExpected(expectedBytesOf(expectation_, data));
        if (!origin.pieces.empty()) {
            describeForTrace(*origin.main(), data);
        }
        Compared compared = compareWithExpected(expectation_, data);
        if (!compared.mismatch) {
            return expectation_.type == nullptr && mayDifferAsIntegers(compared.output)
                       ? leaveUncompared(
                             fmt::format("the data agrees as `{}`, but the bytes that differ look like integers",
                                         data.element.name))
                       : countAsMet();
        }
        leaveMismatch(origin, std::move(data), std::move(compared));
        return CLCHECK_DIFFERS;
    }

    void leave(Finding finding) const {
        finding.location = site();
        saveUnmetExpectation(settings().session, {.site = site(), .finding = std::move(finding)});
    }

    [[nodiscard]] bool isOnlyForBuffers() const { return (expectation_.flags & CLCHECK_ONLY_BUFFERS) != 0; }

private:
    /// The program may have no debug information, and may run in another folder than its compiler did.
    [[nodiscard]] Location site() const {
        std::error_code isGone;
        return expectation_.file != nullptr && std::filesystem::exists(expectation_.file, isGone)
                   ? host::placeholderOfLine(std::filesystem::absolute(expectation_.file), expectation_.line)
                   : currentCallSite().location();
    }

    void requireExpected(std::size_t bytes) const {
        if (expectation_.expected_bytes != 0 && expectation_.expected_bytes != bytes) {
            throw Error(fmt::format("`expected` has {}, and `actual` calls for {}",
                                    counted(expectation_.expected_bytes, "byte"), grouped(bytes)));
        }
        readableSpan(expectation_.expected, bytes, "expected");
    }

    [[nodiscard]] int countAsMet() const {
        const std::size_t address = host::addressOf(expectation_.actual);
        withdrawSightingsOf({address, address + expectation_.bytes});
        // Such a call only asks where data has come from.
        if (!isOnlyForBuffers()) {
            countMetExpectation(settings().session);
        }
        return CLCHECK_AS_EXPECTED;
    }

    [[nodiscard]] int leaveUncompared(const std::string& reason) const {
        if (!isOnlyForBuffers()) {
            leave(findingOf(
                Rule::UncomparedExpectation, {}, "this expectation is not compared: " + reason,
                expectation_.bytes == 0 ? "" : "give the type, with `clcheck_expect_near` or the overload for C++"));
        }
        return CLCHECK_NOT_COMPARED;
    }

    [[nodiscard]] UnmetExpectation mismatchOf(const DataOrigin& origin, const RecordedBuffer& data,
                                              Compared compared) const {
        UnmetExpectation unmet{.site = site(),
                               .wrong = compared.output.mismatches,
                               .count = data.byteCount / data.element.size,
                               .finding = std::move(*compared.mismatch),
                               .output = std::move(compared.output)};
        unmet.finding.location = unmet.site;
        // Only a buffer that a kernel can write, and that the host has left alone, is that kernel's concern.
        const Lineage* lineage = origin.pieces.empty() ? nullptr : &origin.main()->lineage;
        if (const Parameter* parameter = lineage != nullptr && lineage->isComputed ? parameterOf(*lineage) : nullptr) {
            unmet.finding.location = parameter->location;
            unmet.finding.notes.push_back({"the expectation is here", unmet.site});
            unmet.data.kernel = lineage->kernel->identity;
        }
        noteOrigin(unmet.finding, origin, data.byteCount);
        return unmet;
    }

    void addRecording(UnmetExpectation& unmet, const DataOrigin& origin, RecordedBuffer data) const {
        const auto* actual = static_cast<const std::byte*>(expectation_.actual);
        data.contents.bytes.assign(actual, actual + data.byteCount);
        RecordedData recorded = recordLineage(origin.pieces, data);
        if (recorded.recording.buffers.empty()) {
            unmet.data.obstacle = recorded.obstacle;
            return;
        }
        RecordedBuffer& output = recorded.recording.buffers[recorded.buffer];
        if (expectation_.dimensions == 0 && (output.image ? output.contents.type == data.contents.type
                                                          : giveStoredShape(recorded.recording, recorded.buffer))) {
            data.contents.shape = output.contents.shape;
            unmet = mismatchOf(origin, data, compareWithExpected(expectation_, data));
        }
        output.expected = std::move(data.expected);
        output.tolerance = data.tolerance;
        output.location = unmet.finding.location;
        unmet.actual = std::move(data.contents.bytes);
        unmet.data = std::move(recorded);
        captureExpectation(unmet.data, unmet.actual);
    }

    void leaveMismatch(const DataOrigin& origin, RecordedBuffer data, Compared compared) const {
        UnmetExpectation unmet = mismatchOf(origin, data, std::move(compared));
        if (countAsRepeat(settings().session, unmet)) {
            return;
        }
        const bool isTraceable = !origin.pieces.empty() && !origin.isPartlyForgotten;
        if (isTraceable && hasRoomForRecording(settings().session)) {
            addRecording(unmet, origin, std::move(data));
        } else if (isTraceable) {
            unmet.data.obstacle = "only the first few expectations that fail are traced";
        }
        saveUnmetExpectation(settings().session, unmet);
    }

    const clcheck_expectation& expectation_;
};

}  // namespace

int checkExpectation(const clcheck_expectation& given) {
    // The program may have been built with an earlier header, or a later one.
    clcheck_expectation expectation{};
    std::memcpy(&expectation, &given, std::min(given.size, sizeof expectation));
    ExpectationCheck check(expectation);
    if (settings().health == nullptr) {
        return checkBeforeOpenCl(expectation);
    }
    try {
        return check.run();
    } catch (const Error& error) {
        if (!check.isOnlyForBuffers()) {
            check.leave(findingOf(Rule::UnreadableExpectation, {},
                                  fmt::format("this expectation cannot be read: {}", error.what())));
        }
        return CLCHECK_NOT_COMPARED;
    }
}

}  // namespace clcheck::layer
