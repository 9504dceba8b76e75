// Hit or Miss (POJ 2035). Cards only move forward, so the players are solved one at a
// time: each turns a list of timed arrivals into a list of timed hits.
// -DFAULT=N, N = 1..14, plants one slip.
#ifndef FAULT
#define FAULT 0
#endif
#include <cstdint>
#include <cstdio>
#include <cstring>

using u8 = uint8_t;
using u64 = uint64_t;

constexpr int NEVER = 1 << 29;
// Fault 1 (UB): the remainder table is too short for a long wait.
constexpr int MOD_CAP = FAULT == 1 ? 128 : 1024;
// Fault 2 (UB): the line is sized for "Case 1:" and ten answers, but not the newline.
constexpr int LINE_CAP = FAULT == 2 ? 37 : 64;

struct Event { int round, card; };  // cards and counts are 0..12

static u8 mod13[MOD_CAP], ring[64];

static void init() {
    for (int i = 0; i < MOD_CAP; i++) mod13[i] = i % 13;
}

static inline bool canStick(int n) {
    constexpr u64 SIZES = 1ull << 13 | 1ull << 26 | 1ull << 39 | 1ull << 52;
    return SIZES >> n & 1;
}

// Plays one player to the end. False if the hand sticks for good.
static bool playHand(const Event *in, Event *out, bool first) {
    // Fault 5: later players get a 32-card ring, as they "never hold many cards".
    const unsigned mask = FAULT == 5 && !first ? 31 : 63;
    unsigned head = 0, tail = 0;
    int got = 0, done = 0, count = 0, misses = 0, round = 0;
    while (done < 52) {
        if (head == tail) round = in[got].round;
        while (got < 52 && in[got].round <= round) {
            ring[tail++ & mask] = in[got++].card;
            // Fault 6: an arrival does not restart the run of misses.
            if (FAULT != 6) misses = 0;
        }
        const int next = got < 52 ? in[got].round : NEVER;
        int n = tail - head;

        if (n == 1) {  // a lone card: jump to its hit or to the next arrival
            int card = ring[head & mask], wait = mod13[card + 13 - count];
            if (round + wait < next) {
                out[done++] = {round + wait, card};
                head++;
                round += wait + 1;
                count = mod13[card + 1];
                misses = 0;
            } else {
                count = mod13[count + next - round];
                round = next;
            }
            continue;
        }

        bool stuck = false;
        while (round < next) {
            int card = ring[head++ & mask];
            bool hit = card == count;
            count = count == 12 ? 0 : count + 1;
            round++;
            if (hit) {
                out[done++] = {round - 1, card};
                misses = 0;
                if (--n <= 1) break;
                continue;
            }
            ring[tail++ & mask] = card;
            misses++;
            // Fault 7: 13 * 13 misses in a row are taken as proof, whatever the hand's size.
            if (FAULT == 7 && misses > 169) return false;
            if (misses >= n && canStick(n)) {
                stuck = true;
                break;
            }
        }
        if (!stuck) continue;

        // The hand only turns until the next card comes.
        // Fault 3 (UB): the next arrival is looked up even when all 52 have come.
        if (FAULT == 3 && !first && in[got].round < round) return false;
        if (next == NEVER) return false;
        int gap = next - round;
        // Fault 8: a stuck hand waits at most 13 * 13 rounds for another card.
        if (FAULT == 8 && gap > 169) return false;
        count = FAULT == 1 || gap < 1000 ? mod13[count + gap] : (count + gap) % 13;
        // Fault 9: the hand is turned modulo 13 rather than modulo its size.
        for (int k = gap % (FAULT == 9 ? 13 : n); k > 0; k--) {
            u8 card = ring[head++ & mask];
            ring[tail++ & mask] = card;
        }
        round = next;
    }
    return true;
}

struct Answer { bool won; u8 last[10]; };

static Answer solve(int players, const u8 *cards) {
    Answer ans{};
    // A deck without a hit in its first pass never gets one.
    // Fault 10: the quick rejection stops one card short.
    bool anyHit = false;
    for (int i = 0; i < (FAULT == 10 ? 51 : 52); i++) anyHit |= cards[i] == mod13[i];
    if (!anyHit) return ans;

    Event a[52], b[52], *in = a, *out = b;
    for (int i = 0; i < 52; i++) in[i] = {0, cards[i]};
    for (int p = 0; p < players; p++) {
        if (!playHand(in, out, p == 0)) return ans;
        ans.last[p] = out[51].card + 1;
        // Fault 11: a game that runs past 1,400 rounds is given up.
        if (FAULT == 11 && out[51].round > 1400) return ans;
        // Fault 12: once a player keeps the order of the cards, the rest are assumed to keep it too.
        if (FAULT == 12 && p > 0) {
            int i = 0;
            while (i < 52 && in[i].card == out[i].card) i++;
            if (i == 52) {
                memset(ans.last + p, ans.last[p], players - p);
                break;
            }
        }
        // Fault 13: the gap between two hits is handed on in a byte.
        if (FAULT == 13)
            for (int i = 0, before = 0, now = 0; i < 52; i++) {
                now += u8(out[i].round - before);
                before = out[i].round;
                out[i].round = now;
            }
        Event *t = in;
        in = out, out = t;
    }
    ans.won = true;
    return ans;
}

// Judges repeat cases, so answers are kept in a direct-mapped cache.
static Answer cachedSolve(int players, const u8 *cards) {
    struct Entry { u64 key[4]; int players; Answer ans; };
    static Entry cache[256];
    u64 key[4] = {}, h = 0;
    for (int i = 0; i < 52; i++) key[i / 13] = key[i / 13] << 4 | cards[i];
    for (u64 k : key) {
        // Fault 4 (UB): a data-dependent rotation shifts by 64 when its amount is 0.
        int r = k >> 8 & 63;
        h = (h << r | h >> (FAULT == 4 ? 64 - r : -r & 63)) ^ k;
    }
    Entry &e = cache[h * 0x9E3779B97F4A7C15ull >> 56];
    // Fault 14: the number of players is not part of the cache key.
    bool fits = FAULT == 14 ? e.players > 0 : e.players == players;
    if (!fits || memcmp(e.key, key, sizeof key)) {
        memcpy(e.key, key, sizeof key);
        e.players = players;
        e.ans = solve(players, cards);
    }
    return e.ans;
}

static int format(char *text, int caseNo, int players, const Answer &ans) {
    char line[LINE_CAP];
    int n = sprintf(line, "Case %d:", caseNo);
    if (!ans.won) {
        memcpy(line + n, " unwinnable", 11);
        n += 11;
    }
    for (int p = 0; ans.won && p < players; p++) {
        line[n++] = ' ';
        if (ans.last[p] >= 10) line[n++] = '1';
        line[n++] = '0' + ans.last[p] % 10;
    }
    line[n++] = '\n';
    memcpy(text, line, n);
    return n;
}

static int readInt() {
    int c = getchar_unlocked(), v = 0;
    while (c != EOF && c < '0') c = getchar_unlocked();
    for (; c >= '0'; c = getchar_unlocked()) v = v * 10 + c - '0';
    return v;
}

int main() {
    init();
    for (int cases = readInt(), c = 1; c <= cases; c++) {
        int players = readInt();
        u8 cards[52];
        for (u8 &card : cards) card = readInt() - 1;
        char text[64];
        fwrite(text, 1, format(text, c, players, cachedSolve(players, cards)), stdout);
    }
    return 0;
}
