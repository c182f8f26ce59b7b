#include "daemon/store/copy.h"
#include "tests/support/mid_run.h"

// Writes the mid-run fixture of today's format to the folder that it is given.
int main(int argc, char** argv) {
  using namespace cutoffd::test;
  if (argc != 2) return 2;
  Rig rig(mid_run::ConfigAt(0), mid_run::kStart);
  mid_run::Play(rig, 0, mid_run::kCut);
  cutoffd::CopyState(rig.Dir(), argv[1]);
}
