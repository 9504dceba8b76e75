// An ordinary solution. Each macro plants one fault; see ../faults.rs.
#include <cstdio>
#include <cstring>
#include <string>
#include <unordered_map>
#include <vector>
using namespace std;

unordered_map<string, int> seen;
char* volatile scratch;

int main() {
    for (int card; scanf("%d", &card) == 1 && card;) {
        string deck(1, card);
        while (deck.size() < 52 && scanf("%d", &card) == 1) deck += char(card);
#ifndef SEEN_NOT_CLEARED
        seen.clear();
#endif
#ifdef LEAKS
        memset(scratch = new char[1 << 20], 1, 1 << 20);
#endif
        vector<string> piles(7);
        size_t current = 0;
        for (int deals = 1;; deals++) {
            string& pile = piles[current];
            pile += deck[0];
            deck.erase(0, 1);
            for (size_t n; (n = pile.size()) >= 3;) {
                int front = (pile[0] + pile[1] + pile[n - 1]) % 10 == 0       ? 2
                            : (pile[0] + pile[n - 2] + pile[n - 1]) % 10 == 0 ? 1
                                                                              : 0;
                if (!front && (pile[n - 3] + pile[n - 2] + pile[n - 1]) % 10) break;
                deck += pile.substr(0, front) + pile.substr(n - 3 + front);
                pile = pile.substr(front, n - 3);
            }
            if (pile.empty()) piles.erase(piles.begin() + current);
            else current++;
            if (current == piles.size()) current = 0;

            string key = deck;
#ifdef KEY_OF_PILE_ENDS
            for (const string& each : piles)
                if (!each.empty()) key += {'#', char(each.size()), each.front(), each.back()};
#else
            for (const string& each : piles) key += '#' + each;
#endif
            int& last_seen = seen[key];
            bool repeats = last_seen;
#ifdef SHORT_HISTORY
            repeats = repeats && deals - last_seen <= 600;
#endif
            last_seen = deals;
#ifdef NO_SPACE
            const char* win = "Win";
#else
            const char* win = "Win ";
#endif
            const char* result = piles.empty() ? win : deck.empty() ? "Loss" : repeats ? "Draw" : nullptr;
            if (result) {
                printf("%s: %d\n", result, deals);
                break;
            }
        }
    }
}
