#include "host/cli/command_line.h"

int main(int argc, char** argv) { return berth::run_verb(argc, argv, {}); }
