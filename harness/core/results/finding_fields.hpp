#pragma once

#include <concepts>
#include <type_traits>

#include "core/results/finding.hpp"

// The one list of what a finding holds, under its JSON names. Each reader and writer passes a `field` that takes a name
// and a member. Saved results must open for ever: add fields, but never rename or remove one.

namespace clcheck {

template <typename Given, typename Wanted>
concept MaybeConst = std::same_as<std::remove_const_t<Given>, Wanted>;

void visitFields(MaybeConst<Location> auto& location, auto& field) {
    field("file", location.file);
    field("line", location.line);
    field("column", location.column);
    field("length", location.length);
}

void visitFields(MaybeConst<Note> auto& note, auto& field) {
    field("message", note.message);
    visitFields(note.location, field);
}

void visitFields(MaybeConst<TimelineEntry> auto& entry, auto& field) {
    field("name", entry.name);
    field("queue", entry.queue);
    visitFields(entry.location, field);
    field("after", entry.after);
    field("unordered", entry.isUnordered);
}

void visitFields(MaybeConst<Finding> auto& finding, auto& field) {
    field("kind", finding.kind);
    field("rule", finding.rule);
    field("severity", finding.severity);
    visitFields(finding.location, field);
    field("count", finding.count);
    field("work_item", finding.workItem);
    field("message", finding.message);
    field("object", finding.object);
    field("notes", finding.notes);
    field("help", finding.help);
    field("origin", finding.origin);
    field("fed_by", finding.fedBy);
    field("timeline", finding.timeline);
}

}  // namespace clcheck
