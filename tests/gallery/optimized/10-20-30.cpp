// 10-20-30 (UVa 246): ring-buffer deck, incremental hashes, stamped open addressing.
// -DFAULT=N, N = 1..14, plants one slip.
#ifndef FAULT
#define FAULT 0
#endif
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

using u8 = uint8_t;
using u64 = uint64_t;

// Fault 1 (UB): a pile is given room for only 48 cards.
constexpr int PILE_CAP = FAULT == 1 ? 48 : 52;
// Fault 2 (UB): room for only six triples from one deal.
constexpr int TAKEN_CAP = FAULT == 2 ? 18 : 52;
// Fault 5: an even base, so all but the newest 11 deck cards drop out of the hash.
constexpr u64 BASE = FAULT == 5 ? 64 : 0x9E3779B97F4A7C15ull;
// Fault 6: the game stamp is a six-bit field, and nothing is wiped when it wraps.
constexpr unsigned STAMP_MASK = FAULT == 6 ? 63 : ~0u;

static u64 power[53], zobrist[52][11], salt[7], turnKey[7];
static u8 nextPile[128][7];
static bool tens[31];

static u64 mix(u64 x) {
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9ull;
    x = (x ^ x >> 27) * 0x94D049BB133111EBull;
    return x ^ x >> 31;
}

static void init() {
    u64 seed = 0;
    power[0] = 1;
    for (int i = 1; i <= 52; i++) power[i] = power[i - 1] * BASE;
    for (auto &row : zobrist)
        for (u64 &z : row) z = mix(++seed);
    for (int p = 0; p < 7; p++) {
        salt[p] = mix(++seed) | 1;
        turnKey[p] = mix(++seed);
        for (int alive = 1; alive < 128; alive++) {
            int q = p;
            do q = (q + 1) % 7; while (!(alive >> q & 1));
            nextPile[alive][p] = q;
        }
    }
    tens[10] = tens[20] = tens[30] = true;
}

struct StateSet {
    struct Slot { u64 key; unsigned stamp; };
    std::vector<Slot> slots = std::vector<Slot>(1024, Slot{0, ~0u});
    unsigned stamp = 0;
    size_t used = 0;

    void clear() { stamp = (stamp + 1) & STAMP_MASK; used = 0; }
    Slot *find(u64 key) {
        size_t mask = slots.size() - 1, i = key & mask;
        while (slots[i].stamp == stamp && slots[i].key != key) i = (i + 1) & mask;
        return &slots[i];
    }
    void grow() {
        std::vector<Slot> old(slots.size() * 2, Slot{0, ~0u});
        old.swap(slots);
        for (size_t i = 0; i < old.size(); i++) {
            if (old[i].stamp != stamp) continue;
            // Fault 7: entries are copied to their old index instead of being rehashed.
            *(FAULT == 7 ? &slots[i] : find(old[i].key)) = old[i];
        }
    }
    bool insert(u64 key) {
        Slot *s = find(key);
        if (s->stamp == stamp) return false;
        if (++used * 4 > slots.size() * 3) {
            grow();
            // Fault 3 (UB): the slot pointer is kept across the reallocation.
            if (FAULT != 3) s = find(key);
        }
        *s = {key, stamp};
        return true;
    }
};

static StateSet seen;
static u8 ring[64], pile[7][PILE_CAP];
static int len[7];
static unsigned head, tail;
static u64 deckHash, pileHash[7], tableHash;

static inline void put(int card) {
    ring[tail++ & 63] = card;
    deckHash = deckHash * BASE + card;
}

static inline int take() {
    int card = ring[head++ & 63];
    deckHash -= card * power[tail - head];
    return card;
}

static u64 hashPile(const u8 *c, int n) {
    u64 h = 0;
    for (int i = 0; i < n; i++) h ^= zobrist[i][c[i]];
    return h;
}

static inline void deal(int p) {
    u8 *c = pile[p], taken[TAKEN_CAP];
    int n = len[p], k = 0, card = take();
    u64 h = pileHash[p] ^ zobrist[n][card];
    pile[p][n++] = card;
    // Fault 8: an empty deck is taken as a loss before the last card's pick-up.
    while (n >= 3 && !(FAULT == 8 && head == tail && k == 0)) {
        int a = c[0], b = c[1], x = c[n - 3], y = c[n - 2], z = c[n - 1];
        if (tens[a + b + z]) {
            x = a, y = b;
            // Fault 9: the shift is one fixed 32-byte move, too short for a long pile.
            memmove(c, c + 2, FAULT == 9 ? 32 : n - 3);
        } else if (tens[a + y + z]) {
            x = a;
            memmove(c, c + 1, n - 3);
        } else if (!tens[x + y + z]) {
            break;
        }
        taken[k++] = x, taken[k++] = y, taken[k++] = z;
        n -= 3;
    }
    for (int i = 0; i < k; i++) put(taken[i]);
    if (k) h = hashPile(c, n);
    tableHash += (h - pileHash[p]) * salt[p];
    pileHash[p] = h;
    len[p] = n;
}

enum Outcome : unsigned { WIN, LOSS, DRAW };
// Fault 12: the packed result has only ten bits for the number of deals.
struct Result { Outcome outcome : 2; unsigned deals : FAULT == 12 ? 10 : 30; };

static Result play(const u8 *cards) {
    seen.clear();
    head = tail = 0;
    deckHash = tableHash = 0;
    for (int i = 0; i < 52; i++) put(cards[i]);
    // Two rows can be laid out without looking for triples.
    for (int p = 0; p < 7; p++) pile[p][0] = take();
    for (int p = 0; p < 7; p++) {
        pile[p][1] = take();
        len[p] = 2;
        pileHash[p] = hashPile(pile[p], 2);
        tableHash += pileHash[p] * salt[p];
    }
    int alive = 127, cur = 0;
    unsigned deals = 14;
    for (;;) {
        // Fault 11: states are not recorded until the deck has been through once.
        // Fault 10: states are not recorded until a pile has gone.
        if ((FAULT != 11 || deals >= 52) && (FAULT != 10 || alive != 127)) {
            u64 key = mix(deckHash) + tableHash + turnKey[cur];
            // Fault 4 (UB): the deck size is folded in by a signed product that can overflow.
            if (FAULT == 4) key += int(tail - head) * 42643801;
            key = mix(key);
            // Fault 13: only a 32-bit fingerprint of the state is kept.
            if (!seen.insert(FAULT == 13 ? uint32_t(key) : key)) return {DRAW, deals};
        }
        deal(cur);
        deals++;
        if (!len[cur]) {
            alive &= ~(1 << cur);
            // Fault 14: the test for a win is skipped during the three opening rows.
            if (!alive && (FAULT != 14 || deals > 21)) return {WIN, deals};
        }
        if (head == tail) return {LOSS, deals};
        cur = nextPile[alive][cur];
    }
}

static int readInt() {
    int c = getchar_unlocked(), v = 0;
    while (c != EOF && c < '0') c = getchar_unlocked();
    for (; c >= '0'; c = getchar_unlocked()) v = v * 10 + c - '0';
    return v;
}

int main() {
    static const char *const label[] = {"Win ", "Loss", "Draw"};
    init();
    u8 cards[52];
    while ((cards[0] = readInt())) {
        for (int i = 1; i < 52; i++) cards[i] = readInt();
        Result r = play(cards);
        printf("%s: %d\n", label[r.outcome], int(r.deals));
    }
    return 0;
}
