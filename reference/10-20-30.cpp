// 10-20-30 (UVa 246). A card is the letter 'A' + value; a repeat is found in a set of states.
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

// Moves the first triple that sums to 10, 20 or 30 from the pile to the bottom of the deck.
bool pick_up(string& pile, string& deck) {
    int size = pile.size();
    if (size < 3) return false;
    for (int from_front = 2; from_front >= 0; from_front--) {
        int back = size - (3 - from_front);
        string triple = pile.substr(0, from_front) + pile.substr(back);
        int sum = triple[0] + triple[1] + triple[2] - 3 * 'A';
        if (sum == 10 || sum == 20 || sum == 30) {
            pile = pile.substr(from_front, back - from_front);
            deck += triple;
            return true;
        }
    }
    return false;
}

string play(string deck) {
    vector<string> piles(7);
    set<string> seen;
    size_t current = 0;
    for (long long deals = 0;; deals++) {
        if (piles.empty()) return "Win : " + to_string(deals);
        if (deck.empty()) return "Loss: " + to_string(deals);
        string state = deck + "*";
        for (const string& pile : piles) state += pile + "#";
        state += "$" + to_string(current);
        if (!seen.insert(state).second) return "Draw: " + to_string(deals);

        piles[current] += deck[0];
        deck.erase(0, 1);
        while (pick_up(piles[current], deck)) {}

        if (piles[current].empty()) piles.erase(piles.begin() + current);
        else current++;
        if (current == piles.size()) current = 0;

        if (tracing) {
            string line = "@ " + to_string(deals + 1) + ":" + values(deck);
            for (const string& pile : piles) line += " |" + values(pile);
            cerr << line + "\n";
        }
    }
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    string deck;
    for (int value; cin >> value && value != 0;) {
        deck += char('A' + value);
        if (deck.size() == 52) {
            cout << play(deck) << '\n';
            deck.clear();
        }
    }
}
