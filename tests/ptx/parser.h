// Splits PTX text into kernels and statements, and gives no meaning to an instruction.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace berth::ptx {

enum class Space { kGeneric, kGlobal, kShared, kLocal, kParameter };

struct Variable {
  Space space;
  std::string_view name;
  std::uint64_t alignment;
  std::uint64_t bytes;  ///< 0 for shared memory whose size the launch gives.
};

/// The words of `a`, `{a, b}`, `a|b` or `[a+b]`.
using Operand = std::vector<std::string>;

struct Statement {
  std::string guard;
  bool is_guard_negated = false;
  std::string_view opcode;
  std::vector<Operand> operands;
  int place = -1;  ///< In Module::places.
};

struct Entry {
  std::vector<Variable> variables;
  /// `%r<9>` is listed as `%r`. A register of an inner scope has a suffix, here and in the statements.
  std::set<std::string, std::less<>> registers;
  std::vector<Statement> statements;
  std::map<std::string_view, std::size_t> labels;
  std::uint64_t most_threads = 1024;
};

struct SourcePlace {
  std::string_view file;
  std::string_view line;
  int inlined_at;
};

/// It refers to the text that it was parsed from.
struct Module {
  int architecture = 0;
  std::map<std::string_view, Entry> entries;
  std::vector<Variable> shared_variables;
  std::vector<SourcePlace> places;
  std::map<std::string_view, std::string_view> file_paths;

  /// The file and line, and those that it was inlined into.
  std::string describe(int place) const;
};

Module parse(std::string_view text);

/// An integer, or the bits of a float.
std::uint64_t parse_number(std::string_view word);

}  // namespace berth::ptx
