// The one function that libberth exports.
#include "host/cli/run_verb.h"

namespace berth {

int run_command_line(int argc, char** argv, const std::vector<plugin::Definition>& plugins) {
  return run_verb(argc, argv, plugins);
}

}  // namespace berth
