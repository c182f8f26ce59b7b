#ifdef CUTOFFD_MIMALLOC
#include <mimalloc.h>
#endif

#include "daemon/commands/command_line.h"

int main(int argc, char** argv) {
#ifdef CUTOFFD_MIMALLOC
  // The ledger's tables are read at random, so huge pages save about a tenth of the CPU time.
  mi_option_set_enabled_default(mi_option_large_os_pages, true);
#endif
  return cutoffd::RunCommandLine(argc, argv);
}
