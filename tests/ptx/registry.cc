#include "tests/ptx/registry.h"

#include <cxxabi.h>
#include <fatbinary_section.h>

#include <cstdlib>
#include <cstring>
#include <memory>

#include "tests/ptx/fault.h"

namespace berth::ptx {
namespace {

struct FatBinaryHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t content_bytes;
};

/// The machine code around it may hold a copy for debuggers, but that has no line breaks.
std::string_view ptx_in(const void* fat_binary) {
  const auto* start = reinterpret_cast<const char*>(static_cast<const __fatBinC_Wrapper_t*>(fat_binary)->data);
  FatBinaryHeader header{};
  std::memcpy(&header, start, sizeof header);
  const std::string_view content(start + header.header_bytes, header.content_bytes);
  const std::size_t begin = content.find("\n.target sm_");
  if (begin == std::string_view::npos)
    throw Fault("the program has no PTX: it needs --no-compress, and a CUDA architecture that is not only -real");
  return content.substr(begin, content.find('\0', begin) - begin);
}

}  // namespace

void Registry::add(const void* fat_binary, const void* host_function, const char* symbol) {
  functions_[host_function] = {fat_binary, symbol};
}

const Registry::Function& Registry::find(const void* host_function) const {
  const auto found = functions_.find(host_function);
  if (found == functions_.end()) throw Fault("{} is not a kernel", host_function);
  return found->second;
}

std::string Registry::name_of(const void* host_function) const {
  const char* symbol = find(host_function).symbol;
  const std::unique_ptr<char, decltype(&std::free)> demangled(abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr),
                                                              &std::free);
  std::string_view name = demangled ? demangled.get() : symbol;
  constexpr std::string_view kUnnamed = "(anonymous namespace)";
  if (const std::size_t at = name.find(kUnnamed); at != std::string_view::npos && at == name.find_first_of("<("))
    name.remove_prefix(at + kUnnamed.size());
  name = name.substr(0, name.find_first_of("<("));
  return std::string(name.substr(name.find_last_of(": ") + 1));
}

const Kernel& Registry::kernel_of(const void* host_function) {
  if (!kernels_.contains(host_function)) {
    const auto [fat_binary, symbol] = find(host_function);
    if (!modules_.contains(fat_binary)) modules_.emplace(fat_binary, parse(ptx_in(fat_binary)));
    const Module& module = modules_.at(fat_binary);
    kernels_.emplace(host_function, decode(module, module.entries.at(symbol)));
  }
  return kernels_.at(host_function);
}

}  // namespace berth::ptx
