// The programs in reference/, unchanged, as functions that Rust can call. Their headers come first,
// so that each program can be put in a namespace of its own.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <queue>
#include <set>
#include <string>
#include <vector>

// A `main` in a namespace is an ordinary function, which would need a return statement.
#pragma GCC diagnostic ignored "-Wreturn-type"

namespace patience {
#include "../../reference/10-20-30.cpp"
}
namespace exact {
#include "../../reference/hit-or-miss.cpp"
}
namespace stall {
#include "../../reference/hit-or-miss-stall.cpp"
}

static std::string letters(const uint8_t* cards, size_t count) {
    std::string deck;
    for (size_t index = 0; index < count; index++) deck += char('A' + cards[index]);
    return deck;
}

// Each writes the program's answer, cut to fit `room` bytes with its final NUL.
extern "C" void twindeck_ten_twenty_thirty(const uint8_t* cards, size_t count, char* answer, size_t room) {
    snprintf(answer, room, "%s", patience::play(letters(cards, count)).c_str());
}

extern "C" void twindeck_hit_or_miss(const uint8_t* cards, size_t count, int players, bool stalls,
                                     char* answer, size_t room) {
    std::string text = stalls ? stall::play(players, std::queue<int>(std::deque<int>(cards, cards + count)))
                              : exact::play(players, letters(cards, count));
    snprintf(answer, room, "%s", text.c_str());
}

// Stands in for libFuzzer's comparison hooks; ../untraced.rs says why.
extern "C" void twindeck_do_nothing() {}
