#include "tests/ptx/parser.h"

#include <array>
#include <charconv>

#include "tests/ptx/tokens.h"

namespace berth::ptx {
namespace {

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(text) {}

  /// Functions and global variables are passed over. A kernel that uses one fails when it is decoded.
  Module parse_module() && {
    while (!tokens_.at_end()) {
      const std::string_view token = tokens_.take();
      if (token == ".target") {
        module_.architecture = std::stoi(std::string(tokens_.take().substr(std::string_view("sm_").size())));
      } else if (token == ".file") {
        const std::string_view file = tokens_.take();
        const std::string_view quoted = tokens_.take();
        module_.file_paths[file] = quoted.substr(1, quoted.size() - 2);
      } else if (token == ".shared") {
        module_.shared_variables.push_back(parse_variable(Space::kShared));
      } else if (token == ".entry") {
        parse_entry(module_.entries[tokens_.take()]);
      }
    }
    return std::move(module_);
  }

 private:
  Variable parse_variable(Space space) {
    std::uint64_t alignment = tokens_.take_if(".align") ? parse_number(tokens_.take()) : 0;
    std::uint64_t bytes = parse_number(tokens_.take().substr(2)) / 8;
    if (alignment == 0) alignment = bytes;
    while (tokens_.peek().starts_with('.')) {
      if (tokens_.take() == ".align") tokens_.take();  // That of what a pointer points to.
    }
    const std::string_view name = tokens_.take();
    if (tokens_.take_if("[")) {
      bytes *= tokens_.peek() == "]" ? 0 : parse_number(tokens_.take());
      tokens_.expect("]");
    }
    return {space, name, alignment, bytes};
  }

  void parse_entry(Entry& entry) {
    tokens_.expect("(");
    while (tokens_.take_if(".param")) {
      entry.variables.push_back(parse_variable(Space::kParameter));
      tokens_.take_if(",");
    }
    tokens_.expect(")");
    while (tokens_.peek() != "{") {
      if (tokens_.take() != ".maxntid") continue;
      entry.most_threads = parse_number(tokens_.take());
      while (tokens_.take_if(",")) entry.most_threads *= parse_number(tokens_.take());
    }
    place_ = -1;
    do {
      parse_item(entry);
    } while (!scopes_.empty());
  }

  void parse_item(Entry& entry) {
    const std::string_view token = tokens_.take();
    if (token == "{") {
      scopes_.emplace_back();
    } else if (token == "}") {
      scopes_.pop_back();
    } else if (token == ".loc") {
      parse_place();
    } else if (token == ".reg") {
      parse_registers(entry);
    } else if (token == ".shared" || token == ".local") {
      entry.variables.push_back(parse_variable(token == ".shared" ? Space::kShared : Space::kLocal));
      tokens_.expect(";");
    } else if (token == ".pragma") {
      tokens_.skip_past(";");
    } else if (tokens_.take_if(":")) {
      if (!entry.labels.emplace(token, entry.statements.size()).second) throw Fault("the label {} is repeated", token);
    } else {
      entry.statements.push_back(parse_statement(token));
    }
  }

  void parse_registers(Entry& entry) {
    tokens_.take();  // Their type, which each instruction states again.
    do {
      const std::string_view name = tokens_.take();
      if (tokens_.take_if("<")) {
        entry.registers.emplace(name);
        tokens_.skip_past(">");
      } else {
        entry.registers.insert(scopes_.back()[name] = fmt::format("{}#{}", name, entry.registers.size()));
      }
    } while (tokens_.take_if(","));
    tokens_.expect(";");
  }

  /// `.loc FILE LINE COLUMN`, perhaps with `, function_name NAME, inlined_at FILE LINE COLUMN`.
  void parse_place() {
    const auto take_position = [this] { return Position{tokens_.take(), tokens_.take(), tokens_.take()}; };
    const Position position = take_position();
    int inlined_at = -1;
    if (tokens_.take_if(",")) {
      tokens_.skip_past("inlined_at");
      if (const auto found = latest_place_.find(take_position()); found != latest_place_.end())
        inlined_at = found->second;
    }
    place_ = latest_place_[position] = static_cast<int>(module_.places.size());
    module_.places.push_back({position[0], position[1], inlined_at});
  }

  Statement parse_statement(std::string_view first) {
    Statement statement{.opcode = first, .place = place_};
    if (first == "@") {
      statement.is_guard_negated = tokens_.take_if("!");
      statement.guard = in_scope(tokens_.take());
      statement.opcode = tokens_.take();
    }
    while (!tokens_.take_if(";")) {
      statement.operands.push_back(parse_operand());
      tokens_.take_if(",");
    }
    return statement;
  }

  Operand parse_operand() {
    Operand words;
    const bool is_bracketed = tokens_.take_if("{") || tokens_.take_if("[");
    do {
      words.push_back(in_scope(tokens_.take()));
    } while (tokens_.take_if("+") || tokens_.take_if("|") || (is_bracketed && tokens_.take_if(",")));
    if (is_bracketed) tokens_.take();
    return words;
  }

  std::string in_scope(std::string_view word) const {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (const auto found = scope->find(word); found != scope->end()) return found->second;
    }
    return std::string(word);
  }

  using Position = std::array<std::string_view, 3>;

  Tokens tokens_;
  Module module_;
  std::vector<std::map<std::string_view, std::string>> scopes_;
  std::map<Position, int> latest_place_;
  int place_ = -1;
};

}  // namespace

std::string Module::describe(int place) const {
  if (place < 0) return "an unknown line";
  const auto& [file, line, inlined_at] = places[place];
  const std::string here = fmt::format("{}:{}", file_paths.at(file), line);
  return inlined_at < 0 ? here : fmt::format("{}\n  in {}", here, describe(inlined_at));
}

Module parse(std::string_view text) { return Parser(text).parse_module(); }

std::uint64_t parse_number(std::string_view word) {
  if (word.starts_with('-')) return -parse_number(word.substr(1));
  if (word.ends_with('U')) word.remove_suffix(1);
  const bool is_hexadecimal = word.starts_with("0x") || word.starts_with("0d") || word.starts_with("0f");
  std::uint64_t value = 0;
  const auto [end, error] =
      std::from_chars(word.begin() + (is_hexadecimal ? 2 : 0), word.end(), value, is_hexadecimal ? 16 : 10);
  if (error != std::errc() || end != word.end()) throw Fault("`{}` is not a number", word);
  return value;
}

}  // namespace berth::ptx
