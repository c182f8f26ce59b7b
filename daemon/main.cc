#include "daemon/commands/command_line.h"

int main(int argc, char** argv) { return cutoffd::RunCommandLine(argc, argv); }
