#include "tools/fix/screen/switched_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/protocol/edit_request.hpp"

namespace clcheck::fix {
namespace {

constexpr std::string_view candidateMark = "/*clcheck candidate ";

}  // namespace

bool SwitchedSource::Order::operator()(const Site& first, const Site& second) const {
    return std::tie(first.file, first.begin, second.end, first.type, first.ownType) <
           std::tie(second.file, second.begin, first.end, second.type, second.ownType);
}

SwitchedSource::SwitchedSource(std::span<const Candidate> batch) : batch_(batch), numberWord_(table::firstFreeWord) {
    for (std::size_t index = 0; index < batch.size(); ++index) {
        for (const Choice& choice : batch[index].choices) {
            Switch& site = switches_[choice.site];
            site.word = site.cases.empty() ? numberWord_++ : site.word;
            site.cases.emplace_back(index, &choice);
        }
    }
}

std::string SwitchedSource::withNumberWord(std::string text, std::size_t candidate) const {
    const bool isWhole = batch_[candidate].numberKind == NumberKind::Integer;
    return replaceAll(std::move(text), openNumber,
                      fmt::format("as_{}({}[{}])", isWhole ? "int" : "float", table::name, numberWord_ + candidate));
}

std::string SwitchedSource::prelude() const {
    // The guards give each function a parameter of this name, which hides it.
    std::string text = fmt::format("extern __constant uint {}[];\n", table::name);
    for (std::size_t index = 0; index < batch_.size(); ++index) {
        text += withNumberWord(batch_[index].definition, index);
    }
    return text;
}

std::string SwitchedSource::cases(const Switches::value_type& site, bool wraps,
                                  const std::set<std::size_t>& dropped) const {
    std::string text = "switch (clc_choice) {";
    for (unsigned number = 0; const auto& [candidate, choice] : site.second.cases) {
        ++number;
        if (choice->wrapsOriginal == wraps && !dropped.contains(candidate)) {
            const std::string code = withNumberWord(choice->text, candidate);
            text += fmt::format("\n{}{}*/ case {}: {}; break;", candidateMark, candidate, number,
                                site.first.type.empty() ? code : "clc_result = (" + code + ")");
        }
    }
    return fmt::format("{}\n{}none*/ default: ", text, candidateMark);
}

std::string SwitchedSource::render(const Site& whole, std::string_view original, Switches::const_iterator& next,
                                   const std::set<std::size_t>& dropped) const {
    std::string text;
    std::size_t copied = whole.begin;
    while (next != switches_.end() && next->first.file == whole.file && next->first.end <= whole.end) {
        const Switches::value_type& entry = *next++;
        const Site& site = entry.first;
        const std::string inner = render(site, original, next, dropped);
        text += fmt::format("{} ({{ const uint clc_choice = {}[{}]; ", original.substr(copied, site.begin - copied),
                            table::name, entry.second.word);
        if (site.type.empty()) {
            text += fmt::format("{}{}; }} }})", cases(entry, false, dropped), inner);
        } else {
            text += fmt::format("{0} clc_result; {1}{{ {2} {3} = ({4}); {5}clc_result = {3}; }} }} }} clc_result; }})",
                                site.type, cases(entry, false, dropped), site.ownType, originalValue, inner,
                                cases(entry, true, dropped));
        }
        copied = site.end;
    }
    return text.append(original.substr(copied, whole.end - copied));
}

std::string SwitchedSource::text(const std::string& file, const std::string& original,
                                 const std::set<std::size_t>& dropped) const {
    const Site whole{file, 0, original.size()};
    auto next = switches_.lower_bound(whole);
    return render(whole, original, next, dropped);
}

std::vector<std::uint32_t> SwitchedSource::table(const Picks& picks) const {
    std::vector<std::uint32_t> words(numberWord_ + batch_.size());
    for (const auto& [candidate, number] : picks) {
        for (const Choice& choice : batch_[candidate].choices) {
            const Switch& site = switches_.at(choice.site);
            words[site.word] = std::ranges::find(site.cases, std::pair(candidate, &choice)) - site.cases.begin() + 1;
        }
        words[numberWord_ + candidate] = batch_[candidate].numberKind == NumberKind::Integer
                                             ? static_cast<std::uint32_t>(std::llround(number))
                                             : std::bit_cast<std::uint32_t>(static_cast<float>(number));
    }
    return words;
}

bool SwitchedSource::canCombine(std::size_t first, std::size_t second) const {
    for (const Choice& one : batch_[first].choices) {
        for (const Choice& other : batch_[second].choices) {
            if (one.site.file == other.site.file && one.site.begin < other.site.end &&
                other.site.begin < one.site.end) {
                return false;
            }
        }
    }
    return !overlap(batch_[first], batch_[second]);
}

std::optional<std::size_t> SwitchedSource::candidateAt(std::string_view text, unsigned line) {
    std::size_t start = 0;
    for (; line > 1 && start < text.size(); --line) {
        start = std::min(text.find('\n', start), text.size() - 1) + 1;
    }
    const std::size_t mark = text.rfind(candidateMark, start);
    if (mark == std::string_view::npos || text[mark + candidateMark.size()] == 'n') {
        return std::nullopt;
    }
    return std::strtoul(&text[mark + candidateMark.size()], nullptr, 10);
}

}  // namespace clcheck::fix
