// A reference traces a million moves of the hard suite, and a system call for each would take most
// of the time.
#include <cstdio>
#include <iostream>

static const bool is_buffered = (std::cerr << std::nounitbuf, setvbuf(stderr, nullptr, _IOFBF, 1 << 16) == 0);
