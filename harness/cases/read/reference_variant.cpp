#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <functional>
#include <set>

#include "cases/read/case_file.hpp"
#include "cases/read/read_launches.hpp"
#include "cases/read/read_variant.hpp"
#include "cases/read/toml_text.hpp"
#include "core/support/nearest_name.hpp"

namespace clcheck {
namespace {

const Node* entryUnder(const Node* table, std::string_view heading, std::string_view name) {
    const Node* section = table == nullptr ? nullptr : table->find(heading);
    return section == nullptr || !section->isTable() ? nullptr : section->find(name);
}

Node& sectionOf(Node& table, const Node& like) {
    Node* section = table.find(like.key);
    return section != nullptr ? *section : table.set({.key = like.key, .place = like.place});
}

/// An expression adapts a size to one kernel, as "n / 4" does, and so does another layout of a buffer.
bool statesTheProblem(const Node& argument) {
    const Node* value = argument.isTable() ? argument.find("value") : &argument;
    return value != nullptr ? !value->isText() : argument.find("bytes") != nullptr;
}

void addWordsOf(const Node& node, std::set<std::string>& words) {
    std::vector<std::string> own;
    boost::split(own, node.text, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; });
    words.insert(own.begin(), own.end());
    for (const Node& child : node.children) {
        if (child.key != "local") {
            addWordsOf(child, words);
        }
    }
}

/// The params, among other words, on which the data of a variant's table or its number of rounds depends.
std::set<std::string> wordsOfInputs(const Node& table) {
    std::set<std::string> words;
    const std::function<void(const Node&)> visit = [&](const Node& node) {
        for (const Node& child : node.children) {
            child.key == "args" || child.key == "repeat" ? addWordsOf(child, words) : visit(child);
        }
    };
    visit(table);
    const Node* params = table.find("params");
    for (std::size_t known = 0; params != nullptr && known != words.size();) {
        known = words.size();
        for (const Node& param : params->entries()) {
            if (words.contains(param.key)) {
                addWordsOf(param, words);
            }
        }
    }
    return words;
}

std::map<std::string, std::string> argumentKeysOf(const Variant& variant) {
    auto keys = variant.keys;
    std::erase_if(
        keys, [](const auto& key) { return !key.first.starts_with("args.") && !key.first.starts_with("launches"); });
    return keys;
}

bool isSameLaunch(const Variant& variant, const LaunchSpec& first, const LaunchSpec& second) {
    const auto isSameFile = [&](const std::string& one, const std::string& other) {
        return std::filesystem::equivalent(variant.directory / one, variant.directory / other);
    };
    return std::ranges::equal(first.sources, second.sources, isSameFile) && first.kernel == second.kernel &&
           first.options == second.options && first.global == second.global && first.local == second.local &&
           first.offset == second.offset;
}

bool launchAlike(const Variant& first, const Variant& second) {
    return std::ranges::equal(first.launches, second.launches, std::bind_front(isSameLaunch, std::cref(first)));
}

std::set<std::string> inputsOf(const Variant& variant) {
    std::set<std::string> names;
    for (const ArgumentSpec& argument : variant.arguments) {
        const auto* buffer = std::get_if<BufferSpec>(&argument.form);
        if (buffer != nullptr && (buffer->role == Role::In || buffer->role == Role::InOut)) {
            names.insert(argument.name);
        }
    }
    return names;
}

/// Whether the peer has no numbers of its own for the problem. `words` are those of the variant's inputs.
bool posesSameProblem(const Variant& variant, const Node& table, const std::set<std::string>& words,
                      const Variant& peer, const Node& peerTable) {
    const auto differs = [&](const Param& param) {
        const auto peers = std::ranges::find(peer.params, param.name, &Param::name);
        return words.contains(param.name) && peers != peer.params.end() && peers->value != param.value;
    };
    const auto statesOtherValue = [&](const Node& argument) {
        const Node* peers = entryUnder(&peerTable, "args", argument.key);
        return peers != nullptr && statesTheProblem(argument) && statesTheProblem(*peers) &&
               flattenToml({.children = {argument}}) != flattenToml({.children = {*peers}});
    };
    return inputsOf(variant) == inputsOf(peer) && std::ranges::none_of(variant.params, differs) &&
           (table.find("args") == nullptr || std::ranges::none_of(table.find("args")->entries(), statesOtherValue));
}

Variant withOtherKernel(Variant variant, const Node& entry, const ReadingContext& context) {
    const Node* source = entry.isTable() ? entry.find("source") : &entry;
    const Node* kernel = entry.isTable() ? entry.find("kernel") : nullptr;
    const Node* options = entry.isTable() ? entry.find("options") : nullptr;
    for (LaunchSpec& launch : variant.launches) {
        launch.place = launch.argumentsPlace = entry.place;
        if (source != nullptr) {
            launch.sources = readSources(*source, context);
        }
        launch.kernel = kernel != nullptr ? context.scope.text(*kernel) : launch.kernel;
        launch.options = options != nullptr ? context.scope.text(*options) : launch.options;
    }
    variant.use = kernel != nullptr ? VariantUse::NamedKernel : VariantUse::OtherSource;
    return variant;
}

}  // namespace

VariantId CaseFile::findReferenceId(const Node& entry, const VariantId& user) const {
    const std::string& wanted = entry.asText();
    std::vector<std::string> names;
    const Node* declared = root_.find("variants");
    if (declared != nullptr) {
        std::ranges::transform(declared->entries(), std::back_inserter(names), &Node::key);
    }
    names.resize(std::max<std::size_t>(names.size(), 1), "default");
    const std::string name = std::ranges::count(names, wanted) != 0 ? wanted : wanted.substr(0, wanted.find('/'));
    if (std::ranges::count(names, name) == 0) {
        entry.fail(fmt::format("there is no variant '{}'; {}", name, suggestName(name, names)));
    }
    std::vector<std::string> pins;
    boost::split(pins, wanted.substr(name.size()), [](char letter) { return letter == '/'; });
    std::erase(pins, "");
    VariantId id{name, name};
    const Node table = mergedTable(name);
    for (const Node& axis : table.find("matrix") != nullptr ? table.find("matrix")->entries() : std::vector<Node>()) {
        const std::vector<Node> values = valuesOfAxis(axis, {});
        const auto pinned =
            std::ranges::find_if(values, [&](const Node& v) { return std::erase(pins, coordinateText(v)) != 0; });
        const auto users = std::ranges::find(user.point, axis.key, &Node::key);
        const bool takesUsers =
            users != user.point.end() && (entryUnder(variantTable(name), "matrix", axis.key) == nullptr ||
                                          std::ranges::count(values, coordinateText(*users), coordinateText) != 0);
        id.point.push_back(pinned != values.end() ? *pinned : (takesUsers ? *users : values.front()));
        id.name += "/" + coordinateText(id.point.back());
    }
    if (!pins.empty()) {
        entry.fail(fmt::format("the matrix of '{}' has no '{}'", name, pins.front()));
    }
    return id;
}

std::pair<VariantId, Node> CaseFile::tableOnInputsOf(const VariantId& user, VariantId other,
                                                     Overrides overrides) const {
    const Node* own = variantTable(other.declaredAs);
    Node table = mergedTable(other.declaredAs);
    const Node users = mergedTable(user.declaredAs);
    const std::set<std::string> inputWords = wordsOfInputs(users);
    for (const Node& entry : users.entries()) {
        if (entry.key == "seed") {
            table.set(entry);
        } else if (entry.key == "params" || entry.key == "args") {
            for (const Node& item : entry.entries()) {
                const bool isShared =
                    (entry.key == "params" ? inputWords.contains(item.key) : statesTheProblem(item)) ||
                    entryUnder(&table, entry.key, item.key) == nullptr;
                if (isShared && entryUnder(own, entry.key, item.key) == nullptr) {
                    sectionOf(table, entry).set(item);
                }
            }
        }
    }
    for (const Node& coordinate : user.point) {
        if (std::ranges::count(other.point, coordinate.key, &Node::key) == 0 &&
            entryUnder(own, "params", coordinate.key) == nullptr) {
            other.point.push_back(coordinate);
        }
    }
    for (const Node& coordinate : other.point) {
        if (Node* params = table.find("params")) {
            params->remove(coordinate.key);
        }
    }
    table.remove("reference");
    overrides.local.clear();
    table = changedTable(std::move(table), other, overrides);
    return {std::move(other), std::move(table)};
}

std::vector<VariantId> CaseFile::variantsWithoutOracle(const Overrides& overrides) const {
    std::vector<VariantId> ids = variants(overrides);
    std::map<std::string, bool> hasOracle;
    std::erase_if(ids, [&](const VariantId& id) {
        const auto [known, isNew] = hasOracle.try_emplace(id.declaredAs);
        if (isNew) {
            const Node table = mergedTable(id.declaredAs);
            known->second = table.find("reference") != nullptr || table.find("expect") != nullptr;
        }
        return known->second;
    });
    return ids;
}

std::vector<Variant> CaseFile::peersOf(const VariantId& id, const Variant& variant,
                                       std::span<const VariantId> candidates, const Overrides& overrides) const {
    constexpr std::size_t mostPeers = 4;
    const Node table = changedTable(mergedTable(id.declaredAs), id, overrides);
    const std::set<std::string> words = wordsOfInputs(table);
    std::vector<Variant> peers;
    std::set<std::string> seen{id.name};
    for (VariantId other : candidates) {
        other.name = other.declaredAs;
        for (Node& coordinate : other.point) {
            const auto own = std::ranges::find(id.point, coordinate.key, &Node::key);
            coordinate = own != id.point.end() && words.contains(coordinate.key) ? *own : coordinate;
            other.name += "/" + coordinateText(coordinate);
        }
        if (peers.size() == mostPeers || !seen.insert(other.name).second) {
            continue;
        }
        try {
            const auto [peerId, peerTable] = tableOnInputsOf(id, other, overrides);
            Variant peer = variantOf(peerId, peerTable, overrides);
            peer.use = VariantUse::OtherVariant;
            if (!launchAlike(variant, peer) && posesSameProblem(variant, table, words, peer, peerTable)) {
                peers.push_back(std::move(peer));
            }
        } catch (const CaseError&) {
            // It does not take these sizes.
        }
    }
    return peers;
}

std::optional<VariantId> CaseFile::referenceIdOf(const VariantId& id, const Node& table) const {
    const Node* name = entryUnder(&table, "reference", "variant");
    if (name == nullptr) {
        return std::nullopt;
    }
    VariantId other = findReferenceId(*name, id);
    return other.name == id.name ? std::nullopt : std::optional(std::move(other));
}

void CaseFile::addReferenceVariant(Variant& variant, const VariantId& id, const Node& table,
                                   const Overrides& overrides) const {
    const Node* entry = table.find("reference");
    if (entry == nullptr || !namesKernel(*entry)) {
        return;
    }
    if (entry->isTable()) {
        entry->allowKeys({"variant", "source", "kernel", "options"});
        if (entry->children.empty() || (entry->find("variant") != nullptr && entry->children.size() > 1)) {
            entry->fail("give either 'variant', or some of 'source', 'kernel' and 'options'");
        }
    }
    std::optional<Variant> reference;
    if (!entry->isTable() || entry->find("variant") == nullptr) {
        const Scope scope(table.find("params"), id.point, overrides.params);
        reference = withOtherKernel(variant, *entry, {scope, directory_});
    } else if (const auto other = referenceIdOf(id, table)) {
        auto [otherId, otherTable] = tableOnInputsOf(id, *other, overrides);
        reference = variantOf(otherId, std::move(otherTable), overrides);
        reference->use = VariantUse::OtherVariant;
    }
    // A kernel that is compared with itself would be called correct on no evidence.
    if (reference && (!launchAlike(variant, *reference) || argumentKeysOf(variant) != argumentKeysOf(*reference))) {
        variant.referenceVariant = std::make_shared<const Variant>(std::move(*reference));
    } else if (reference && reference->use == VariantUse::OtherVariant) {
        variant.repeatedReference = reference->name;
    }
}

}  // namespace clcheck
