#include "host/cli/run_verb.h"

int main(int argc, char** argv) { return berth::run_verb(argc, argv, {}); }
