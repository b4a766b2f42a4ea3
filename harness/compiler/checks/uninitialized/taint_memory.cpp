#include "compiler/checks/uninitialized/taint_memory.hpp"

#include <llvm/ADT/StringExtras.h>

#include "compiler/analysis/value_types.hpp"
#include "compiler/checks/sites.hpp"

namespace clcheck {
namespace {

// Two bits of a taint are flags.
constexpr unsigned originsInWord = 30;
constexpr unsigned originsInLong = 62;

/// The parts of a list for an array or a struct, each with its offset.
std::vector<std::pair<const clang::Expr*, std::uint64_t>> partsOf(const clang::ASTContext& context,
                                                                  const clang::InitListExpr* list) {
    std::vector<std::pair<const clang::Expr*, std::uint64_t>> parts;
    const clang::RecordDecl* record = list->getType()->getAsRecordDecl();
    auto field = record != nullptr ? record->field_begin() : clang::RecordDecl::field_iterator();
    for (const clang::Expr* part : list->inits()) {
        if (record == nullptr) {
            parts.emplace_back(part, parts.size() * sizeOf(context, part->getType()));
        } else {
            parts.emplace_back(part, context.getFieldOffset(*field++) / 8);
        }
    }
    return parts;
}

}  // namespace

std::string TaintMemory::clear(const std::string& variable, clang::QualType type) const {
    return type->isRecordType()
               ? fmt::format("clc_set_tag_private({}, {}, CLC_WRITTEN)", variable, tagCount(rewriter_.context, type))
               : variable + " = 0";
}

MapView TaintMemory::viewOfTags(const std::string& tags, clang::QualType type) const {
    return {.map = fmt::format("((__private uchar *){})", tags),
            .shift = std::to_string(tagShift(rewriter_.context, type))};
}

Place TaintMemory::shapeOf(clang::QualType type, const clang::Expr* at) const {
    return {.at = at,
            .type = type,
            .origin = {.object = std::to_string(nullObject)},
            .size = sizeOf(rewriter_.context, type)};
}

std::pair<unsigned, std::string> TaintMemory::addOrigin(Site site, const clang::Expr* at) {
    site.rule = Rule::UnwrittenRead;
    site.origin = origins_++;
    const std::string taint = fmt::format("CLC_ORIGIN({}) | CLC_COPY{}", site.origin,
                                          site.taintRole == TaintRole::Move ? " | CLC_MOVED" : "");
    return {rewriter_.addSite(std::move(site), at), taint};
}

unsigned TaintMemory::addUse(const std::string& effect, const clang::Expr* at) {
    return rewriter_.addSite({.rule = Rule::UnwrittenRead, .operation = effect, .taintRole = TaintRole::Use}, at);
}

Steps TaintMemory::load(const std::string& variable, const std::vector<MapView>& views, const Place& place, Site site) {
    Steps steps;
    if (place.type->isRecordType()) {
        const MapView tags = viewOfTags(variable, place.type);
        for (const MapView& view : views) {
            steps.add(onlyIf(view.applies, fmt::format("clc_load_tags_{}({}, {}, {}, {} - {})", nameOf(view.space),
                                                       tags.map, tagCount(rewriter_.context, place.type), view.entry(),
                                                       tags.shift, view.shift)));
        }
        for (const auto& [start, size] : paddingOf(rewriter_.context, place.type)) {
            steps.add(tags.call("set_tag", start, size, "CLC_WRITTEN"));
        }
        return steps;
    }
    const std::vector<Piece> pieces = lanePieces(rewriter_, place);
    for (const Piece& piece : pieces) {
        site.limit = piece.size;
        site.lanes.push_back(static_cast<unsigned>(piece.start / piece.size));
    }
    const auto [number, own] = addOrigin(std::move(site), place.at);
    for (const MapView& view : views) {
        std::vector<std::string> tags(rewriter_.elementType(place.type).value_or(ElementType{}).lanes,
                                      "(uchar)CLC_WRITTEN");
        std::ranges::transform(pieces, tags.begin(),
                               [&](const Piece& piece) { return view.call("tag", piece.start, piece.size); });
        steps.add(
            onlyIf(allOf({view.applies, fmt::format("CLC_UNLIKELY(!{})", isWhollyWritten(rewriter_, view, place))}),
                   fmt::format("{0} = clc_read_tags{1}(clc_log(clc), (uchar{1})({2}), {3}, {4}, {5}, {6}, {7})",
                               variable, taints_.lanesOf(place.type), llvm::join(tags, ", "), own,
                               view.space == AddressSpace::Global, number, view.offset.text(), place.origin.object)));
    }
    return steps;
}

Steps TaintMemory::store(const std::string& taint, const std::vector<MapView>& views, const Place& place) {
    Steps steps;
    for (const MapView& view : taint.empty() ? std::vector<MapView>{} : views) {
        if (place.type->isRecordType()) {
            const MapView tags = viewOfTags(taint, place.type);
            steps.add(
                onlyIf(allOf({view.applies, tags.map + " != 0"}),
                       fmt::format("clc_store_tags_{}({}, {}, {}, {} - {})", nameOf(view.space), tags.map,
                                   tagCount(rewriter_.context, place.type), view.entry(), tags.shift, view.shift)));
            continue;
        }
        const std::string lanes = taints_.lanesOf(place.type);
        Steps tagging;
        const std::string tags = rewriter_.hold(
            tagging, "uchar" + lanes,
            fmt::format("clc_tags_of{}(clc_log(clc), {}, {})", lanes, taint, view.space == AddressSpace::Global));
        const auto suffixes = laneSuffixes(rewriter_.elementType(place.type).value_or(ElementType{}));
        for (std::size_t lane = 0; const Piece& piece : lanePieces(rewriter_, place)) {
            tagging.add(view.call("set_tag", piece.start, piece.size, tags + suffixes[lane++]));
        }
        steps.add(onlyIf(allOf({view.applies, fmt::format("CLC_UNLIKELY({})", taints_.anyLane(taint, place.type))}),
                         tagging.then("(void)0")));
    }
    return steps;
}

Steps TaintMemory::storeValue(const clang::Expr* value, MapView view) {
    const auto* list = dyn_cast<clang::InitListExpr>(value);
    if (list == nullptr || list->getType()->isVectorType() || list->getType()->isScalarType()) {
        return store(taints_.of(value), {view}, shapeOf(value->getType(), value));
    }
    Steps steps;
    const std::int64_t start = view.offset.constant;
    for (const auto& [part, offset] : partsOf(rewriter_.context, list)) {
        view.offset.constant = start + static_cast<std::int64_t>(offset);
        steps.add(rewriter_.plan.taint->reaches(part) ? storeValue(part, view) : Steps{});
    }
    return steps;
}

std::string TaintMemory::report(const std::string& taint, const Place& place, const std::string& parameter) {
    const unsigned site = addUse("a value computed from it is stored to global memory here", place.at);
    rewriter_.addSite({.rule = Rule::UnwrittenRead, .taintRole = TaintRole::Copy}, place.at);
    if (!place.type->isRecordType()) {
        return onlyIf(
            fmt::format("CLC_UNLIKELY({})", taints_.anyLane(taint, place.type)),
            fmt::format("clc_export{}(clc_log(clc), {}, {}, {})", taints_.lanesOf(place.type), taint, site, parameter));
    }
    const MapView tags = viewOfTags(taint, place.type);
    const auto [number, own] = addOrigin(
        {.limit = smallestPartOf(rewriter_.context, place.type), .taintRole = TaintRole::StructStore, .lanes = {0}},
        place.at);
    return onlyIf(fmt::format("{} != 0 && !{}", tags.map, tags.call("all_written", 0, place.size, "false")),
                  fmt::format("clc_export_tags(clc_log(clc), {}, {}, {}, {}, {}, {}, {}, {}, {})", tags.map,
                              tagCount(rewriter_.context, place.type), tags.shift, own, number, site, parameter,
                              place.origin.offset.text(), place.origin.object));
}

std::string TaintMemory::finish() {
    const bool isLong = origins_ > originsInWord;
    const unsigned bits = isLong ? originsInLong : originsInWord;
    std::vector<Site>& sites = rewriter_.result.sites;
    for (Site& site : sites) {
        site.origin %= bits;
    }
    std::string text =
        fmt::format("#define CLC_ORIGIN_BITS {}\n#define CLC_FIRST_ORIGIN_SITE {}\n", bits, sites.size());
    for (unsigned origin = 0; origin < bits; ++origin) {
        for (const TaintRole role : {TaintRole::Used, TaintRole::Merged}) {
            sites.push_back({.rule = Rule::UnwrittenRead, .taintRole = role, .origin = origin});
        }
    }
    const char* word = isLong ? "ulong" : "uint";
    text += fmt::format("#define CLC_CONVERT_TAINT(n) convert_{}##n\n", word);
    for (const char* lanes : {"", "2", "3", "4", "8", "16"}) {
        text += fmt::format("#define clc_taint{0} {1}{0}\n", lanes, word);
    }
    return text;
}

}  // namespace clcheck
