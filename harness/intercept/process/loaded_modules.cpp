#include "intercept/process/loaded_modules.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <tuple>
#include <vector>

#include "core/support/symbol_names.hpp"
#include "intercept/hooks/intercept.hpp"

namespace clcheck::layer {
namespace {

struct ModulePaths {
    std::map<std::string, std::string> byName;
};

struct StaticObject {
    Span span;
    std::string name;
};

const link_map* linkMapAt(std::uintptr_t address) {
    dl_find_object found{};
    return _dl_find_object(reinterpret_cast<void*>(address), &found) == 0 ? found.dlfo_link_map : nullptr;
}

/// The linker lets a program walk through all objects of a section whose name is an identifier, as through one array.
bool isInLinkerSet(Elf* elf, const GElf_Sym& symbol) {
    std::size_t names = 0;
    GElf_Shdr header{};
    const bool hasSection =
        elf_getshdrstrndx(elf, &names) == 0 && gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &header) != nullptr;
    const char* name = hasSection ? elf_strptr(elf, names, header.sh_name) : nullptr;
    return name != nullptr && *name != '.';
}

/// A library's headers and build id, which tell it from another file of its name. Empty for the program.
std::string_view loadedHeadAt(std::uintptr_t address) {
    constexpr std::size_t headBytes = 1024;
    dl_find_object found{};
    if (_dl_find_object(reinterpret_cast<void*>(address), &found) != 0 || *found.dlfo_link_map->l_name == '\0') {
        return {};
    }
    return {static_cast<const char*>(found.dlfo_map_start), headBytes};
}

void addObjectsOf(Elf* elf, Elf_Scn* section, std::vector<StaticObject>& objects) {
    GElf_Shdr header{};
    if (gelf_getshdr(section, &header) == nullptr || (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM)) {
        return;
    }
    Elf_Data* table = elf_getdata(section, nullptr);
    GElf_Sym symbol{};
    for (int index = 0; gelf_getsym(table, index, &symbol) != nullptr; ++index) {
        const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_size != 0 && symbol.st_shndx != SHN_UNDEF &&
            name != nullptr && !isInLinkerSet(elf, symbol)) {
            objects.push_back({{symbol.st_value, symbol.st_value + symbol.st_size}, name});
        }
    }
}

/// Sorted. Of objects that overlap, the first stands for all. None if the file no longer begins with `head`.
std::vector<StaticObject> staticObjectsIn(const std::string& path, std::string_view head) {
    std::vector<StaticObject> objects;
    elf_version(EV_CURRENT);
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    Elf* elf = elf_begin(file, ELF_C_READ_MMAP, nullptr);
    std::size_t size = 0;
    const char* contents = elf_rawfile(elf, &size);
    const bool isLoaded = contents != nullptr && std::string_view(contents, size).starts_with(head);
    for (Elf_Scn* section = nullptr; isLoaded && (section = elf_nextscn(elf, section)) != nullptr;) {
        addObjectsOf(elf, section, objects);
    }
    elf_end(elf);
    close(file);
    std::ranges::sort(objects, {}, [](const StaticObject& object) { return object.span.begin; });
    std::vector<StaticObject> apart;
    for (StaticObject& object : objects) {
        if (!apart.empty() && object.span.begin < apart.back().span.end) {
            apart.back().span.end = std::max(apart.back().span.end, object.span.end);
        } else {
            apart.push_back(std::move(object));
        }
    }
    return apart;
}

}  // namespace

bool isInModule(std::uintptr_t address) {
    return linkMapAt(address) != nullptr;
}

std::optional<LoadedModule> moduleAt(std::uintptr_t address) {
    dl_find_object found{};
    if (_dl_find_object(reinterpret_cast<void*>(address), &found) != 0) {
        return std::nullopt;
    }
    const link_map* module = found.dlfo_link_map;
    // Resolving a path takes a system call for each of its parts.
    const auto [path, isNew] = perThread<ModulePaths>().byName.try_emplace(module->l_name);
    if (std::error_code isGone; isNew) {
        path->second = std::filesystem::canonical(path->first.empty() ? "/proc/self/exe" : path->first, isGone);
    }
    return LoadedModule{
        path->second, module->l_addr, {host::addressOf(found.dlfo_map_start), host::addressOf(found.dlfo_map_end)}};
}

std::optional<host::HostBlock> staticObjectAt(std::uintptr_t address) {
    const link_map* module = linkMapAt(address);
    if (module == nullptr) {
        return std::nullopt;
    }
    using Identity = std::tuple<std::uintptr_t, std::string, std::size_t>;
    const std::string_view head = loadedHeadAt(address);
    auto& known = processWide<std::map<Identity, std::vector<StaticObject>>>();
    const auto [entry, isNew] =
        known.try_emplace({module->l_addr, module->l_name, std::hash<std::string_view>()(head)});
    if (isNew) {
        entry->second = staticObjectsIn(moduleAt(address)->path, head);
    }
    const std::size_t offset = address - module->l_addr;
    const auto object =
        std::ranges::upper_bound(entry->second, offset, {}, [](const StaticObject& one) { return one.span.end; });
    if (object == entry->second.end() || !object->span.contains(offset)) {
        return std::nullopt;
    }
    return host::HostBlock{.origin = host::HostBlock::Origin::Static,
                           .span = {object->span.begin + module->l_addr, object->span.end + module->l_addr},
                           .symbol = readableSymbol(object->name)};
}

}  // namespace clcheck::layer
