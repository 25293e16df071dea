#include "host/cli/completion.h"

#include <fmt/format.h>

namespace berth {
namespace {

struct Completion {
  std::string after;  ///< A shell pattern for "COMMAND PREVIOUS_WORD".
  std::string words;  ///< Empty for file names.
};

/// The first that matches counts.
std::vector<Completion> list_completions(const CLI::App& app) {
  std::vector<Completion> completions;
  std::string verbs = "--help";
  for (const CLI::App* verb : app.get_subcommands({})) {
    verbs += " " + verb->get_name();
    std::string words;
    for (const CLI::Option* option : verb->get_options()) {
      // CLI11 gives a flag's choices only as part of its type, as in TEXT:{a,b}.
      std::string choices = option->get_type_name();
      choices = choices.ends_with('}') ? choices.substr(choices.find('{') + 1) : "";
      std::ranges::replace_if(
          choices, [](char each) { return each == ',' || each == '}'; }, ' ');
      if (option->get_positional()) words += choices;
      for (const auto& [dashes, names] : {std::pair{"--", option->get_lnames()}, {"-", option->get_snames()}}) {
        for (const std::string& name : names) {
          words += dashes + name + " ";
          if (option->get_items_expected_max() > 0)
            completions.push_back({fmt::format("'{} {}{}'", verb->get_name(), dashes, name), choices});
        }
      }
    }
    completions.push_back({fmt::format("'{} '*", verb->get_name()), words});
  }
  completions.push_back({"*", verbs});
  return completions;
}

constexpr std::string_view kBashScript = R"sh(_berth() {{
  local choices
  case "${{COMP_WORDS[*]:1:COMP_CWORD>1}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "${{COMP_WORDS[COMP_CWORD]}}")
}}
complete -o default -F _berth berth kubectl-berth
)sh";

constexpr std::string_view kZshScript = R"sh(#compdef berth kubectl-berth
_berth() {{
  local verb= choices
  ((CURRENT > 2)) && verb=$words[2]
  case "$verb $words[CURRENT - 1]" in
{}  esac
  if [[ -n $choices ]]; then compadd -- ${{=choices}}; else _files; fi
}}
if [[ $funcstack[1] == _berth ]]; then _berth "$@"; else compdef _berth berth kubectl-berth; fi
)sh";

}  // namespace

std::string completion_script(std::string_view shell, const CLI::App& app) {
  std::string cases;
  for (const auto& [after, words] : list_completions(app))
    cases += fmt::format("    {}) choices='{}' ;;\n", after, words);
  return shell == "bash" ? fmt::format(kBashScript, cases) : fmt::format(kZshScript, cases);
}

}  // namespace berth
