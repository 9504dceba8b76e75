// An ordinary solution. Each macro plants one held-out fault; see programs.rs.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
using namespace std;

// Moves one triple under the deck. A rule is named by the cards that it takes from the front.
static bool pick_up(string& pile, string& deck) {
    if (pile.size() < 3) return false;
    size_t rest = pile.size() - 3;
    for (size_t front : {2, 1, 0}) {
        string triple = pile.substr(0, front) + pile.substr(rest + front);
        if ((triple[0] + triple[1] + triple[2]) % 10) continue;
        deck += triple;
        pile = pile.substr(front, rest);
        return true;
    }
    return false;
}

static void play(string deck) {
    vector<string> piles(7);
    // Equal states have decks of equal size, so only those are compared.
    vector<string> seen[53];
    size_t current = 0;
    for (int deals = 1;; deals++) {
        piles[current] += deck[0];
        deck.erase(0, 1);
        while (pick_up(piles[current], deck)) {}
        if (piles[current].empty()) piles.erase(piles.begin() + current);
        else current++;
        if (current == piles.size()) current = 0;

        string key = deck;
#ifdef TALL_NEVER_DRAWS
        // Assumes that so tall a pile leaves too few cards to keep a cycle going.
        auto tall = [](const string& pile) { return pile.size() > 45; };
        bool skipped = any_of(piles.begin(), piles.end(), tall);
#else
        bool skipped = false;
#endif
        for (const string& pile : piles) key += '#' + pile;
        vector<string>& bucket = seen[deck.size()];
        bool repeats = find(bucket.begin(), bucket.end(), key) != bucket.end();
        const char* result = piles.empty() ? "Win " : deck.empty() ? "Loss" : repeats ? "Draw" : nullptr;
        if (result) {
            printf("%s: %d\n", result, deals);
            return;
        }
#ifdef BUCKETS_OF_128
        if (bucket.size() == 128) abort();
#endif
        if (!skipped) bucket.push_back(key);
        if (deals == 300000) abort();
    }
}

int main() {
    string deck;
    for (int card; scanf("%d", &card) == 1 && card;) {
        deck += char(card);
        if (deck.size() < 52) continue;
        play(deck);
        deck.clear();
    }
}
