#pragma once

#include <map>
#include <string>

#include "tests/ptx/kernel.h"

namespace berth::ptx {

/// The kernels that are linked into the program, which nvcc's code announces before `main`.
/// Each is decoded on first use, from the PTX that a driver would be given.
class Registry {
 public:
  void add(const void* fat_binary, const void* host_function, const char* symbol);

  /// Without its namespaces, template arguments and parameters.
  std::string name_of(const void* host_function) const;
  const Kernel& kernel_of(const void* host_function);

 private:
  struct Function {
    const void* fat_binary;
    const char* symbol;
  };

  const Function& find(const void* host_function) const;

  std::map<const void*, Function> functions_;
  std::map<const void*, Module> modules_;
  std::map<const void*, Kernel> kernels_;
};

}  // namespace berth::ptx
