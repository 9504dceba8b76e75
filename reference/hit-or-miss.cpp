// Hit or Miss (SOJ 1003) with the exact rule: a game is unwinnable when its whole state repeats.
#include <cstdlib>
#include <iostream>
#include <set>
#include <string>
#include <vector>
using namespace std;

// twindeck sets this when it wants the moves, on standard error.
const bool tracing = getenv("TWINDECK_TRACE");

string values(const string& cards) {
    string text;
    for (char card : cards) text += " " + to_string(card - 'A');
    return text;
}

// A card is the letter 'A' + value, and a hand is a string with its top card first.
string play(int players, const string& deck) {
    vector<string> hands(players + 1);  // the extra hand holds the discards
    vector<int> counts(players, 1), last_cards(players);
    set<string> seen;
    hands[0] = deck;
    while (hands[players].size() < deck.size()) {
        string state;
        for (int p = 0; p < players; p++) state += char('A' + counts[p]) + hands[p] + "#";
        if (!seen.insert(state).second) return " unwinnable";

        for (int p = 0; p < players; p++) {
            if (hands[p].empty()) continue;
            char card = hands[p][0];
            hands[p].erase(0, 1);
            if (card == 'A' + counts[p]) {
                hands[p + 1] += card;
                last_cards[p] = counts[p];
                if (tracing) cerr << "@ " + to_string(p + 1) + ": " + to_string(counts[p]) + " |" + values(hands[p]) + "\n";
            } else {
                hands[p] += card;
            }
            counts[p] = counts[p] % 13 + 1;
        }
    }
    string answer;
    for (int card : last_cards) answer += " " + to_string(card);
    return answer;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int cases = 0;
    cin >> cases;
    for (int number = 1, players; number <= cases && cin >> players; number++) {
        string deck;
        for (int value; deck.size() < 52 && cin >> value;) deck += char('A' + value);
        cout << "Case " << number << ":" << play(players, deck) << '\n';
    }
}
